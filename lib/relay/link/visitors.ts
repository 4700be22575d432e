import os from 'node:os';
import {Problem} from '../../basics/errors';
import {numberIfTaken} from '../../basics/names';
import type {Client} from '../../core/panes';
import type {Snapshot} from '../../protocol/data/snapshot';
import type {Checked} from '../../protocol/messages';
import type {HostPhone} from '../../protocol/phone';
import {offerLaunches} from '../../sessions/list/launch-offers';
import type {SessionStore} from '../../sessions/record/session-store';
import type {Values} from '../../store/tables';
import {type Alarm, createAlarm} from '../../system/coalesce';
import {attempt, logChange} from '../../system/log';
import type {Sight} from '../../tmux/seen';
import {Machines} from '../machines';
import {Marks} from '../marks';
import {SessionSharer} from '../session-sharer';
import type {Letter, SharedSession} from '../wire';
import {JumpClients} from './jump-clients';
import type {LinkMail} from './mail';
import {type About, beatMs, check, fromVisitor, linkEnd} from './wire';

/** A connection on the daemon's socket. */
export type Line = {
  send: (line: string) => void;
  isBehind: () => boolean;
  onClose: (listener: () => void) => void;
  close: () => void;
};

export type VisitorsPorts = {
  mail: LinkMail;
  ownName: () => string;
  sessions: () => SharedSession[];
  startOffers: () => Pick<Snapshot, 'installed' | 'folders'>;
  redisRun: () => string;
  storageFault: () => string;
  phone: () => HostPhone;
  onChange: () => void;
  /** The user may have come to, or left, a client that a jump has attached. */
  onSightChange: () => void;
};

/** `calledAs` is its name for this machine, and `about` the JSON that it was last told. */
type Visitor = {name: string; calledAs: string; sharer: SessionSharer; heardAt: number; about: string; sight: Sight};

const scope = 'linked visitors';
/** Busy agents commit many times a second; the first change goes at once, and the next ones together. */
const spacingMs = 50;
/** It has missed several pings by then. */
const silentMs = 90_000;
const inUseMs = 10_000;

/** The machines that have linked to this one, where the user sits. They get our rows, and are trusted as the user is. */
export class Visitors {
  readonly machines: Machines;
  readonly jumpClients: JumpClients;
  readonly #all = new Map<Line, Visitor>();
  /**
   * Each identity with each name that it has had, the latest last. So one keeps its name although another has the same
   * host name, and gets the mail for a former name, since a laptop's may change with its network.
   */
  #names: [identity: string, name: string][];
  readonly #sessionStore: SessionStore;
  readonly #values: Values;
  readonly #ports: VisitorsPorts;
  readonly #marks: Marks;
  readonly #sender: Alarm = createAlarm(() => this.flush());
  #offers: Pick<About, 'installed' | 'folders' | 'launchOffers'> = {installed: [], folders: [], launchOffers: {}};
  #sentAt = 0;
  /** When a row last changed, or was looked at. */
  #usedAt = 0;

