import {messageOf, Problem} from '../../basics/errors';
import {excerpt} from '../../basics/text';
import type {Session} from '../../core/session';
import {attempt, logChange} from '../../system/log';
import {listOf, reader, shape, text} from '../fields';
import {type AppServer, connectAppServer, type ServerMessage} from './app-server';
import {configFolder} from './plan';

export type ThreadStatus = {activity: 'working' | 'waiting' | 'idle' | 'failed'; at: number};

const retryMs = 5000;
const status = shape({type: text, activeFlags: listOf(text)});
const readChange = reader({threadId: text, status});
const readThread = reader({thread: shape({status})});

export function folderOf(session: Session): string {
  return /^(\/.*)\/sessions\/\d{4}\//.exec(session.identity.transcript)?.[1] ?? configFolder();
}

function toStatus({type, activeFlags}: {type: string; activeFlags: string[]}, at: number): ThreadStatus | null {
  if (type === 'active')
    return {activity: activeFlags.some(flag => flag.startsWith('waiting')) ? 'waiting' : 'working', at};
  if (type === 'systemError') return {activity: 'failed', at};
  return type === 'idle' || type === 'notLoaded' ? {activity: 'idle', at} : null;
}

/** What one shared daemon says of its threads, over a connection that is made when first needed. */
export class Threads {
  readonly #folder: string;
  readonly #onChange: () => void;
  readonly #statuses = new Map<string, ThreadStatus | null>();
  readonly #requests = new Map<unknown, ServerMessage>();
  #connection: Promise<AppServer | null> | null = null;
  #failedAt = 0;
  /** The last status that was not recognised; empty if there was none. */
  unknownStatus = '';

  constructor(folder: string, onChange: () => void) {
    this.#folder = folder;
    this.#onChange = onChange;
  }

  connect(): Promise<AppServer | null> {
    if (!this.#connection && Date.now() - this.#failedAt < retryMs) return Promise.resolve(null);
    const onClose = (): void => {
      this.#forget();
      this.#onChange();
    };
    const handlers = {onMessage: (message: ServerMessage) => this.#receive(message), onClose};
    this.#connection ??= connectAppServer(this.#folder, handlers).catch(error => {
      logChange('codex app-server', `${messageOf(error)}; hooks, the rollout file and the pane's title are used`);
      this.#failedAt = Date.now();
      this.#forget();
      return null;
    });
    return this.#connection;
  }

  async statusOf(threadId: string): Promise<ThreadStatus | null> {
    const server = await this.connect();
    if (server && !this.#statuses.has(threadId)) {
      this.#statuses.set(threadId, null);
      const {thread} = readThread(await server.call('thread/read', {threadId}));
      // A change that arrived meanwhile is newer.
      this.#statuses.set(threadId, this.#statuses.get(threadId) ?? toStatus(thread.status, 0));
    }
    return this.#statuses.get(threadId) ?? null;
  }

  /**
   * Runs `use` on the requests that wait in a thread, which Codex replays to whoever resumes it.
   * The subscription is ended again, since it would keep the thread alive after its user has quit.
   */
  async withRequests<T>(
    threadId: string,
    use: (server: AppServer, waiting: () => ServerMessage[]) => Promise<T>,
  ): Promise<T> {
    const server = await this.connect();
    if (!server)
      throw new Problem("Codex's shared daemon is out of reach, so nothing was sent.", 'Answer in the pane.');
    try {
      await server.call('thread/resume', {threadId, excludeTurns: true});
      // The replay follows the reply, so one more exchange makes sure that it has arrived.
      await server.call('thread/read', {threadId});
      return await use(server, () => [...this.#requests.values()].filter(({params}) => params.threadId === threadId));
    } finally {
      for (const [id, {params}] of this.#requests) if (params.threadId === threadId) this.#requests.delete(id);
      await attempt('codex unsubscribe', () => server.call('thread/unsubscribe', {threadId}));
    }
  }

  get isConnected(): boolean {
    return this.#connection !== null;
  }

  close(): void {
    void this.#connection?.then(server => server?.close());
  }

  #forget(): void {
    this.#connection = null;
    this.#statuses.clear();
    this.#requests.clear();
  }

  #receive(message: ServerMessage): void {
    const {id, method, params} = message;
    if (id !== undefined) this.#requests.set(id, message);
    if (method === 'serverRequest/resolved') this.#requests.delete(params.requestId);
    if (method !== 'thread/status/changed') return;
    const change = readChange(params);
    if (!toStatus(change.status, 0)) this.unknownStatus = excerpt(change.status.type, 40);
    if (change.status.type === 'notLoaded') this.#statuses.delete(change.threadId);
    else this.#statuses.set(change.threadId, toStatus(change.status, Date.now()));
    this.#onChange();
  }
}
