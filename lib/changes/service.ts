import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import type {ChangeCount} from '../core/changes';
import type {Session} from '../core/session';
import {findTop, readCheckout} from '../git/checkout';
import {removeFolder} from '../git/shadow';
import {isListed} from '../sessions/list/rows';
import type {SessionStore} from '../sessions/record/session-store';
import {listFolder, realFolder} from '../system/files';
import {attempt} from '../system/log';
import {paths, shorten} from '../system/paths';
import {countUncommitted} from './checkout';
import {ChangeCounter} from './counts';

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
  readonly #counts: ChangeCounter;
  /** Each session's checkout at the last refresh. */
  #tops = new Map<string, string>();

  constructor({sessionStore, afterCountChange, afterCount}: ChangeParts) {
    this.#sessionStore = sessionStore;
    this.#counts = new ChangeCounter(async top => {
      const {stamp, ...count} = await countUncommitted(top);
      afterCount(top, stamp);
      return count;
    }, afterCountChange);
    void attempt('tidying the folder of changes', removeLeftScratch);
  }

  /** The session's files may have changed. */
  stir(key: string): void {
    this.#counts.stir(this.#tops.get(key) ?? '');
  }

  findCheckout(session: Session): SessionCheckout | null {
    const folder = realFolder(this.folderOf(session));
    const top = topOf(folder);
    return top === null ? null : {top, folder};
  }

  /** The checkout of each listed session that is in one, by the session's key. */
  listCheckouts(): Map<string, SessionCheckout> {
    const byPlace = new Map<string, SessionCheckout | null>();
    const checkouts = new Map<string, SessionCheckout>();
    for (const session of this.#listed()) {
      const {cwd, repository, worktree} = session.place;
      const place = JSON.stringify([cwd, repository, worktree]);
      if (!byPlace.has(place)) byPlace.set(place, this.findCheckout(session));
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

  requireSession(key: string): Session {
    const session = this.#sessionStore.session(key);
    if (!session) throw new Problem('Changes are shown only for a connected agent on this machine.');
    return session;
  }

  requireCheckout(key: string): SessionCheckout {
    const folder = this.folderOf(this.requireSession(key));
    if (folder === '') throw new Problem('The agent has not said which folder it works in.');
    if (!fs.existsSync(folder)) throw new Problem(`The folder ${shorten(folder)} no longer exists.`);
    const top = topOf(folder);
    if (top === null) throw new Problem(`${shorten(folder)} is not in a git repository.`);
    return {top, folder: realFolder(folder)};
  }
}
