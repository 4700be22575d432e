import type tty from 'node:tty';
import type {Line} from '../inbox/cells';
import type {Input, Size} from '../inbox/state';
import {keyboard} from './keyboard';
import {diffFrames, encodeLine} from './paint';

export type Streams = {input: tty.ReadStream; output: tty.WriteStream};
export type Screen = {size: () => Size; draw: (lines: Line[]) => void; close: () => void};

// Line wrap off, so the last cell cannot scroll the screen; bracketed paste on.
const enterModes = '\x1b[?7l\x1b[?2004h';
const leaveModes = '\x1b[?2004l\x1b[?7h\x1b[?1006l';
const pasteStart = Buffer.from('\x1b[200~');
const pasteEnd = Buffer.from('\x1b[201~');

/** Takes pasted text out of the bytes, so that it is never read as keys. */
function readInput(onInput: (input: Input) => void): (chunk: Buffer) => void {
  let pasted: Buffer | null = null;
  return function read(chunk: Buffer): void {
    if (pasted) {
      const all = Buffer.concat([pasted, chunk]);
      const end = all.indexOf(pasteEnd);
      pasted = end === -1 ? all : null;
      if (end === -1) return;
      onInput({kind: 'paste', text: all.toString('utf8', 0, end).replace(/\r\n?/g, '\n'), now: Date.now()});
      read(all.subarray(end + pasteEnd.length));
      return;
    }
    const start = chunk.indexOf(pasteStart);
    if (start !== 0 && chunk.length > 0) keyboard().parse(start === -1 ? chunk : chunk.subarray(0, start), onInput);
    if (start === -1) return;
    pasted = Buffer.alloc(0);
    read(chunk.subarray(start + pasteStart.length));
  };
}

export function openScreen({input, output}: Streams, hasColour: boolean, onInput: (input: Input) => void): Screen {
  const size = (): Size => ({columns: output.columns || 80, rows: output.rows || 24});
  const onData = readInput(onInput);
  let shown: string[] = [];

  function onResize(): void {
    shown = [];
    onInput({kind: 'resize', size: size(), now: Date.now()});
  }

  input.setRawMode(true).on('data', onData);
  output.on('resize', onResize).write(keyboard().enter + enterModes);

  return {
    size,
    draw(lines) {
      const frame = lines.map(line => encodeLine(line, hasColour));
      const bytes = diffFrames(shown, frame);
      shown = frame;
      if (bytes !== '') output.write(bytes);
    },
    close() {
      output.off('resize', onResize).write(leaveModes + keyboard().leave);
      input.off('data', onData).setRawMode(false).pause();
    },
  };
}
