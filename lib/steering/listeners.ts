import {ownAgent, type Session} from '../core/session';
import type {ReplyPipe} from '../protocol/pipes';
import type {Ledger} from '../store/ledger';
import {signalProcess} from '../system/processes';

/** `name` is set for `ainb mail listen`; without it, the listener is our code inside the agent whose pid is `parent`. */
type Listener = {pipe: ReplyPipe; parent: number; name: string; announced: Set<string>};

export type ListenerPorts = {findSession: (name: string) => Session | undefined; onChange: () => void};

/** The pipes of hooks/listen.sh. Going by the agent's process, and not by its session's id, is what follows `/clear`. */
export class Listeners {
  readonly #ledger: Ledger;
  readonly #ports: ListenerPorts;
  readonly #all = new Set<Listener>();
  #outage = '';

  constructor(ledger: Ledger, ports: ListenerPorts) {
    this.#ledger = ledger;
    this.#ports = ports;
    ledger.onCommit(changes => {
      for (const {before, after} of changes) if (after && before?.processes !== after.processes) this.#greet(after);
    });
  }

  attach(pipe: ReplyPipe | null, parent: number, name: string): void {
    if (!pipe) return;
    this.dropOrphans();
    this.#all.add({pipe, parent, name, announced: new Set()});
    void pipe.send('ok');
    for (const session of this.#ledger.all()) this.#greet(session);
    this.#ports.onChange();
  }

  /** Whether our code inside the agent listens. */
  has(session: Session): boolean {
    return this.#of(session).some(({name}) => name === '');
  }

  hasAny(session: Session): boolean {
    return this.#of(session).length > 0;
  }

  /** To our code inside the agent alone, since this may hold a prompt. */
  async send(session: Session, message: object): Promise<boolean> {
    const listener = this.#of(session).findLast(({name}) => name === '');
    return !!listener && this.#write(listener, session, message);
  }

  async broadcast(session: Session, message: object): Promise<boolean> {
    const scripts = this.#of(session).filter(({name}) => name !== '');
    const results = await Promise.all([
      this.send(session, message),
      ...scripts.map(each => this.#write(each, session, message)),
    ]);
    return results.includes(true);
  }

  /** Why mail cannot cross machines just now; empty once it can. */
  setOutage(reason: string): void {
    const isNews = (reason === '') !== (this.#outage === '');
    this.#outage = reason;
    if (!isNews) return;
    for (const {pipe} of this.#all) void pipe.send(JSON.stringify(reason ? {event: 'down', reason} : {event: 'up'}));
  }

  /** After `kill -9` of an agent its listener lives on, until its pipe closes. */
  dropOrphans(): void {
    for (const listener of this.#all) {
      if (signalProcess(listener.parent, 0) && signalProcess(listener.pipe.pid, 0)) continue;
      listener.pipe.close();
      this.#all.delete(listener);
    }
  }

  #write({pipe, name}: Listener, session: Session, message: object): Promise<boolean> {
    return pipe.send(JSON.stringify(name === '' ? {...message, session_id: session.sessionId} : message));
  }

  #of(session: Session): Listener[] {
    if (session.state === 'gone' || session.agent === ownAgent) return [];
    const isFor = ({name, parent}: Listener): boolean =>
      name === '' ? parent === session.processes[0]?.pid : this.#ports.findSession(name)?.key === session.key;
    return [...this.#all].filter(listener => isFor(listener) && signalProcess(listener.pipe.pid, 0));
  }

  #greet(session: Session): void {
    for (const listener of this.#of(session).filter(({announced}) => !announced.has(session.key))) {
      listener.announced.add(session.key);
      void this.#write(listener, session, {event: 'ready', session: session.name});
      if (this.#outage) void listener.pipe.send(JSON.stringify({event: 'down', reason: this.#outage}));
    }
  }
}
