import {findDescriptionProblems} from '../../agents';
import {parseOwnCommands, parseOwnKeys} from '../../config/inbox-keys';
import type {LiveSettings} from '../../config/live-config';
import {findTheme} from '../../config/themes';
import {type Entry, isSession, statusOf} from '../../core/entries';
import {type Counts, countRows} from '../../core/items';
import {compareUrgency, type Extras, type Row, toChoice} from '../../core/rows';
import type {Session} from '../../core/session';
import type {HostOffers, Snapshot} from '../../protocol/data/snapshot';
import {readBuildFailure} from '../../system/build';
import type {Badge} from '../../tmux/status';
import {findUnconnected} from '../identity/unconnected';
import type {Locator} from '../observe/locator';
import type {SessionStore} from '../record/session-store';
import {listHelpers} from './helpers';
import {offerLaunches} from './launch-offers';
import {isListed, toRow} from './rows';

type OverviewParts = {
  sessionStore: SessionStore;
  locator: Locator;
  settings: LiveSettings;
  /** What other parts know of a session. */
  extras: (session: Session) => Partial<Extras>;
  startOffers: () => Pick<Snapshot, 'installed' | 'folders'>;
  otherMachines: {
    rows: () => Row[];
    addCounts: (local: Counts) => Counts;
    problem: () => string;
    startOffers: () => HostOffers[];
  };
  /** Problems that only the inbox shows. */
  inboxProblems: () => string[];
  /** Why events cannot be stored; empty if they can. */
  storageFault: () => string;
};

/** What is read once for many rows. `led` are the sessions that work for another. */
type RowContext = {machine: string; pendingMail: {box: string}[]; led: Session[]};

/** What the user is shown of all machines together: the rows, the counts, the badge and any problems. */
export class Overview {
  readonly #parts: OverviewParts;
  /** A row is made again only if its entry has been replaced, or what other parts add to it differs. */
  readonly #rows = new WeakMap<Entry, {stamp: string; row: Row}>();
  #revision = 0;

  constructor(parts: OverviewParts) {
    this.#parts = parts;
  }

  noteCommit(): void {
    this.#revision++;
  }

  /** Every stored entry, and a placeholder for each agent that has fired no hook. */
  localEntries(): Entry[] {
    const {sessionStore, locator} = this.#parts;
    const unstored = findUnconnected(sessionStore, locator, Date.now()).filter(({key}) => !sessionStore.entry(key));
    return [...sessionStore.entries(), ...unstored];
  }

  /** The most urgent first. */
  rows(): Row[] {
    const now = Date.now();
    const local = this.rowsOf(this.localEntries().filter(entry => isListed(entry, now)));
    return [...local, ...this.#parts.otherMachines.rows()].sort(compareUrgency);
  }

  rowsOf(entries: Entry[]): Row[] {
    const context = this.#readContext();
    return entries.map(entry => this.rowOf(entry, context));
  }

  rowOf(entry: Entry, {machine, pendingMail, led} = this.#readContext()): Row {
    const {locator, extras} = this.#parts;
    const pane = locator.paneOf(entry);
    const unreadMail = pendingMail.filter(({box}) => box === entry.key).length;
    const added = isSession(entry) && {...extras(entry), helpers: listHelpers(entry, led)};
    const stamp = JSON.stringify([pane && toChoice(pane), machine, unreadMail, Object.values(added)]);
    const known = this.#rows.get(entry);
    if (known?.stamp === stamp) return known.row;
    const row = Object.assign(toRow(entry, locator), {machine, unreadMail}, added);
    this.#rows.set(entry, {stamp, row});
    return row;
  }

  #readContext(): RowContext {
    const {sessionStore, settings} = this.#parts;
    const led = sessionStore.live().filter(({identity}) => identity.lead);
    return {machine: settings.machine, pendingMail: sessionStore.tables.mail.pending(), led};
  }

  counts(): Counts {
    return this.#parts.otherMachines.addCounts(countRows(this.#parts.sessionStore.entries().map(statusOf)));
  }

  problems(): string[] {
    const fault = this.#parts.storageFault();
    return [
      fault && `Events cannot be stored (${fault}); they wait in the spool.`,
      ...this.#parts.settings.problems,
      ...findDescriptionProblems(),
      this.#parts.otherMachines.problem(),
      readBuildFailure(),
    ].filter(Boolean);
  }

  snapshot(): Snapshot {
    const rows = this.rows();
    // Invalid keys were reported when the config was read.
    const {inbox} = this.#parts.settings.config;
    const keys = parseOwnKeys(inbox.keys, () => {});
    const offers = this.#parts.startOffers();
    return {
      rows,
      counts: countRows(rows),
      problems: [...this.problems(), ...this.#parts.inboxProblems()],
      revision: this.#revision,
      keys,
      commands: parseOwnCommands(inbox.commands, keys, () => {}),
      theme: findTheme(inbox.theme) ?? 'terminal',
      ...offers,
      launchOffers: offerLaunches(offers.installed, this.#parts.sessionStore.sessions()),
      hosts: this.#parts.otherMachines.startOffers(),
    };
  }

  badge(): Badge {
    const warning =
      (this.#parts.storageFault() && '(cannot store)') ||
      (this.#parts.settings.problems.length > 0 && '(config error)') ||
      (readBuildFailure() && '(update failed)');
    return {...this.counts(), warning};
  }
}
