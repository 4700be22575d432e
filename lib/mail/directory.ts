import {Problem} from '../basics/errors';
import {slug} from '../basics/names';
import {nearMatches} from '../basics/text';
import {user} from '../core/mail';
import {isSameProcess} from '../core/place';
import type {Session} from '../core/session';
import {findLastSuccessor} from '../sessions/identity/successor';
import type {SessionStore} from '../sessions/record/session-store';
import type {Membership} from '../store/mail';
import {readProcess} from '../system/processes';
import {type Address, formatAddress, mailboxName} from './address';

/** Where an address leads, and its name as mail shows it. */
export type Destination = {target: string; to: string};

/** Between the end of a session and the start of the one that replaces it, its mail must not bounce. */
const successionMs = 3000;
const newProcessMs = 30_000;

export function projectsOf({place: {project, repository}}: Session): string[] {
  return [...new Set([repository ?? '', project].map(slug).filter(Boolean))];
}

/** Who can be reached on this machine: sessions, their roles, their projects and their rooms. */
export class Directory {
  readonly #sessionStore: SessionStore;

  constructor(sessionStore: SessionStore) {
    this.#sessionStore = sessionStore;
  }

  live(): Session[] {
    return this.#sessionStore.live();
  }

  /** The session that now reads a mailbox: its own, or the one that took over after `/clear` or `/resume`. */
  readerOf(box: string): Session | undefined {
    const last = this.lastSuccessorOf(box);
    return last?.turn.state === 'gone' ? undefined : last;
  }

  /** The last session to own this mailbox, even if that session has ended. */
  lastSuccessorOf(box: string): Session | undefined {
    const session = this.#sessionStore.session(box);
    return session && findLastSuccessor(session, () => this.#sessionStore.sessions());
  }

  /** Whether the session with this name has ended, has no successor, and can no longer get one. */
  hasEnded(name: string, now: number): boolean {
    const session = this.findSession(name);
    return !session || (session.turn.state === 'gone' && this.successorDeadline(session.key, true, now) <= now);
  }

  /**
   * While this is in the future, a session that has gone may yet get a successor. Some agents announce a new session only
   * at its first prompt, so mail that has nowhere else to go waits for as long as the process runs.
   */
  successorDeadline(box: string, isPatient: boolean, now: number): number {
    const session = this.lastSuccessorOf(box);
    if (!session?.turn.successor) return 0;
    if (session.turn.successor !== 'next') return session.turn.since + newProcessMs;
    const [process] = session.place.processes;
    const running = isPatient && process && readProcess(process.pid);
    return (running && isSameProcess(running, process) ? now : session.turn.since) + successionMs;
  }

  findSession(name: string): Session | undefined {
    const named = this.#sessionStore
      .sessions()
      .filter(session => session.identity.name === name.toLowerCase() || session.identity.sessionId === name);
    return named.map(({key}) => this.readerOf(key)).find(Boolean) ?? named[0];
  }

  membersOf(kind: Membership['kind'], name: string): Session[] {
    const boxes = this.#sessionStore.tables.mail.memberships().filter(each => each.kind === kind && each.name === name);
    return [...new Set(boxes.flatMap(({box}) => this.readerOf(box) ?? []))];
  }

  membershipsOf(session: Session, kind: Membership['kind'], all: Membership[]): string[] {
    const own = all.filter(each => each.kind === kind && this.readerOf(each.box) === session);
    return [...new Set(own.map(({name}) => name))];
  }

  inProject(name: string): Session[] {
    return this.live().filter(session => projectsOf(session).includes(name));
  }

  /** Every address that leads somewhere, now or once someone takes it up. */
  addresses(): string[] {
    const groups = this.#sessionStore.tables.mail
      .memberships()
      .map(({kind, name}) => `${kind === 'role' ? 's' : 'r'}/${name}`);
    const projects = this.#sessionStore
      .sessions()
      .flatMap(projectsOf)
      .map(name => `p/${name}`);
    return [...new Set([user, ...this.live().map(({identity}) => `s/${identity.name}`), ...groups, ...projects])];
  }

  resolve(address: Address): Destination | null {
    if (address.kind === 'me') return {target: user, to: user};
    const session = address.kind === 's' && this.findSession(address.name);
    if (session) return {target: `session:${session.key}`, to: `s/${session.identity.name}`};
    const name = address.kind === 'p' ? slug(address.name) : address.name.toLowerCase();
    const to = formatAddress({...address, name, machine: ''});
    return this.addresses().includes(to)
      ? {target: `${{s: 'role', p: 'project', r: 'room'}[address.kind]}:${name}`, to}
      : null;
  }

  join(session: Session, kind: Membership['kind'], given: string): string {
    const name = this.#checkName(kind, given);
    const holder = kind === 'role' && this.membersOf(kind, name).find(other => other !== session);
    if (holder)
      throw new Problem(
        `${holder.identity.name} holds the role ${name}.`,
        `It can give it up with \`ainb mail release ${name}\`.`,
      );
    if (kind === 'role' && (name === user || this.findSession(name)))
      throw new Problem(`${name} is already an address.`, 'Choose another name for the role.');
    const {mail} = this.#sessionStore.tables;
    this.#sessionStore.transaction(() => {
      // A holder that has gone must not get the role back by being resumed.
      for (const old of mail.memberships())
        if (kind === 'role' && old.kind === kind && old.name === name) mail.leave(old);
      for (const box of ['', session.key]) mail.join({kind, name, box});
    });
    return name;
  }

  leave(session: Session, kind: Membership['kind'], given: string): string {
    const name = this.#checkName(kind, given);
    const {mail} = this.#sessionStore.tables;
    const own = mail
      .memberships()
      .filter(each => each.kind === kind && each.name === name && this.readerOf(each.box) === session);
    if (own.length === 0)
      throw new Problem(
        `${session.identity.name} has no ${kind} ${name}.`,
        '`ainb mail who` shows its roles and rooms.',
      );
    this.#sessionStore.transaction(() => own.forEach(mail.leave));
    return name;
  }

  #checkName(kind: Membership['kind'], given: string): string {
    const name = given.toLowerCase().replace(kind === 'role' ? /^s\// : /^r\//, '');
    if (!mailboxName.test(name))
      throw new Problem(`"${given}" cannot name a ${kind}.`, 'Use letters, digits, dots and dashes, 80 at most.', 2);
    return name;
  }
}

export function unknownAddress(address: Address, known: string[]): Problem {
  const bare = (each: string): string => each.replace(/^.\//, '');
  const near = nearMatches(address.name, [...new Set(known.map(bare))]).flatMap(name =>
    known.filter(each => bare(each) === name),
  );
  const remedy = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : '`ainb mail who` shows who is there.';
  return new Problem(`Nobody has the address ${formatAddress(address)}.`, remedy);
}
