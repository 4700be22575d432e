import {Problem} from '../../basics/errors';
import type {SessionCheckout} from '../../changes/service';
import type {Collision} from '../../core/landing';
import {titleOfSession} from '../../core/rows';
import {isInTurn, type Session} from '../../core/session';
import {findGitFolders, findMainFolder} from '../../git/checkout';
import {explainDaemonsGit} from '../../git/merge-tree';
import {removeFolder} from '../../git/shadow';
import {type Change, isSessionChange, type SessionStore} from '../../sessions/record/session-store';
import {type Alarm, createAlarm, settleWithin} from '../../system/coalesce';
import {realFolder, unlessMissing} from '../../system/files';
import {attempt} from '../../system/log';
import {paths, shorten} from '../../system/paths';
import type {Survey} from './survey';
import {RepositoryWatcher} from './watcher';

/** `repository` is the main checkout, and `common` git's folder for all of its checkouts. */
export type Located = SessionCheckout & {repository: string; common: string};

type BranchParts = {
  sessionStore: SessionStore;
  findCheckout: (session: Session) => SessionCheckout | null;
  listCheckouts: () => Map<string, SessionCheckout>;
  /** Whether the checkout's files must be followed for the sake of its check. */
  isChecked: (top: string) => boolean;
  afterChange: () => void;
};

const longestWaitMs = 300;
/** An agent's last file is written before its turn ends, but several agents may end together. */
const afterTurnMs = 200;

/** One commit may hold a whole turn. */
function hasEndedTurn(before: Session | undefined, after: Session): boolean {
  const wasInTurn = (!!before && isInTurn(before)) || after.turn.promptAt !== (before?.turn.promptAt ?? 0);
  return wasInTurn && !isInTurn(after);
}

function hasMoved(before: Session, after: Session): boolean {
  const isBack = before.turn.state === 'gone' && after.turn.state !== 'gone';
  return isBack || (['cwd', 'repository', 'worktree'] as const).some(part => before.place[part] !== after.place[part]);
}

function locate(checkout: SessionCheckout): Located | undefined {
  const {top} = checkout;
  return unlessMissing(() => ({
    ...checkout,
    repository: findMainFolder(top),
    common: realFolder(findGitFolders(top).common),
  }));
}

/** How each session's branch stands, and whose work it collides with. git runs only after a change. */
export class BranchService {
  readonly #parts: BranchParts;
  readonly #watchers = new Map<string, RepositoryWatcher>();
  /** By the session's key. */
  #checkouts = new Map<string, Located>();
  /** The keys of the sessions in each checkout, by its top. */
  #keys = new Map<string, string[]>();
  /** Since the checkouts were last listed. */
  #hasAnyMoved = true;
  /** The keys of the sessions whose turns have just ended. */
  readonly #ended = new Set<string>();
  readonly #afterTurns: Alarm = createAlarm(() => attempt('comparing branches', () => this.#followEnded()));
  /** An earlier daemon may have left snapshots. */
  readonly #tidied = attempt('tidying the snapshots of work', () => removeFolder(paths.workSnapshots));
  #gitProblem: Promise<string> | undefined;
  /** Says that git is too old to find conflicts, once that is known. */
  problem = '';

  constructor(parts: BranchParts) {
    this.#parts = parts;
  }

