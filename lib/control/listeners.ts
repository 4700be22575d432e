import {isSameProcess, type ProcessId} from '../core/place';
import type {Session} from '../core/session';
import type {LastingPipe} from '../protocol/pipes';
import type {Change, SessionStore} from '../sessions/record/session-store';
import {createId} from '../system/ids';
import {isRunning} from '../system/processes';

/** Our code inside an agent answers a greeting with the commands that it knows for that session. */
type Greeting = {id: string; commands: string[]};

/** `name` is set for `ainb mail listen`; without it, the listener is our code inside the agent that is `parent`. */
type Listener = {pipe: LastingPipe; parent: ProcessId | undefined; name: string; greetings: Map<string, Greeting>};

type ListenerPorts = {
  findSession: (name: string) => Session | undefined;
  /** No session reads this name's mail, and none will. */
  hasEnded: (name: string) => boolean;
  afterAttach: () => void;
};

/** The pipes of hooks/listen.sh. Going by the agent's process, and not by its session's id, is what follows `/clear`. */
export class Listeners {
  readonly #sessionStore: SessionStore;
  readonly #ports: ListenerPorts;
  readonly #all = new Set<Listener>();
  #outage = '';

  constructor(sessionStore: SessionStore, ports: ListenerPorts) {
    this.#sessionStore = sessionStore;
    this.#ports = ports;
  }

  /** Greets the listener of a session that was just tied to its process, and drops those whose session has gone. */
  follow(changes: Change<Session>[]): void {
    for (const {before, after} of changes)
      if (after && before?.place.processes !== after.place.processes) this.#greet(after);
    if (changes.some(({after}) => after?.turn.state === 'gone')) this.dropOrphans();
  }

  attach(pipe: LastingPipe | null, parent: ProcessId | undefined, name: string): void {
    if (!pipe) return;
    this.#all.add({pipe, parent, name, greetings: new Map()});
    void pipe.send('ok');
    this.dropOrphans();
    for (const session of this.#sessionStore.sessions()) this.#greet(session);
    this.#ports.afterAttach();
  }

  /** Whether our code inside the agent listens. */
  has(session: Session): boolean {
    return this.#of(session).some(({name}) => name === '');
  }

  knows(session: Session, command: string): boolean {
    return this.#of(session).some(({greetings}) => greetings.get(session.key)?.commands.includes(command));
  }

  noteCommands(greetingId: string, commands: string[]): void {
    for (const {greetings} of this.#all)
      for (const greeting of greetings.values()) if (greeting.id === greetingId) greeting.commands = commands;
  }

  hasAny(session: Session): boolean {
    return this.#of(session).length > 0;
  }

  /**
   * To our code inside the agent alone, since this may hold a prompt. Two sandboxes can report the same pid, so the
   * message names its session, and only the agent that runs that session acts on it.
   */
  send(session: Session, message: object): Promise<boolean> {
    const inside = this.#of(session).filter(({name}) => name === '');
    return this.broadcast(session, message, inside);
  }

  async broadcast(session: Session, message: object, listeners = this.#of(session)): Promise<boolean> {
    return (await Promise.all(listeners.map(each => this.#write(each, session, message)))).includes(true);
  }

  /** Why mail cannot cross machines just now; empty once it can. */
  setOutage(reason: string): void {
    const isNews = (reason === '') !== (this.#outage === '');
    this.#outage = reason;
    if (!isNews) return;
    for (const {pipe} of this.#all) void pipe.send(JSON.stringify(reason ? {event: 'down', reason} : {event: 'up'}));
  }

  /** After `kill -9` of an agent its listener lives on, until its pipe closes. A script's is told that its session ended. */
  dropOrphans(): void {
    for (const listener of this.#all) {
      const {pipe, parent, name} = listener;
      const hasEnded = name !== '' && this.#ports.hasEnded(name);
      if (!hasEnded && pipe.hasReader() && (!parent || isRunning(parent.pid))) continue;
      this.#all.delete(listener);
      if (hasEnded) void pipe.send(JSON.stringify({event: 'ended', session: name})).then(pipe.close);
      else pipe.close();
    }
  }

  #write({pipe, name}: Listener, session: Session, message: object): Promise<boolean> {
    return pipe.send(JSON.stringify(name === '' ? {...message, session_id: session.identity.sessionId} : message));
  }

  #of(session: Session): Listener[] {
    if (session.turn.state === 'gone') return [];
    const [process] = session.place.processes;
    const isFor = ({name, parent}: Listener): boolean =>
      name === ''
        ? !!parent && !!process && isSameProcess(parent, process)
        : this.#ports.findSession(name)?.key === session.key;
    return [...this.#all].filter(listener => isFor(listener) && listener.pipe.hasReader());
  }

  #greet(session: Session): void {
    for (const listener of this.#of(session).filter(({greetings}) => !greetings.has(session.key))) {
      const id = createId();
      listener.greetings.set(session.key, {id, commands: []});
      const question = listener.name === '' && {request_id: id};
      void this.#write(listener, session, {event: 'ready', session: session.identity.name, ...question});
      if (this.#outage) void listener.pipe.send(JSON.stringify({event: 'down', reason: this.#outage}));
    }
  }
}
