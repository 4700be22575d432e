import fs from 'node:fs';
import tty from 'node:tty';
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

/** Opens another process's terminal. A popup stays on screen for as long as anyone holds its terminal open. */
export function borrowTerminal(file: string): TerminalStreams & {release: () => void} {
  const input = openStream(file, descriptor => new tty.ReadStream(descriptor));
  try {
    const output = openStream(file, descriptor => new tty.WriteStream(descriptor));
    // The resize signal goes only to the terminal's own processes.
    const watcher = setInterval(() => (output as Internals)._refreshSize?.(), resizeCheckMs);
    const release = (): void => {
      clearInterval(watcher);
      input.destroy();
      output.destroy();
    };
    return {input, output, release};
  } catch (error) {
    input.destroy();
    throw error;
  }
}
