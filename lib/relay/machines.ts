import {type Counts, countRows} from '../core/items';
import type {Contact} from '../core/mail';
import type {Row} from '../core/rows';
import type {Values} from '../store/tables';
import {type SourceMachine, toRemoteContact, toRemoteRow, withMark} from './remote-rows';
import {type RemoteMark, type SharedSession, type Update, wireLimits} from './wire';

/** Both times are ours: `heardAt` is the date, and `silentAt` is on the clock that never jumps. */
type Machine = SourceMachine & {
  run: string;
  serial: number;
  heardAt: number;
  silentAt: number;
  sessions: Map<string, SharedSession>;
  /** The roles and projects that its sessions were the last to have, as `s/NAME` and `p/NAME`. Mail for them waits there. */
  known: string[];
  rows: Row[] | null;
  counts: Counts | null;
};
type Saved = Pick<Machine, 'name' | 'shiftMs' | 'heardAt' | 'known'> & {sessions: SharedSession[]};

/** `isNewRun`: it has just connected. `hasGap`: some of its updates were missed. */
type UpdateEffect = {isChanged: boolean; isNewRun: boolean; hasGap: boolean};

export const patienceMs = 7 * 86_400_000;
export const missedBeats = 4;
const mostMachines = 100;
const mostKnown = 200;
/** Below this, a change in the shift is only the network's delay. */
const jitterMs = 1500;
const saveEveryMs = 30_000;

/** What one transport knows of other machines. It is saved, so that they are known while they are out of reach too. */
export class Machines {
  readonly #all = new Map<string, Machine>();
  readonly #values: Values;
  readonly #valueName: string;
  #savedAt = Number.NEGATIVE_INFINITY;
  #isSaved = true;

