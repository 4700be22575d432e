import fs from 'node:fs';
import path from 'node:path';
import {messageOf, Problem} from '../basics/errors';
import type {ChangeCount, Diff, DiffScope} from '../core/changes';
import {isInTurn, type Session} from '../core/session';
import {findTop, readCheckout} from '../git/checkout';
import {removeFolder} from '../git/shadow';
import {isListed} from '../sessions/list/rows';
import type {Recorded} from '../sessions/record/recorder';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {listFolder, realFolder} from '../system/files';
import {limitTo} from '../system/limit';
import {attempt} from '../system/log';
import {paths, shorten} from '../system/paths';
import {compareWithCommit, countUncommitted} from './checkout';
import type {Comparison} from './compare';
import {ChangeCounter} from './counts';
import {TurnStore} from './turn-store';

/** A prompt that steers a running turn begins no new one, and nor does the report of work that the turn waits for. */
function continuesTurn({before, cause}: Recorded): boolean {
  if (!before || !isInTurn(before)) return false;
  return !before.turn.hasEnded || (cause !== '' && before.turn.heldEnd?.background === true);
}

function topOf(folder: string): string | null {
  return fs.existsSync(folder) ? findTop(realFolder(folder)) : null;
}

async function removeLeftScratch(): Promise<void> {
  for (const name of listFolder(paths.gitScratch)) await removeFolder(path.join(paths.gitScratch, name));
}

type ChangeParts = {
  sessionStore: SessionStore;
  afterCountChange: () => void;
  /** Runs after every count, with a stamp that changes whenever an uncommitted file does. */
  afterCount: (top: string, stamp: string) => void;
};

/** `folder` is where a session works, and `top` the top of that checkout. */
export type SessionCheckout = {top: string; folder: string};

/** What each session has changed in its checkout. */
export class ChangeService {
  readonly #sessionStore: SessionStore;
  readonly #turns: TurnStore;
  readonly #counts: ChangeCounter;
  readonly #limited = limitTo(4);
  /** Each session's checkout at the last refresh. */
  #tops = new Map<string, string>();

  constructor({sessionStore, afterCountChange, afterCount}: ChangeParts) {
    this.#sessionStore = sessionStore;
    this.#turns = new TurnStore(() => this.#listed().map(({key}) => key));
    this.#counts = new ChangeCounter(async top => {
      const {stamp, ...count} = await countUncommitted(top);
      afterCount(top, stamp);
      return count;
    }, afterCountChange);
    void attempt('tidying the folder of changes', () => Promise.all([removeLeftScratch(), this.#turns.load()]));
  }

  follow(changes: Change[]): void {
    for (const {before, after} of changes.filter(isSessionChange)) {
      if (before && !(after && isListed(after, Date.now()))) this.#turns.forget(before.key);
    }
  }

  take(recorded: Recorded): void {
    const {key, signal, event} = recorded;
    const session = this.#sessionStore.session(key ?? '');
    if (!session) return;
    this.#counts.stir(this.#tops.get(session.key) ?? '');
    if (signal.kind !== 'prompt' || (continuesTurn(recorded) && this.#turns.has(session.key))) return;
    const folder = realFolder(this.folderOf(session));
    const top = topOf(folder);
    if (top === null) this.#turns.forget(session.key);
    else this.#turns.begin(session.key, top, folder, event.ts + (event.tsSlackMs ?? 0));
  }

  /** The checkout of each listed session that is in one, by the session's key. */
  listCheckouts(): Map<string, SessionCheckout> {
    const byPlace = new Map<string, SessionCheckout | null>();
    const checkouts = new Map<string, SessionCheckout>();
    for (const session of this.#listed()) {
      const {cwd, repository, worktree} = session.place;
      const place = JSON.stringify([cwd, repository, worktree]);
      if (!byPlace.has(place)) {
        const folder = realFolder(this.folderOf(session));
        const top = topOf(folder);
        byPlace.set(place, top === null ? null : {top, folder});
      }
      const checkout = byPlace.get(place);
      if (checkout) checkouts.set(session.key, checkout);
    }
    return checkouts;
  }

  async refresh(): Promise<void> {
    this.#tops = new Map([...this.listCheckouts()].map(([key, {top}]) => [key, top]));
    await this.#counts.refresh(new Set(this.#tops.values()));
  }

  countOf({key}: Session): ChangeCount | null {
    return this.#counts.of(this.#tops.get(key) ?? '');
  }

  async diff(key: string, scope: DiffScope): Promise<Diff> {
    const diff: Diff = {scope, against: '', folder: '', files: [], problem: ''};
    try {
      const top = this.requireCheckout(key).top;
      diff.folder = top;
      const {files, problems, against, folder} = await this.#limited(() => this.#compare(key, top, scope));
      const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, file]) => file);
      return {scope, against, folder, files: sorted, problem: problems.join(' ')};
    } catch (error) {
      return {...diff, problem: messageOf(error)};
    }
  }

  async #compare(key: string, top: string, scope: DiffScope): Promise<Comparison & Pick<Diff, 'against' | 'folder'>> {
    if (scope !== 'turn') return {...(await compareWithCommit(top, scope)), folder: top};
    const {files, problems, top: folder} = await this.#turns.compare(key);
    if (folder !== top) problems.push(`The agent has since moved to ${shorten(top)}, which the other scopes show.`);
    return {files, problems, against: 'the start of the latest turn', folder};
  }

  #listed(): Session[] {
    const now = Date.now();
    return this.#sessionStore.sessions().filter(session => isListed(session, now));
  }

  /** A session keeps the folder that it started in, but its row follows it into another checkout, and so does this. */
  folderOf({key, place, turn}: Session): string {
    const isInShownCheckout = (folder: string): boolean => {
      const {repository, worktree} = readCheckout(folder);
      return repository === place.repository && worktree === place.worktree;
    };
    if (place.repository === null || isInShownCheckout(place.cwd)) return place.cwd;
    const latest = this.#sessionStore.tables.events.find(turn.lastEventId)?.cwd ?? '';
    return [latest, this.#tops.get(key) ?? ''].find(isInShownCheckout) ?? place.cwd;
  }

  requireCheckout(key: string): SessionCheckout {
    const session = this.#sessionStore.session(key);
    if (!session) throw new Problem('Changes are shown only for a connected agent on this machine.');
    const folder = this.folderOf(session);
    if (folder === '') throw new Problem('The agent has not said which folder it works in.');
    if (!fs.existsSync(folder)) throw new Problem(`The folder ${shorten(folder)} no longer exists.`);
    const top = topOf(folder);
    if (top === null) throw new Problem(`${shorten(folder)} is not in a git repository.`);
    return {top, folder: realFolder(folder)};
  }
}
