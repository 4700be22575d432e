import {PassThrough, Writable} from 'node:stream';
import termkit from 'terminal-kit';
import type {Input} from '../inbox/state';

/** terminal-kit, on streams of our own: it reads keys and the mouse, and gives the sequences that switch modes. */
export type Keyboard = {
  enter: string;
  leave: string;
  /** Parses bytes from a terminal, and calls back before it returns. */
  parse: (chunk: Buffer, onInput: (input: Input) => void) => void;
};

let shared: Keyboard | undefined;

function create(): Keyboard {
  let written = '';
  let deliver: (input: Input) => void = () => {};
  const stdin = new PassThrough();
  const stdout = new Writable({
    write(chunk, _, done) {
      written += chunk;
      done();
    },
  });
  // We draw without its palette, whose 256 colours it would otherwise work out for every terminal.
  Object.defineProperty(termkit, 'Palette', {value: Object});
  // Naming the terminal skips terminal-kit's detection, which takes longer than all the rest of a start.
  const terminal = termkit.createTerminal({
    stdin,
    stdout,
    generic: 'xterm-256color',
    appId: 'xterm-256color',
    appName: 'xterm',
    isTTY: true,
  });
  const record = (write: () => void): string => {
    written = '';
    write();
    return written;
  };
  terminal.on('key', (name: string, _: string[], {isCharacter}: {isCharacter: boolean}) => {
    deliver({kind: 'key', name: name === 'KP_ENTER' ? 'ENTER' : name, isText: isCharacter, now: Date.now()});
  });
  terminal.on('mouse', (name: string, {x, y}: {x: number; y: number}) => {
    const place = {column: x - 1, row: y - 1, now: Date.now()};
    if (name === 'MOUSE_LEFT_BUTTON_PRESSED') deliver({kind: 'click', ...place});
    if (name.startsWith('MOUSE_WHEEL')) deliver({kind: 'wheel', direction: name.endsWith('UP') ? -1 : 1, ...place});
  });
  const leave = record(() => {
    terminal.grabInput(false);
    terminal.hideCursor(false).styleReset().alternateScreenBuffer(false);
  });
  const enter = record(() => {
    terminal.alternateScreenBuffer(true).hideCursor();
    terminal.grabInput({mouse: 'button'});
  });
  return {
    enter,
    leave,
    parse(chunk, onInput) {
      deliver = onInput;
      stdin.emit('data', chunk);
      deliver = () => {};
    },
  };
}

/** One serves every inbox in the process: making another is slow, and adds listeners to `process` for good. */
export function keyboard(): Keyboard {
  shared ??= create();
  return shared;
}
