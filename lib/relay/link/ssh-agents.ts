import fs from 'node:fs';
import net from 'node:net';
import type {Values} from '../../store/tables';
import {attempt} from '../../system/log';

const valueName = 'ssh agents';
const mostKept = 8;
const answersWithinMs = 2000;
const mostReplyBytes = 256 * 1024;
/** In ssh-agent's protocol, each message and each string starts with its length, in four bytes. */
const listRequest = Buffer.from([0, 0, 0, 1, 11]);
const listReplyType = 12;

/** The reply has a type, a count, and then a key and a comment for each. It throws if the reply is cut short. */
function parseKeys(reply: Buffer): string[] {
  const strings: string[] = [];
  if (reply[4] !== listReplyType) return [];
  for (let at = 9; at < reply.length; ) {
    const end = at + 4 + reply.readUInt32BE(at);
    strings.push(reply.toString('base64', at + 4, end));
    at = end;
  }
  return strings.filter((_, index) => index % 2 === 0);
}

/** The public keys that an ssh-agent holds. There are none if it is gone or does not answer. */
export async function listKeys(socket: string | undefined): Promise<string[]> {
  if (!socket) return [];
  const agent = net.connect({path: socket, signal: AbortSignal.timeout(answersWithinMs)});
  let reply = Buffer.alloc(0);
  try {
    agent.write(listRequest);
    for await (const chunk of agent) {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length > mostReplyBytes) break;
      if (reply.length > 4 && reply.length >= 4 + reply.readUInt32BE(0)) return parseKeys(reply);
    }
  } catch {
    // ssh would find no keys there either.
  }
  return [];
}

/** The sockets of the user's ssh-agents. Each login may bring another, and take it away again. */
export class SshAgents {
  readonly #values: Values;
  /** The latest first. */
  #sockets: string[];
  #inTmux: string[] = [];

  constructor(values: Values) {
    this.#values = values;
    this.#sockets = [...new Set([process.env.SSH_AUTH_SOCK ?? '', ...values.get<string[]>(valueName, [])])];
  }

  /** Those that exist, the latest first. */
  all(): string[] {
    return this.#sockets.filter(socket => socket !== '' && fs.existsSync(socket));
  }

  /** Returns true if `socket` was not the latest already. */
  note(socket: string): boolean {
    if (socket === '' || socket === this.#sockets[0]) return false;
    this.#sockets = [...new Set([socket, ...this.all()])].slice(0, mostKept);
    void attempt('links', () => this.#values.set(valueName, this.#sockets));
    return true;
  }

  /** Takes the sockets that tmux's sessions have now. Returns true if one of them is new. */
  noteTmux(sockets: string[]): boolean {
    const added = sockets.filter(socket => !this.#inTmux.includes(socket));
    this.#inTmux = sockets;
    for (const socket of added) this.note(socket);
    return added.length > 0;
  }
}
