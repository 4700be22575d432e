// The inbox uses terminal-kit for keys, the mouse and modes. All of it would take as long to load as Node takes to
// start, so its bundle leaves out the widgets, the palette, images and the other terminals. This names files inside the
// package, which is why package.json pins its version.
import type {Plugin} from 'esbuild';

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
