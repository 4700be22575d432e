// How shell scripts talk to the daemon without starting Node; hooks/call.sh is the other side.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {createId} from '../system/ids';
import {splitLines} from '../system/lines';
import {paths} from '../system/paths';

/** A named pipe on which a script waits for lines. It sees the pipe close if the daemon dies. */
export type ReplyPipe = {send: (line: string) => Promise<boolean>; close: () => void};

/** A reply pipe that stays open. `hasReader` asks the kernel, because the script's pid may have been reused. */
export type LastingPipe = ReplyPipe & {hasReader: () => boolean};

export type Call = {verb: string; reply: string; args: string[]};

const {O_RDWR, O_WRONLY, O_NONBLOCK} = fs.constants;

/** Ends the name of a pipe that a daemon keeps open. */
export const heldSuffix = '.held';

/** hooks/call.sh names each pipe with a random word, which is never used again. */
export function isUniqueName(name: string): boolean {
  return /^\d+-[\w-]{12,}$/.test(name);
}

/** Returns null if nobody reads the pipe, since a non-blocking open then fails. */
function openForWriting(file: string): number | null {
  try {
    return fs.openSync(file, O_WRONLY | O_NONBLOCK);
  } catch {
    return null;
  }
}

function wrap(fd: number): ReplyPipe {
  // Each write reports its own failure.
  const socket = new net.Socket({fd, readable: false}).on('error', () => {});
  return {
    send: line => new Promise(resolve => socket.write(`${line}\n`, error => resolve(!error))),
    close: () => void socket.destroy(),
  };
}

/** Returns null if nobody reads it. */
export function openPipe(file: string): ReplyPipe | null {
  const fd = openForWriting(file);
  return fd === null ? null : wrap(fd);
}

/** Returns null if the script has stopped waiting. */
export function openReply(name: string): ReplyPipe | null {
  if (!isUniqueName(name)) return null;
  const file = path.join(paths.replies, name);
  const pipe = openPipe(file);
  fs.rmSync(file, {force: true});
  return pipe;
}

export function openLastingReply(name: string): LastingPipe | null {
  if (!isUniqueName(name)) return null;
  const held = path.join(paths.replies, createId() + heldSuffix);
  unlessMissing(() => fs.renameSync(path.join(paths.replies, name), held));
  const remove = (): void => fs.rmSync(held, {force: true});
  const pipe = openPipe(held);
  if (!pipe) remove();
  const hasReader = (): boolean => {
    const probe = openForWriting(held);
    if (probe !== null) fs.closeSync(probe);
    return probe !== null;
  };
  const close = (): void => {
    pipe?.close();
    remove();
  };
  return pipe && {send: pipe.send, hasReader, close};
}

export async function replyOnce(name: string, line: string): Promise<boolean> {
  const pipe = openReply(name);
  const isSent = (await pipe?.send(line)) ?? false;
  pipe?.close();
  return isSent;
}

/** A call is one line: verb, reply pipe and arguments, separated by tabs. It is lost if no daemon is reading. */
export function listenForCalls(onCall: (call: Call) => void): net.Socket {
  makePrivateFolder(paths.replies);
  if (!fs.statSync(paths.calls, {throwIfNoEntry: false})?.isFIFO()) {
    fs.rmSync(paths.calls, {force: true});
    execFileSync('mkfifo', [paths.calls]);
  }
  const lines = splitLines(8192, {
    onTooLong: () => {},
    onLine(line) {
      const [verb = '', reply = '', ...args] = line.toString().split('\t');
      onCall({verb, reply, args});
    },
  });
  return new net.Socket({fd: fs.openSync(paths.calls, O_RDWR | O_NONBLOCK), writable: false}).on('data', lines.push);
}
