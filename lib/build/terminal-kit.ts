// The inbox uses terminal-kit for keys, the mouse and modes. All of it would take as long to load as Node takes to
// start, so its bundle leaves out the widgets, the palette, images and the other terminals. This names files inside the
// package, which is why package.json pins its version.
import fs from 'node:fs';
import path from 'node:path';
import type {Plugin} from 'esbuild';
import type {Job} from './job';

const entry = "exports.Palette = class {}; exports.createTerminal = require('./Terminal.js').create;";

const unused = [
  /\/terminal-kit\/lib\/(yesOrNo|inputField|fileInput|\w+Menu|progressBar|bar|slowTyping|extClipboard)\.js$/,
  /\/terminal-kit\/lib\/termconfig\/(README|([^x].*|xfce|xterm.+)\.js)$/,
  /\/string-kit\/lib\/(camel|emoji|english|fuzzy|inspect|latinize|naturalSort|StringNumber|toTitleCase|wordwrap)\.js$/,
  /\/tree-kit\/lib\/(arrayLike|clone|diff|dotPath|lazy|mask|path|wildDotPath)\.js$/,
  /\/nextgen-events\/lib\/Proxy\.js$/,
  /\/seventh\/lib\/seventh\.js$/,
];

export const trimTerminalKit: Plugin = {
  name: 'trim-terminal-kit',
  setup(build) {
    build.onLoad({filter: /\/terminal-kit\/lib\/termkit\.js$/}, () => ({contents: entry}));
    for (const filter of unused) build.onLoad({filter}, () => ({contents: ''}));
  },
};

/** Saves the bytes with which terminal-kit switches the inbox's modes, so that a popup can send them without loading it. */
export function saveModeSwitches({output}: Job): void {
  const kit: {readModeSwitches: () => object} = require(path.join(output, 'inbox/terminal/kit.js'));
  fs.writeFileSync(path.join(output, 'terminal-modes.json'), JSON.stringify(kit.readModeSwitches()));
}
