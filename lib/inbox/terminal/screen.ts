import fs from 'node:fs';
import path from 'node:path';
import type tty from 'node:tty';
import type {ThemeName} from '../../config/themes';
import {build} from '../../system/build';
import type {Input} from '../model/input';
import type {Size} from '../model/state';
import type {Line} from '../view/cells';
import {inkOf} from './ink';
import {readInput} from './input';
import {loadKit, type ModeSwitches} from './kit';
import {diffFrames, encodeLine, placeCursor} from './paint';

export type TerminalStreams = {input: tty.ReadStream; output: tty.WriteStream};
export type Screen = {
  size: () => Size;
  draw: (lines: Line[], theme?: ThemeName) => void;
  /** Has the next frame painted whole. */
  forget: () => void;
  /** Gives the terminal to another program. `run` must block until that has ended. */
  lend: <T>(run: () => T) => T;
  /** Asks the terminal to put text on the clipboard. */
  copy: (text: string) => void;
  close: () => void;
};

// Written by build/terminal-kit.ts.
const modes: ModeSwitches = JSON.parse(fs.readFileSync(path.join(build.folder, 'terminal-modes.json'), 'utf8'));

/**
 * The modes are switched on before the first frame, because tmux drops a click on a program that has not asked for the
 * mouse. terminal-kit is slow to load, so that comes after the first frame. Input waits in the terminal meanwhile.
 */
export function openScreen(
  {input, output}: TerminalStreams,
  hasColour: boolean,
  onInput: (input: Input) => void,
): Screen {
  const size = (): Size => ({columns: output.columns || 80, rows: output.rows || 24});
  const onData = readInput(onInput);
  let shown: string[] = [];
  let shownCursor = '';

  function onResize(): void {
    shown = [];
    onInput({kind: 'resize', size: size(), now: Date.now()});
  }

  input.setRawMode(true);
  output.write(modes.on);
  output.on('resize', onResize);
  input.on('data', onData);

  return {
    size,
    draw(lines, theme = 'terminal') {
      const ink = inkOf(hasColour ? theme : null);
      const frame = lines.map(line => encodeLine(line, ink));
      const bytes = diffFrames(shown, frame);
      const cursor = placeCursor(lines, ink);
      if (bytes !== '' || cursor !== shownCursor) output.write(bytes + cursor);
      shown = frame;
      shownCursor = cursor;
      loadKit();
    },
    forget() {
      shown = [];
    },
    lend(run) {
      output.write(modes.off);
      input.setRawMode(false);
      try {
        return run();
      } finally {
        input.setRawMode(true);
        output.write(modes.on);
        shown = [];
      }
    },
    copy: text => void output.write(loadKit().str.setClipboardLL('c', Buffer.from(text).toString('base64'))),
    close() {
      output.off('resize', onResize);
      output.write(modes.off);
      input.off('data', onData).setRawMode(false).pause();
    },
  };
}
