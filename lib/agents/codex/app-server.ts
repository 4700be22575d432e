// JSON-RPC to Codex's shared daemon. Codex calls this interface experimental.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import * as v from 'valibot';
import {build} from '../../system/build';
import {withSocketPath} from '../../system/paths';
import {anything, members, shape, text} from '../fields';

export type ServerMessage = {id: unknown; method: string; params: Record<string, unknown>};

export type AppServer = {
  call: (method: string, params: unknown) => Promise<unknown>;
  respond: (id: unknown, result: unknown) => void;
  close: () => void;
};

type AppServerHandlers = {onMessage: (message: ServerMessage) => void; onClose: () => void};

const timeoutMs = 3000;
const message = v.pipe(
  v.string(),
  v.parseJson(),
  shape({id: anything, method: text, params: members, result: anything, error: shape({message: text})}),
);

export async function connectAppServer(folder: string, {onMessage, onClose}: AppServerHandlers): Promise<AppServer> {
  const file = fs.realpathSync(path.join(folder, 'app-server-control', 'app-server-control.sock'));
  const {WebSocket} = await import('ws');
  const socket = new WebSocket('ws://localhost/', {
    perMessageDeflate: false,
    handshakeTimeout: timeoutMs,
    createConnection: () => withSocketPath(file, reachable => net.connect(reachable)),
  });
  const pending = new Map<unknown, (error: string, result?: unknown) => void>();
  const send = (value: unknown): void => socket.send(JSON.stringify(value));
  let lastId = 0;

  function call(method: string, params: unknown): Promise<unknown> {
    const id = `ainb-${++lastId}`;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => pending.get(id)?.('no answer'), timeoutMs);
      pending.set(id, (error, result) => {
        clearTimeout(timer);
        pending.delete(id);
        if (error === '') resolve(result);
        else reject(new Error(`${method}: ${error}`));
      });
      send({id, method, params});
    });
  }

  socket.on('message', data => {
    const parsed = v.safeParse(message, data.toString());
    if (!parsed.success) return;
    const {id, method, params, result, error} = parsed.output;
    if (method === '') pending.get(id)?.(error.message, result);
    else onMessage({id, method, params});
  });
  await new Promise((resolve, reject) => socket.on('error', reject).once('open', resolve));
  socket.on('close', () => {
    for (const settle of pending.values()) settle('the connection closed');
    onClose();
  });
  try {
    await call('initialize', {
      clientInfo: {name: 'ainb', version: build.version},
      capabilities: {experimentalApi: true},
    });
  } catch (error) {
    socket.terminate();
    throw error;
  }
  send({method: 'initialized'});
  return {call, respond: (id, result) => send({id, result}), close: () => socket.terminate()};
}