  constructor(sessionStore: SessionStore, ports: VisitorsPorts) {
    this.#sessionStore = sessionStore;
    this.#values = sessionStore.tables.values;
    this.#ports = ports;
    this.machines = new Machines(this.#values, scope, '');
    this.jumpClients = new JumpClients(this.#values);
    this.#marks = new Marks(sessionStore, this.machines, scope);
    this.#names = this.#values.get<[string, string][]>('names of visitors', []);
  }

  nameOf(identity: string): string | undefined {
    return this.#names.findLast(([each]) => each === identity)?.[1];
  }

  isFormerName(name: string): boolean {
    return !this.#findLine(name) && (this.#namesWith(name).at(-1) ?? name) !== name;
  }

  /** Returns what that machine is called here. */
  open(line: Line, {machine, identity, calledAs}: Checked<'link-open'>): string {
    const name = this.#giveName(identity, machine);
    // It has given up its last link, which a sleeping laptop could not tell us.
    for (const [other, visitor] of this.#all) if (visitor.name === name && other !== line) other.close();
    this.#all.set(line, {
      name,
      calledAs,
      sharer: new SessionSharer(linkEnd, beatMs),
      heardAt: performance.now(),
      about: '',
      sight: 'current',
    });
    line.onClose(() => {
      this.#all.delete(line);
      this.#ports.onSightChange();
      if (this.#findLine(name)) return;
      logChange(`link from ${name}`, 'closed');
      this.machines.setOffline(name);
      this.#ports.onChange();
    });
    logChange(`link from ${name}`, 'opened');
    this.noteLook();
    this.flush();
    for (const each of this.#namesWith(name)) this.#ports.mail.welcome(each);
    return name;
  }

  /** With no link to say otherwise, the user may be at any client. */
  sightOf(client: Client): Sight {
    const identity = this.jumpClients.visitorOf(client);
    const line = identity && this.#findLine(this.nameOf(identity));
    return line ? this.#find(line).sight : 'current';
  }

  notePing(line: Line): void {
    this.#find(line).heardAt = performance.now();
  }

  hear(line: Line, given: unknown): void {
    const {name, calledAs, sharer} = this.#find(line);
    const message = check(fromVisitor, given);
    if (message.type === 'update') {
      const {isNewRun} = this.machines.hear({...message, machine: name, beatMs: Number.POSITIVE_INFINITY});
      this.#ports.onChange();
      this.machines.save(isNewRun);
    } else if (message.type === 'marks') {
      sharer.confirm(this.#marks.hear(message.marks, calledAs));
      this.schedule();
    } else if (message.type === 'sight') {
      this.#find(line).sight = message.sight;
      this.#ports.onSightChange();
    } else if (message.type === 'receipts') {
      for (const each of this.#namesWith(name)) this.#ports.mail.take(message, each, true);
    } else {
      const receipt = this.#ports.mail.take(message, name, true);
      if (receipt) push(line, receipt);
    }
  }

  findPost(machine: string): ((letter: Letter) => void) | undefined {
    const line = this.#findLine(machine) ?? this.#findLine(this.#namesWith(machine).at(-1));
    return line && (letter => push(line, letter));
  }

  noteLook(): void {
    this.#usedAt = performance.now();
    const offers = this.#ports.startOffers();
    this.#offers = {...offers, launchOffers: offerLaunches(offers.installed, this.#sessionStore.sessions())};
  }

  /** The rows may have changed. */
  schedule(): void {
    if (this.#all.size > 0) this.#sender.within(this.#sentAt + spacingMs - performance.now());
  }

  /** Passes go on for as long as an agent works, and seldom change a row. So they count only while the rows are in use. */
  notePass(): void {
    if (performance.now() - this.#usedAt < inUseMs) this.schedule();
  }

  /** Sends now whatever has changed. */
  flush(): void {
    this.#sender.cancel();
    void attempt('links', () => {
      const sessions = this.#ports.sessions();
      const facts = {
        userHome: os.homedir(),
        redisRun: this.#ports.redisRun(),
        storageFault: this.#ports.storageFault(),
        phone: this.#ports.phone(),
      };
      const about: About = {type: 'about', ...this.#offers, ...facts};
      for (const [line, visitor] of this.#all) {
        // A slow link skips states rather than having them pile up.
        if (line.isBehind()) this.#sender.within(500);
        else this.#sendTo(line, visitor, sessions, about);
      }
    });
  }

  beat(): void {
    for (const [line, {heardAt}] of this.#all) if (performance.now() - heardAt > silentMs) line.close();
    if (this.machines.age()) this.#ports.onChange();
    this.machines.save();
  }

  #sendTo(line: Line, visitor: Visitor, sessions: SharedSession[], about: About): void {
    if (visitor.about !== JSON.stringify(about)) push(line, about);
    visitor.about = JSON.stringify(about);
    const update = visitor.sharer.next(sessions);
    if (!update) return;
    push(line, update);
    this.#sentAt = performance.now();
    if (update.changed.length > 0) this.#usedAt = this.#sentAt;
  }

  #find(line: Line): Visitor {
    const visitor = this.#all.get(line);
    if (!visitor) throw new Problem('This connection is not an open link.');
    return visitor;
  }

  #findLine(machine: string | undefined): Line | undefined {
    return [...this.#all].findLast(([, {name}]) => name === machine)?.[0];
  }

  /** All the names of the visitor that has had this one. */
  #namesWith(name: string): string[] {
    const [identity] = this.#names.find(([, each]) => each === name) ?? [];
    return this.#names.filter(([each]) => each === identity).map(([, each]) => each);
  }

  #giveName(identity: string, wanted: string): string {
    const known = this.#names.filter(([, name]) => this.machines.get(name) || this.#findLine(name));
    const others = known.filter(([other]) => other !== identity);
    const name = numberIfTaken(
      wanted,
      each => each === this.#ports.ownName() || others.some(([, other]) => other === each),
    );
    this.#names = [...known.filter(([, each]) => each !== name), [identity, name]];
    void attempt('links', () => this.#values.set('names of visitors', this.#names));
    return name;
  }
}

function push(line: Line, message: object): void {
  line.send(JSON.stringify({push: 'link', message}));
}