  follow(changes: Change[]): void {
    for (const {before, after} of changes.filter(isSessionChange)) {
      this.#hasAnyMoved ||= !before || !after || hasMoved(before, after);
      const isRemoved = !!before && this.#checkouts.has(before.key) && (!after || after.turn.isReplaced);
      if (before && isRemoved) this.#ended.add(before.key);
      else if (after && hasEndedTurn(before, after)) this.#ended.add(after.key);
    }
    if (this.#ended.size > 0) this.#afterTurns.within(afterTurnMs);
  }

  /** For someone who looks at the rows. A slow survey ends in the background. */
  async refresh(): Promise<void> {
    this.#arrange();
    await settleWithin(longestWaitMs, Promise.all([...this.#watchers.values()].map(watcher => this.#update(watcher))));
  }

  /** Has the next refresh read the files of each checkout that has a result, since no event reports a user's edit. */
  doubtChecked(): void {
    for (const {top, common} of this.#checkouts.values())
      if (this.#parts.isChecked(top)) this.#watchers.get(common)?.stir(top);
  }

  noteStamp(top: string, stamp: string): void {
    const watcher = this.#watcherOf(top);
    if (watcher?.noteStamp(top, stamp)) void this.#update(watcher);
  }

  /** Reads the checkout afresh. */
  async survey(top: string): Promise<Survey> {
    this.#arrange();
    const watcher = this.#watcherOf(top);
    watcher?.stir(top);
    if (watcher) await this.#update(watcher);
    const survey = watcher?.surveyOf(top);
    if (!survey) throw new Problem(`git cannot read ${shorten(top)}.`, `See ${shorten(paths.log)}.`);
    return survey;
  }

  checkoutOf(key: string): Located | undefined {
    return this.#checkouts.get(key);
  }

  surveyOf({top, common}: Located): Survey | null {
    return this.#watchers.get(common)?.surveyOf(top) ?? null;
  }

  collisionsOf({top, common}: Located): Collision[] | null {
    const found = this.#watchers.get(common)?.collisionsOf(top);
    if (!found) return null;
    return [...found].flatMap(([other, files]) => {
      const sessions = (this.#keys.get(other) ?? []).flatMap(key => this.#parts.sessionStore.session(key) ?? []);
      const live = sessions.filter(({turn}) => turn.state !== 'gone');
      const named = live.length > 0 ? live : sessions.slice(-1);
      return named[0] ? {title: titleOfSession(named[0]), names: named.map(({identity}) => identity.name), files} : [];
    });
  }

  #watcherOf(top: string): RepositoryWatcher | undefined {
    return this.#watchers.get(this.#checkouts.get(this.#keys.get(top)?.[0] ?? '')?.common ?? '');
  }

  async #update(watcher: RepositoryWatcher): Promise<void> {
    await this.#tidied;
    await watcher.update();
  }

  async #canMerge(): Promise<boolean> {
    this.#gitProblem ??= explainDaemonsGit().catch(() => '');
    this.problem = await this.#gitProblem;
    return this.problem === '';
  }

  /** Gives each repository that has a session a watcher. It starts no process. */
  #arrange(): void {
    const {listCheckouts, isChecked, afterChange} = this.#parts;
    this.#hasAnyMoved = false;
    const checkouts = new Map<string, Located>();
    const byTop = new Map<string, Located | undefined>();
    for (const [key, checkout] of listCheckouts()) {
      if (!byTop.has(checkout.top)) byTop.set(checkout.top, locate(checkout));
      const located = byTop.get(checkout.top);
      if (located) checkouts.set(key, located);
    }
    this.#checkouts = checkouts;
    this.#keys = new Map();
    for (const [key, {top}] of checkouts) this.#keys.set(top, [...(this.#keys.get(top) ?? []), key]);
    const all = [...new Set(checkouts.values())];
    for (const {common} of all)
      if (!this.#watchers.has(common))
        this.#watchers.set(common, new RepositoryWatcher({canMerge: () => this.#canMerge(), afterChange}));
    for (const [common, watcher] of this.#watchers) {
      const own = all.filter(each => each.common === common);
      watcher.watch(own.map(({top, folder}) => ({top, folder, needsSnapshot: isChecked(top)})));
      if (own.length > 0) continue;
      this.#watchers.delete(common);
      void this.#update(watcher);
    }
  }

  /** With nobody looking, only a collision or a check is worth git's time, since those are wanted in the first frame. */
  async #followEnded(): Promise<void> {
    const keys = [...this.#ended];
    const earlier = keys.map(key => this.#checkouts.get(key));
    this.#ended.clear();
    if (this.#hasAnyMoved || keys.some(key => this.#needsArranging(key))) this.#arrange();
    const due = new Set<RepositoryWatcher>();
    for (const [index, key] of keys.entries()) {
      const checkout = this.#checkouts.get(key) ?? earlier[index];
      const watcher = this.#watchers.get(checkout?.common ?? '');
      if (!checkout || !watcher) continue;
      watcher.stir(checkout.top);
      if (this.#isWanted(checkout)) due.add(watcher);
    }
    await Promise.all([...due].map(watcher => this.#update(watcher)));
  }

  #isWanted(checkout: Located): boolean {
    const isOther = ({top, common}: Located): boolean => common === checkout.common && top !== checkout.top;
    return [...this.#checkouts.values()].some(isOther) || this.#parts.isChecked(checkout.top);
  }

  /** Arranging looks at every session's checkout, and a turn that ends alone in its repository needs none of that. */
  #needsArranging(key: string): boolean {
    const {sessionStore, findCheckout} = this.#parts;
    const [session, known] = [sessionStore.session(key), this.#checkouts.get(key)];
    if (!session || session.turn.isReplaced) return true;
    return findCheckout(session)?.top !== known?.top || (!!known && this.#isWanted(known));
  }
}
