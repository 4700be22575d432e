// How shell scripts talk to the daemon without starting Node; hooks/call.sh is the other side.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {makePrivateFolder} from '../system/files';
import {splitLines} from '../system/lines';
import {paths} from '../system/paths';

/** A named pipe on which a script waits for lines. It sees the pipe close if the daemon dies. */
export type ReplyPipe = {pid: number; send: (line: string) => Promise<boolean>; close: () => void};

export type Call = {verb: string; reply: string; args: string[]};

const {O_RDWR, O_WRONLY, O_NONBLOCK} = fs.constants;

/** Gives null if the script has stopped waiting. */
export function openReply(name: string): ReplyPipe | null {
  if (!/^\d+$/.test(name)) return null;
  const file = path.join(paths.replies, name);
  let socket: net.Socket;
  try {
    socket = new net.Socket({fd: fs.openSync(file, O_WRONLY | O_NONBLOCK), readable: false});
  } catch {
    // With no reader the open fails, which is how we know.
    return null;
  } finally {
    fs.rmSync(file, {force: true});
  }
  // Each write reports its own failure.
  socket.on('error', () => {});
  return {
    pid: Number(name),
    send: line => new Promise(resolve => socket.write(`${line}\n`, error => resolve(!error))),
    close: () => void socket.destroy(),
  };
}

export async function replyOnce(name: string, line: string): Promise<boolean> {
  const pipe = openReply(name);
  const isSent = (await pipe?.send(line)) ?? false;
  pipe?.close();
  return isSent;
}

/** A call is one line: verb, reply pipe and arguments, separated by tabs. One made while no daemon reads is lost. */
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