  /** `scope` names what is saved: for Redis, it is the owner. */
  constructor(values: Values, scope: string, ownName: string) {
    this.#values = values;
    this.#valueName = `relay machines of ${scope}`;
    for (const saved of values.get<Saved[]>(this.#valueName, [])) if (saved.name !== ownName) this.#add(saved);
  }

  get(name: string): SourceMachine | undefined {
    return this.#all.get(name);
  }

  all(): SourceMachine[] {
    return [...this.#all.values()];
  }

  session(machine: string, name: string): SharedSession | undefined {
    return this.#all.get(machine)?.sessions.get(name);
  }

  rowsOf(name: string): Row[] {
    const machine = this.#all.get(name);
    if (!machine) return [];
    machine.rows ??= [...machine.sessions.values()].map(session => toRemoteRow(session, machine, Date.now()));
    return machine.rows;
  }

  countsOf(name: string): Counts {
    const machine = this.#all.get(name);
    if (!machine) return countRows([]);
    machine.counts ??= countRows(this.rowsOf(name));
    return machine.counts;
  }

  contactsOf(name: string): Contact[] {
    const machine = this.#all.get(name);
    return machine ? [...machine.sessions.values()].flatMap(session => toRemoteContact(session, machine) ?? []) : [];
  }

  /** Whether one of its sessions was the last to have this role or project. */
  hasHad(name: string, address: string): boolean {
    return !!this.#all.get(name)?.known.includes(address);
  }

  /** The machine whose latest connection has this id. */
  findByRun(run: string): string | undefined {
    return [...this.#all.values()].find(machine => run !== '' && machine.run === run)?.name;
  }

  /** For a transport that can tell at once. */
  setOffline(name: string): void {
    const machine = this.#all.get(name);
    if (!machine?.isOnline) return;
    machine.isOnline = false;
    machine.heardAt = Date.now();
    this.#touch(machine);
  }

  forget(name: string): void {
    if (this.#all.delete(name)) this.#isSaved = false;
  }

  hear(update: Update): UpdateEffect {
    const known = this.#all.get(update.machine);
    if (!known && this.#all.size >= mostMachines) throw new Error(`there are ${mostMachines} machines already`);
    const machine = known ?? this.#add({name: update.machine, shiftMs: 0, heardAt: 0, known: [], sessions: []});
    const isNewRun = machine.run !== update.run;
    const hasGap = !update.isWhole && (isNewRun || update.serial !== machine.serial + 1);
    const shiftMs = Date.now() - update.now;
    const hasShifted = Math.abs(shiftMs - machine.shiftMs) > jitterMs;
    const isChanged =
      !machine.isOnline || hasShifted || update.isWhole || update.changed.length + update.removed.length > 0;
    if (update.isWhole) machine.sessions.clear();
    for (const name of update.removed) machine.sessions.delete(name);
    for (const session of update.changed) {
      if (machine.sessions.size < wireLimits.sessions || machine.sessions.has(session.name))
        machine.sessions.set(session.name, session);
    }
    const addresses = update.changed.flatMap(({contact}) => [
      ...(contact?.roles.map(role => `s/${role}`) ?? []),
      ...(contact?.projects.map(project => `p/${project}`) ?? []),
    ]);
    for (const other of addresses.length > 0 ? this.#all.values() : [])
      other.known = other.known.filter(address => !addresses.includes(address));
    machine.known = [...new Set([...addresses, ...machine.known])].slice(0, mostKnown);
    if (hasShifted) machine.shiftMs = shiftMs;
    // A gap stays open until a whole update closes it.
    machine.serial = hasGap ? Number.NaN : update.serial;
    machine.run = update.run;
    machine.isOnline = true;
    machine.heardAt = Date.now();
    machine.silentAt = performance.now() + update.beatMs * missedBeats;
    if (isChanged) this.#touch(machine);
    if (!known) this.#savedAt = Number.NEGATIVE_INFINITY;
    return {isChanged, isNewRun, hasGap};
  }

  mark(mark: RemoteMark): void {
    const machine = this.#all.get(mark.machine);
    const session = machine?.sessions.get(mark.name);
    if (!machine || !session) return;
    machine.sessions.set(mark.name, withMark(session, mark));
    this.#touch(machine);
  }

  /** Notices machines that have gone silent, and snoozes that have ended. Returns true if a row changed. */
  age(): boolean {
    const now = Date.now();
    const aged = [...this.#all.values()].filter(machine => {
      const hasGoneSilent = machine.isOnline && performance.now() > machine.silentAt;
      if (hasGoneSilent) machine.isOnline = false;
      if (!machine.isOnline && now - machine.heardAt > patienceMs) return this.#all.delete(machine.name);
      return hasGoneSilent || machine.rows?.some(({item}) => (item?.snoozedUntil ?? now) < now);
    });
    for (const machine of aged) this.#touch(machine);
    return aged.length > 0;
  }

  save(isUrgent = false): void {
    if (this.#isSaved || (!isUrgent && performance.now() - this.#savedAt < saveEveryMs)) return;
    const saved = [...this.#all.values()].map(
      ({name, shiftMs, heardAt, known, sessions}): Saved => ({
        name,
        shiftMs,
        heardAt,
        known,
        sessions: [...sessions.values()],
      }),
    );
    this.#values.set(this.#valueName, saved);
    this.#savedAt = performance.now();
    this.#isSaved = true;
  }

  /** An item's id is made at random, so another machine that holds the same one is this one, before it was renamed. */
  forgetFormerName(newName: string): void {
    const machine = this.#all.get(newName);
    const holdsSameItem = ({name, item}: SharedSession): boolean => {
      const own = machine?.sessions.get(name)?.item;
      return !!item && own?.id === item.id && own.openedAt === item.openedAt;
    };
    for (const other of this.#all.values())
      if (other !== machine && [...other.sessions.values()].some(holdsSameItem)) this.#all.delete(other.name);
  }

  #add(saved: Saved): Machine {
    const sessions = new Map(saved.sessions.map(session => [session.name, session]));
    const machine = {...saved, sessions, isOnline: false, run: '', serial: 0, silentAt: 0, rows: null, counts: null};
    this.#all.set(saved.name, machine);
    return machine;
  }

  #touch(machine: Machine): void {
    machine.rows = null;
    machine.counts = null;
    this.#isSaved = false;
  }
}
