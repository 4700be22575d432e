import type tty from 'node:tty';
import type {Input, Size} from '../model/state';
import type {Line} from '../view/cells';
import {readInput} from './keyboard';
import {diffFrames, encodeLine} from './paint';

export type TerminalStreams = {input: tty.ReadStream; output: tty.WriteStream};
export type Screen = {size: () => Size; draw: (lines: Line[]) => void; close: () => void};

// The alternate screen, no cursor, no line wrap (so the last cell cannot scroll), clicks, and bracketed paste.
const enterModes = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1006h\x1b[?2004h';
const leaveModes = '\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[?25h\x1b[0m\x1b[?1049l';

export function openScreen(
  {input, output}: TerminalStreams,
  hasColour: boolean,
  onInput: (input: Input) => void,
): Screen {
  const size = (): Size => ({columns: output.columns || 80, rows: output.rows || 24});
  const onData = readInput(onInput);
  let shown: string[] = [];

  function onResize(): void {
    shown = [];
    onInput({kind: 'resize', size: size(), now: Date.now()});
  }

  input.setRawMode(true).on('data', onData);
  output.on('resize', onResize).write(enterModes);

  return {
    size,
    draw(lines) {
      const frame = lines.map(line => encodeLine(line, hasColour));
      const bytes = diffFrames(shown, frame);
      shown = frame;
      if (bytes !== '') output.write(bytes);
    },
    close() {
      output.off('resize', onResize).write(leaveModes);
      input.off('data', onData).setRawMode(false).pause();
    },
  };
}
