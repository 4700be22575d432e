import fs from 'node:fs';
import tty from 'node:tty';
import {codeOf} from '../../basics/errors';
import type {TerminalStreams} from './screen';

/** Parts of Node's terminal streams that it does not document. */
type Internals = {_handle?: {fd?: number}; _refreshSize?: () => void};

const resizeCheckMs = 200;

function openStream<Stream extends tty.ReadStream | tty.WriteStream>(
  file: string,
  make: (descriptor: number) => Stream,
): Stream {
  const descriptor = fs.openSync(file, fs.constants.O_RDWR | fs.constants.O_NOCTTY);
  let stream: Stream | undefined;
  try {
    stream = make(descriptor);
    return stream;
  } finally {
    // Node opens a terminal anew where it can, and then never closes the descriptor that it was given.
    if ((stream as Internals | undefined)?._handle?.fd !== descriptor) fs.closeSync(descriptor);
  }
}

type Borrowed = TerminalStreams & {release: () => void};

/** Opens another process's terminal. Its streams never report a resize, since that signal goes only to its own processes. */
export function openTerminal(file: string): Borrowed {
  const input = openStream(file, descriptor => new tty.ReadStream(descriptor));
  try {
    const output = openStream(file, descriptor => new tty.WriteStream(descriptor));
    const release = (): void => {
      input.destroy();
      output.destroy();
    };
    return {input, output, release};
  } catch (error) {
    input.destroy();
    throw error;
  }
}

/** As `openTerminal`, and polls for resizes. A popup stays on screen for as long as anyone holds its terminal open. */
export function borrowTerminal(file: string): Borrowed {
  const terminal = openTerminal(file);
  const watcher = setInterval(() => (terminal.output as Internals)._refreshSize?.(), resizeCheckMs);
  const release = (): void => {
    clearInterval(watcher);
    terminal.release();
  };
  return {...terminal, release};
}

export function dropWaitingInput(file: string): void {
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NOCTTY | fs.constants.O_NONBLOCK);
  try {
    while (fs.readSync(descriptor, Buffer.alloc(4096)) > 0);
  } catch (error) {
    if (codeOf(error) !== 'EAGAIN') throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
