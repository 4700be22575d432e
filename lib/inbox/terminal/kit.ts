// terminal-kit, taught the modes and the extended keys that it lacks. Each terminal that it makes adds listeners to the
// process for good, so there is one, which serves every popup in turn.
import {PassThrough, Writable} from 'node:stream';
import type {Key} from '../model/state';

export type KitEvent = ({kind: 'key'} & Key) | {kind: 'mouse'; name: string; column: number; row: number};

const modeNames = [
  'alternateScreenBuffer',
  'hideCursor',
  'noWrap',
  'mouseButton',
  'mouseSGR',
  'bracketedPaste',
  'extendedKeys',
] as const;

type ModeName = (typeof modeNames)[number];

/** What we use of a terminal. With `str`, a method returns its sequence in place of writing it. */
type Terminal = {
  str: Record<ModeName, (isOn: boolean) => string> & {
    styleReset: () => string;
    setClipboardLL: (selection: string, base64: string) => string;
  };
  grabInput: (options: object) => void;
  on(event: 'key', listener: (name: string, matches: string[], data: {isCharacter: boolean}) => void): void;
  on(event: 'mouse', listener: (name: string, data: {x: number; y: number}) => void): void;
  on(event: 'extended', listener: (name: string, key: Key) => void): void;
};

type TerminalConfig = Record<'esc' | 'keymap' | 'handler', object>;

const controlKeys: Record<number, string> = {
  8: 'BACKSPACE',
  9: 'TAB',
  13: 'ENTER',
  27: 'ESCAPE',
  127: 'BACKSPACE',
};

/** `modifiers` is 1, plus 1 for Shift, 2 for Alt and 4 for Ctrl. Caps Lock and Num Lock add 64 and 128. */
function nameExtendedKey(code: number, modifiers = 1): Key {
  const held = (modifiers - 1) & 63;
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : '';
  const isPrintable = /^\P{C}$/u.test(character);
  if (held > 7 || !(isPrintable || controlKeys[code])) return {name: 'UNKNOWN', isText: false};
  if (isPrintable && held <= 1) return {name: held === 1 ? character.toUpperCase() : character, isText: true};
  const prefixes = [held & 4 && 'CTRL_', held & 2 && 'ALT_', held & 1 && 'SHIFT_'].filter(Boolean);
  return {name: prefixes.join('') + (controlKeys[code] ?? character.toUpperCase()), isText: false};
}

function extend({esc, keymap, handler}: TerminalConfig): void {
  Object.assign(esc, {
    // Without it, the last cell of the screen could scroll.
    noWrap: {on: '\x1b[?7l', off: '\x1b[?7h'},
    bracketedPaste: {on: '\x1b[?2004h', off: '\x1b[?2004l'},
    // Only keys that have no sequence of their own, such as Shift+Enter, are then sent in another way.
    extendedKeys: {on: '\x1b[>4;1m', off: '\x1b[>4;0m'},
    // terminal-kit would work out the nearest of 16 colours for each of 256 as it starts.
    color256: {on: ''},
    bgColor256: {on: ''},
  });
  Object.assign(keymap, {
    // It cannot hold two patterns that start alike, and we never ask where the cursor is.
    CURSOR_LOCATION: [],
    CSI_U: {starter: '\x1b[', ender: 'u', event: 'extended', handler: 'extendedKey'},
    MODIFY_OTHER_KEYS: {starter: '\x1b[27;', ender: '~', event: 'extended', handler: 'extendedKey'},
  });
  Object.assign(handler, {
    extendedKey(format: string, parameters: string): {name: string; data: Key} {
      const numbers = parameters.split(';').map(each => Number.parseInt(each, 10) || 1);
      const [code = 0, modifiers] = format === 'CSI_U' ? numbers : numbers.toReversed();
      return {name: format, data: nameExtendedKey(code, modifiers)};
    },
  });
}

const input = new PassThrough();
const events: KitEvent[] = [];
let terminal: Terminal | undefined;

export function loadKit(): Terminal {
  if (terminal) return terminal;
  extend(require('terminal-kit/lib/termconfig/xterm.js'));
  const {createTerminal}: {createTerminal: (options: object) => Terminal} = require('terminal-kit');
  // What it writes by itself, as the process exits, is for no terminal of ours.
  const nowhere = new Writable({write: (_chunk, _encoding, done) => done()});
  terminal = createTerminal({appId: 'xterm', isTTY: false, stdin: input, stdout: nowhere, stderr: nowhere});
  terminal.on('key', (name, _, {isCharacter}) => events.push({kind: 'key', name, isText: isCharacter}));
  terminal.on('extended', (_, key) => events.push({kind: 'key', ...key}));
  terminal.on('mouse', (name, {x, y}) => events.push({kind: 'mouse', name, column: x - 1, row: y - 1}));
  terminal.grabInput({});
  return terminal;
}

/** It takes a string, since one byte that is not UTF-8 would hang terminal-kit's reader for good. */
export function decode(text: string): KitEvent[] {
  loadKit();
  input.emit('data', Buffer.from(text));
  return events.splice(0);
}

/** The bytes that switch the inbox's modes on, and off again. */
export type ModeSwitches = {on: string; off: string};

/** The build saves the result, since a popup needs it before it has loaded terminal-kit. */
export function readModeSwitches(): ModeSwitches {
  const {str} = loadKit();
  const switchAll = (names: readonly ModeName[], isOn: boolean): string =>
    str.styleReset() + names.map(name => str[name](isOn)).join('');
  return {on: switchAll(modeNames, true), off: switchAll(modeNames.toReversed(), false)};
}
