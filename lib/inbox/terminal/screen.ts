import type tty from 'node:tty';
import type {Input} from '../model/input';
import type {Size} from '../model/state';
import type {Line} from '../view/cells';
import {readInput} from './input';
import {isKitLoaded, loadKit, switchModes} from './kit';
import {diffFrames, encodeLine, placeCursor} from './paint';

export type TerminalStreams = {input: tty.ReadStream; output: tty.WriteStream};
export type Screen = {
  size: () => Size;
  draw: (lines: Line[]) => void;
  /** Gives the terminal to another program. `run` must block until that has ended. */
  lend: <T>(run: () => T) => T;
  /** Asks the terminal to put text on the clipboard. */
  copy: (text: string) => void;
  close: () => void;
};

export type ScreenOptions = {
  hasColour: boolean;
  /** The terminal is new and shows nothing of the user's, as a popup's. */
  isBlank: boolean;
};

/**
 * A process that has yet to load terminal-kit draws its first frame on a blank terminal before it does. Keys wait in
 * the terminal meanwhile.
 */
export function openScreen(
  {input, output}: TerminalStreams,
  {hasColour, isBlank}: ScreenOptions,
  onInput: (input: Input) => void,
): Screen {
  const size = (): Size => ({columns: output.columns || 80, rows: output.rows || 24});
  const onData = readInput(onInput);
  let shown: string[] = [];
  let shownCursor = '';
  let isTakenOver = false;

  function onResize(): void {
    shown = [];
    onInput({kind: 'resize', size: size(), now: Date.now()});
  }

  function takeOver(): void {
    if (isTakenOver) return;
    isTakenOver = true;
    const wipe = shown.length > 0 ? loadKit().str.clear() : '';
    output.write(wipe + switchModes(true) + diffFrames([], shown) + shownCursor);
    input.on('data', onData);
  }

  input.setRawMode(true);
  output.on('resize', onResize);
  if (!isBlank || isKitLoaded()) takeOver();

  return {
    size,
    draw(lines) {
      const frame = lines.map(line => encodeLine(line, hasColour));
      const bytes = diffFrames(shown, frame);
      const cursor = placeCursor(lines);
      if (bytes !== '' || cursor !== shownCursor) output.write(bytes + cursor);
      shown = frame;
      shownCursor = cursor;
      takeOver();
    },
    lend(run) {
      takeOver();
      output.write(switchModes(false));
      input.setRawMode(false);
      try {
        return run();
      } finally {
        input.setRawMode(true);
        output.write(switchModes(true));
        shown = [];
      }
    },
    copy: text => void output.write(loadKit().str.setClipboardLL('c', Buffer.from(text).toString('base64'))),
    close() {
      output.off('resize', onResize);
      if (isTakenOver) output.write(switchModes(false));
      input.off('data', onData).setRawMode(false).pause();
    },
  };
}
