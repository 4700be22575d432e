import {Problem} from '../core/errors';
import {type Address, formatAddress, mailboxName, user} from '../core/mail';
import {slug} from '../core/names';
import {isSameProcess, ownAgent, runsIn, type Session, scriptAgent} from '../core/session';
import {nearMatches} from '../core/text';
import type {Ledger} from '../store/ledger';
import type {Membership} from '../store/mail';
import {readProcess} from '../system/processes';

/** Where an address leads, and its name as mail shows it. */
export type Destination = {target: string; to: string};

/** Between the end of a session and the start of the one that replaces it, its mail must not bounce. */
const successionMs = 3000;
const newProcessMs = 30_000;

export function projectsOf({project, repository}: Pick<Session, 'project' | 'repository'>): string[] {
  return [...new Set([repository ?? '', project].map(slug).filter(Boolean))];
}

function follows(other: Session, {agent, sessionId, heir, processes: [process]}: Session): boolean {
  if (agent === scriptAgent) return other.agent !== scriptAgent && other.sessionId === sessionId;
  if (heir !== 'next') return !!heir && other.agent === agent && other.sessionId.startsWith(heir.idPrefix);
  return !!process && runsIn(other, process);
}

/** Who can be reached on this machine: sessions, their roles, their projects and their rooms. */
export class Directory {
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  live(): Session[] {
    return this.#sessions().filter(session => session.state !== 'gone');
  }

  /** The session that now reads a mailbox: its own, or the one that took over after `/clear` or `/resume`. */
  readerOf(box: string): Session | undefined {
    const last = this.lastHeirOf(box);
    return last?.state === 'gone' ? undefined : last;
  }

  /** The last session that has had a mailbox, even if it has gone. */
  lastHeirOf(box: string): Session | undefined {
    return this.#lastHeirOf(this.#ledger.get(box));
  }

  /** The session with this name has gone, and no other has taken over or still may. */
  hasEnded(name: string, now: number): boolean {
    const session = this.findSession(name);
    return !session || (session.state === 'gone' && this.heirDeadline(session.key, true, now) <= now);
  }

  /** An heir may itself have been replaced. Each that has gone must have ended later, so the line has an end. */
  #lastHeirOf(session: Session | undefined): Session | undefined {
    if (!session || !(session.heir || session.agent === scriptAgent)) return session;
    const followers = this.#sessions().filter(other => follows(other, session));
    const live = followers.find(({state}) => state !== 'gone');
    const later = followers.find(({heir, since}) => heir && since > session.since);
    return live ?? (later && session.agent !== scriptAgent ? this.#lastHeirOf(later) : session);
  }

  /**
   * While this is in the future, a session that has gone may yet get an heir. Some agents announce a new session only
   * at its first prompt, so mail that has nowhere else to go waits for as long as the process runs.
   */
  heirDeadline(box: string, isPatient: boolean, now: number): number {
    const session = this.lastHeirOf(box);
    if (!session?.heir) return 0;
    if (session.heir !== 'next') return session.since + newProcessMs;
    const [process] = session.processes;
    const running = isPatient && process && readProcess(process.pid);
    return (running && isSameProcess(running, process) ? now : session.since) + successionMs;
  }

  findSession(name: string): Session | undefined {
    const named = this.#sessions().filter(session => session.name === name.toLowerCase() || session.sessionId === name);
    return named.map(({key}) => this.readerOf(key)).find(Boolean) ?? named[0];
  }

  membersOf(kind: Membership['kind'], name: string): Session[] {
    const boxes = this.#ledger.store.mail.memberships().filter(each => each.kind === kind && each.name === name);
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
    const groups = this.#ledger.store.mail
      .memberships()
      .map(({kind, name}) => `${kind === 'role' ? 's' : 'r'}/${name}`);
    const projects = this.#sessions()
      .flatMap(projectsOf)
      .map(name => `p/${name}`);
    return [...new Set([user, ...this.live().map(({name}) => `s/${name}`), ...groups, ...projects])];
  }

  resolve(address: Address): Destination | null {
    if (address.kind === 'me') return {target: user, to: user};
    const session = address.kind === 's' && this.findSession(address.name);
    if (session) return {target: `session:${session.key}`, to: `s/${session.name}`};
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
        `${holder.name} holds the role ${name}.`,
        `It can give it up with \`ainb mail release ${name}\`.`,
      );
    if (kind === 'role' && (name === user || this.findSession(name)))
      throw new Problem(`${name} is already an address.`, 'Choose another name for the role.');
    const {mail} = this.#ledger.store;
    this.#ledger.transaction(() => {
      // A holder that has gone must not get the role back by being resumed.
      for (const old of mail.memberships())
        if (kind === 'role' && old.kind === kind && old.name === name) mail.leave(old);
      for (const box of ['', session.key]) mail.join({kind, name, box});
    });
    return name;
  }

  leave(session: Session, kind: Membership['kind'], given: string): string {
    const name = this.#checkName(kind, given);
    const {mail} = this.#ledger.store;
    const own = mail
      .memberships()
      .filter(each => each.kind === kind && each.name === name && this.readerOf(each.box) === session);
    if (own.length === 0)
      throw new Problem(`${session.name} has no ${kind} ${name}.`, '`ainb mail who` shows its roles and rooms.');
    this.#ledger.transaction(() => own.forEach(mail.leave));
    return name;
  }

  #checkName(kind: Membership['kind'], given: string): string {
    const name = given.toLowerCase().replace(kind === 'role' ? /^s\// : /^r\//, '');
    if (!mailboxName.test(name))
      throw new Problem(`"${given}" cannot name a ${kind}.`, 'Use letters, digits, dots and dashes, 80 at most.', 2);
    return name;
  }

  #sessions(): Session[] {
    return this.#ledger.all().filter(session => session.agent !== ownAgent);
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
