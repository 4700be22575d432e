import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {messageOf, Problem} from '../basics/errors';
import {setAside} from '../ingest/set-aside';
import {readEnvelope} from '../protocol/envelope';
import {isBlank, maxEventBytes, parseObject, tooLarge} from '../protocol/json';
import type {Reply} from '../protocol/messages';
import {spoolEnvelope} from '../protocol/spool-writer';
import type {Line} from '../relay/link/visitors';
import {splitLines} from '../system/lines';
import {attempt, log} from '../system/log';
import {paths} from '../system/paths';

export type Peer = Line & {
  /** Set for an inbox, the phone, and a link from the machine where the user sits. */
  speaksForUser?: boolean;
  /** For a link, the name of that machine. */
  visitor?: string;
};

/** The sender of the requests that the daemon makes of itself for the user, such as a press on the phone. */
export const ownPeer: Peer = {send() {}, isBehind: () => false, onClose() {}, close() {}, speaksForUser: true};

export type ServerHandlers = {
  onRequest: (name: unknown, params: unknown, peer: Peer) => Promise<unknown>;
  onEnvelope: () => void;
};

const mostUnread = 64 * 1024 * 1024;

function toReply(id: unknown, error: unknown): Reply {
  if (error instanceof Problem)
    return {id, error: {cause: error.message, remedy: error.remedy, exitCode: error.exitCode}};
  log(`a request failed: ${messageOf(error)}`);
  return {id, error: {cause: messageOf(error), remedy: 'Run `ainb doctor`.', exitCode: 1}};
}

function serve(socket: net.Socket, {onRequest, onEnvelope}: ServerHandlers): void {
  const peer: Peer = {
    send(line) {
      if (socket.writableLength > mostUnread) socket.destroy();
      else if (socket.writable) socket.write(`${line}\n`);
    },
    isBehind: () => socket.writableNeedDrain,
    onClose: listener => void (socket.closed ? listener() : socket.once('close', listener)),
    close: () => void socket.destroy(),
  };
  const answers = new Set<Promise<void>>();
  // No reply: writing to a producer that has closed would break the connection before its other lines are read.
  const refuse = (bytes: Buffer, reason: string): void =>
    void attempt('setting aside', () => setAside({bytes}, `socket: ${reason}`));

  function receive(line: Buffer): void {
    if (isBlank(line)) return;
    try {
      const {value} = parseObject(line);
      if ('request' in value && !('protocol_version' in value)) {
        const answer = onRequest(value.request, value.params, peer)
          .then(
            (result): Reply => ({id: value.id, result}),
            error => toReply(value.id, error),
          )
          .then(reply => peer.send(JSON.stringify(reply)))
          .finally(() => answers.delete(answer));
        answers.add(answer);
        return;
      }
      readEnvelope(value, 0);
      spoolEnvelope(line);
      onEnvelope();
    } catch (error) {
      refuse(line, messageOf(error));
    }
  }

  const lines = splitLines(maxEventBytes, {onLine: receive, onTooLong: start => refuse(start, tooLarge)});
  socket.on('data', lines.push);
  socket.on('end', () => {
    lines.end();
    void Promise.all(answers).then(() => socket.end());
  });
  // A client may go away at any time; there is nothing to repair.
  socket.on('error', () => {});
}

/** The daemon works in its home folder, so the socket's name is short however long the folder's is. */
export function listen(handlers: ServerHandlers): Promise<net.Server> {
  fs.rmSync(paths.socket, {force: true});
  const server = net.createServer({allowHalfOpen: true}, socket => serve(socket, handlers));
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(`./${path.basename(paths.socket)}`, () => {
      fs.chmodSync(paths.socket, 0o600);
      resolve(server);
    });
  });
}
