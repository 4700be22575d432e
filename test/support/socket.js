import {once} from 'node:events';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import {asLines, writeSocket} from './events.js';

const exchange = async (desk, ...requests) => {
  const lines = asLines(...requests.map(([name, params = {}], id) => ({id, request: name, params})));
  const replies = (await writeSocket(desk, lines)).trim().split('\n');
  const {result, error} = replies.map(line => JSON.parse(line)).find(({id}) => id === requests.length - 1);
  if (error) throw new Error(error.cause);
  return result;
};

/** Asks the daemon without starting a process. */
export const request = (desk, name, params) => exchange(desk, [name, params]);

/** For the requests that only an open inbox may make. */
export const requestAsInbox = (desk, name, params) => exchange(desk, ['subscribe', {isInbox: true}], [name, params]);

/** Reads a mailbox as `ainb mail read` does: the mail counts as read once it is confirmed on the same connection. */
export const readMail = async (desk, who) => {
  const socket = net.connect(path.join(desk.ainbHome, 'notify.sock'));
  const lines = readline.createInterface({input: socket});
  const ask = async (name, params) => {
    socket.write(asLines({id: 0, request: name, params}));
    const {result, error} = JSON.parse((await once(lines, 'line'))[0]);
    if (error) throw new Error(error.cause);
    return result;
  };
  try {
    const taken = await ask('mail-read', {who});
    await ask('mail-confirm');
    return taken;
  } finally {
    socket.destroy();
  }
};
