const NAMED_KEYS = new Map(
  Object.entries({
    Enter: '\r',
    Escape: '\x1b',
    Tab: '\t',
    BTab: '\x1b[Z',
    Backspace: '\x7f',
    Space: ' ',
    PageUp: '\x1b[5~',
    PageDown: '\x1b[6~',
    Delete: '\x1b[3~',
  }),
);
const CURSOR_KEYS = new Map(Object.entries({Up: 'A', Down: 'B', Right: 'C', Left: 'D', Home: 'H', End: 'F'}));

/** The bytes that xterm sends for a key's name. Anything else stands for itself. */
export const encodeKey = (name, modes) => {
  if (CURSOR_KEYS.has(name)) return `\x1b${modes.applicationCursorKeysMode ? 'O' : '['}${CURSOR_KEYS.get(name)}`;
  if (/^C-.$/.test(name)) return String.fromCodePoint(name.codePointAt(2) & 0x1f);
  if (/^M-./.test(name)) return `\x1b${encodeKey(name.slice(2), modes)}`;
  return NAMED_KEYS.get(name) ?? name;
};

const encodeMouse = (button, col, row, action) => `\x1b[<${button};${col + 1};${row + 1}${action}`;

export const encodeClick = (col, row) => encodeMouse(0, col, row, 'M') + encodeMouse(0, col, row, 'm');

export const encodeWheel = (direction, col, row) => encodeMouse({up: 64, down: 65}[direction], col, row, 'M');
