import type tty from 'node:tty';
import termkit from 'terminal-kit';
import type {Line} from '../inbox/cells';
import type {Input, Size} from '../inbox/state';
import {diffFrames, encodeLine} from './paint';

export type Streams = {input: tty.ReadStream; output: tty.WriteStream};
export type Screen = {size: () => Size; draw: (lines: Line[]) => void; close: () => void};

// Line wrap off, so the last cell cannot scroll the screen; bracketed paste on.
const enterModes = '\x1b[?7l\x1b[?2004h';
const leaveModes = '\x1b[?2004l\x1b[?7h';
const pasteStart = '\x1b[200~';
const pasteEnd = '\x1b[201~';

export function openScreen({input, output}: Streams, hasColour: boolean, onInput: (input: Input) => void): Screen {
  // Naming the terminal skips terminal-kit's detection, which takes longer than all the rest of a start.
  const terminal = termkit.createTerminal({
    stdin: input,
    stdout: output,
    generic: 'xterm-256color',
    appId: 'xterm-256color',
    appName: 'xterm',
    isTTY: true,
  });
  const size = (): Size => ({columns: output.columns || 80, rows: output.rows || 24});
  let shown: string[] = [];
  let pasted: string | null = null;
  let isPasting = false;

  function noticePaste(chunk: Buffer): void {
    const text = chunk.toString();
    isPasting = pasted !== null || text.includes(pasteStart);
    if (!isPasting) return;
    pasted = (pasted ?? '') + text;
    if (!pasted.includes(pasteEnd)) return;
    const body = pasted.slice(pasted.indexOf(pasteStart) + pasteStart.length, pasted.indexOf(pasteEnd));
    pasted = null;
    onInput({kind: 'paste', text: body.replace(/\r\n?/g, '\n'), now: Date.now()});
  }

  function onResize(): void {
    shown = [];
    onInput({kind: 'resize', size: size(), now: Date.now()});
  }

  input.on('data', noticePaste);
  output.on('resize', onResize);
  terminal.on('key', (name: string, _: string[], {isCharacter}: {isCharacter: boolean}) => {
    if (!isPasting)
      onInput({kind: 'key', name: name === 'KP_ENTER' ? 'ENTER' : name, isText: isCharacter, now: Date.now()});
  });
  terminal.on('mouse', (name: string, {x, y}: {x: number; y: number}) => {
    const place = {column: x - 1, row: y - 1, now: Date.now()};
    if (name === 'MOUSE_LEFT_BUTTON_PRESSED') onInput({kind: 'click', ...place});
    if (name.startsWith('MOUSE_WHEEL')) onInput({kind: 'wheel', direction: name.endsWith('UP') ? -1 : 1, ...place});
  });
  terminal.fullscreen(true);
  terminal.hideCursor();
  terminal.grabInput({mouse: 'button'});
  output.write(enterModes);

  return {
    size,
    draw(lines) {
      const frame = lines.map(line => encodeLine(line, hasColour));
      const bytes = diffFrames(shown, frame);
      shown = frame;
      if (bytes !== '') output.write(bytes);
    },
    close() {
      input.off('data', noticePaste);
      output.off('resize', onResize);
      output.write(leaveModes);
      terminal.grabInput(false);
      terminal.hideCursor(false);
      terminal.styleReset();
      terminal.fullscreen(false);
    },
  };
}
