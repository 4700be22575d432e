import {once} from 'node:events';
import net from 'node:net';
import {codeOf, Problem} from '../basics/errors';
import {splitLines} from '../system/lines';
import {paths, shorten, withSocketPath} from '../system/paths';
import type {Params, Push, Reply, RequestName, Results} from './messages';

/** For a request in which git checks out or removes a whole worktree. */
export const slowRequestMs = 900_000;

export class Disconnected extends Problem {
  constructor(cause: string) {
    super(cause, `Try again. If it goes on, see ${shorten(paths.log)} and run \`ainb doctor\`.`);
  }
}

export class DaemonClient {
  onPush: (push: Push) => void = () => {};
  onClose: () => void = () => {};
  readonly #socket: net.Socket;
  readonly #pending = new Map<unknown, (reply: Reply | Error) => void>();
  #lastId = 0;

  /** Returns null if no daemon listens. */
  static async connect(): Promise<DaemonClient | null> {
    try {
      const socket = withSocketPath(paths.socket, reachable => net.connect(reachable));
      // Once connected, a failure shows as the connection closing.
      await once(
        socket.on('error', () => {}),
        'connect',
      );
      return new DaemonClient(socket);
    } catch (error) {
      if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'EACCES') return null;
      throw new Problem(
        `${shorten(paths.socket)} may not be opened from here.`,
        "In an agent's sandbox, use the ainb MCP tools instead.",
      );
    }
  }

  private constructor(socket: net.Socket) {
    this.#socket = socket;
    const lines = splitLines(Number.POSITIVE_INFINITY, {onLine: line => this.#receive(line), onTooLong: () => {}});
    socket.on('data', lines.push).on('close', () => {
      for (const settle of this.#pending.values()) settle(new Disconnected('The daemon closed the connection.'));
      this.onClose();
    });
  }

  request<Name extends RequestName>(request: Name, params: Params<Name>, timeoutMs = 120_000): Promise<Results[Name]> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => this.#pending.get(id)?.(new Disconnected('The daemon did not answer.')),
        timeoutMs,
      );
      this.#pending.set(id, reply => {
        clearTimeout(timer);
        this.#pending.delete(id);
        if (reply instanceof Error) reject(reply);
        else if (reply.error) reject(new Problem(reply.error.cause, reply.error.remedy, reply.error.exitCode));
        else resolve(reply.result as Results[Name]);
      });
      if (this.#socket.destroyed) this.#pending.get(id)?.(new Disconnected('The daemon closed the connection.'));
      else this.#socket.write(`${JSON.stringify({id, request, params})}\n`);
    });
  }

  /** Gives up the connection, which is then the caller's to read and write. */
  handOver(): net.Socket {
    return this.#socket.removeAllListeners('data');
  }

  close(): void {
    this.onClose = () => {};
    this.#socket.destroy();
  }

  #receive(line: Buffer): void {
    let message: Reply | Push;
    try {
      message = JSON.parse(line.toString());
    } catch {
      // Some other program has the socket; the request then fails as the connection closes.
      this.#socket.destroy();
      return;
    }
    if ('push' in message) this.onPush(message);
    else this.#pending.get(message.id)?.(message);
  }
}
