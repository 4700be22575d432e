import os from 'node:os';
import {explain} from '../../basics/errors';
import {formatTime} from '../../basics/time';
import {isOpen, type Landing, listSetbacks} from '../../core/landing';
import type {Session} from '../../core/session';
import {readCheckout} from '../../git/checkout';
import {readRepository} from '../../git/repository';
import type {Brief} from '../../protocol/data/landing';
import type {Recorded, Recorder} from '../../sessions/record/recorder';
import {type Change, isSessionChange, type SessionStore} from '../../sessions/record/session-store';
import {type Alarm, coalesce, createAlarm} from '../../system/coalesce';
import {attempt} from '../../system/log';
import {chooseRemote, parseRemote} from '../remotes';
import {readFeedback} from './feedback';
import {findRepositoryUrl, type Gh, openGh, parseRepositoryUrl} from './gh';
import {closeNote, nameSetbacks, openNote, settleNote} from './notes';
import {type Asked, findNextAsk, findPause} from './pace';
import {type BranchQuery, type FoundPullRequest, findPullRequests} from './pull-requests';

/** `repository` is the main checkout's folder. */
type Checkout = {top: string; repository: string};

/** `noted` names the setbacks that have had their note. `pushed` is the checkout's last commit that the pull request was seen with. */
type Known = FoundPullRequest & {repository: string; branch: string; pushed: string; noted: string[]};

type PullRequestParts = {
  sessionStore: SessionStore;
  recorder: Recorder;
  /** The listed sessions that are in a checkout. */
  listSessions: () => (Checkout & {session: Session})[];
  /** Whether a tmux client is attached, or another machine is linked. */
  isAttended: () => boolean;
  refreshClients: () => Promise<void>;
  readEnvironment: (folder: string) => Promise<NodeJS.ProcessEnv>;
  afterChange: () => void;
};

const followedName = 'followed repositories';
const knownName = 'pull requests';
const lookLastsMs = 10_000;
const pushCommand = /\bgit\b[^\n"]{0,200}\bpush\b|\bgh pr (create|merge|ready|close|reopen)\b/;

/** Follows the pull requests of the repositories for which the user has agreed to that. */
export class PullRequestService {
  readonly #parts: PullRequestParts;
  /** The address on GitHub, by the main checkout. It is the one that the user agreed to, whatever the remotes say later. */
  readonly #followed: Map<string, string>;
  /** By the checkout's top. */
  readonly #known: Map<string, Known>;
  readonly #asked = new Map<string, Asked & {problem: string}>();
  readonly #variables = new Map<string, Record<string, string>>();
  /** By host. */
  readonly #pausedUntil = new Map<string, number>();
  readonly #alarm: Alarm = createAlarm(coalesce(() => attempt('asking GitHub', () => this.#askDue())));
  #environment: Promise<NodeJS.ProcessEnv> | undefined;
  #lookedAt = 0;

  constructor(parts: PullRequestParts) {
    const {values} = parts.sessionStore.tables;
    this.#parts = parts;
    this.#followed = new Map(values.get<[string, string][]>(followedName, []));
    this.#known = new Map(values.get<[string, Known][]>(knownName, []));
  }

  isFollowed(repository: string): boolean {
    return this.#followed.has(repository);
  }

  /** A pull request that is over says nothing of commits that came after it. */
  describe(
    {top, repository}: Checkout,
    branch: string | null,
    head: string | undefined,
  ): Pick<Landing, 'pullRequest' | 'problem'> {
    const known = this.#known.get(top);
    const problem = this.#asked.get(repository)?.problem ?? '';
    if (known?.branch !== branch) return {pullRequest: null, problem};
    if (head && !isOpen(known) && head !== known.head && head !== known.pushed) return {pullRequest: null, problem};
    const {number, url, state, checks, review} = known;
    return {pullRequest: {number, url, state, checks, review}, problem};
  }

  /** Returns the repository's address. `variables` are kept in memory, for a login that only the user's shell has. */
  async startFollowing({top, repository}: Checkout, given: string, variables: Record<string, string>): Promise<string> {
    this.#environment = undefined;
    if (Object.keys(variables).length > 0) this.#variables.set(repository, variables);
    const url = given || (await findRepositoryUrl(await this.#openGh(repository), top));
    parseRepositoryUrl(url);
    this.#followed.set(repository, url);
    this.#parts.sessionStore.tables.values.set(followedName, [...this.#followed]);
    this.#asked.set(repository, {askedAt: 0, failures: 0, pushedAt: Date.now(), problem: ''});
    if (this.#pauseOf(repository) <= Date.now()) await this.#ask(repository);
    this.schedule();
    return url;
  }

  stopFollowing({repository}: Checkout): void {
    for (const each of [this.#followed, this.#asked, this.#variables]) each.delete(repository);
    this.#parts.sessionStore.tables.values.set(followedName, [...this.#followed]);
    this.#forget(known => known.repository === repository);
  }

  async readBriefs({top, repository}: Checkout): Promise<Brief[]> {
    const known = this.#known.get(top) ?? null;
    const [url, setbacks] = [this.#followed.get(repository), listSetbacks(known)];
    if (!known || !url || setbacks.length === 0) return [];
    return readFeedback(await this.#openGh(repository), parseRepositoryUrl(url), known.number, setbacks);
  }

  /** The agent has been told, so the user is no longer needed. */
  noteTold(top: string): void {
    const known = this.#known.get(top);
    if (known) closeNote(this.#parts.sessionStore, known);
  }

  noteLook(): void {
    this.#lookedAt = Date.now();
    this.schedule();
  }

  take({signal, event}: Recorded): void {
    if (this.#followed.size === 0 || signal.kind !== 'tool-end' || !pushCommand.test(event.payload)) return;
    const {mainFolder} = readCheckout(event.cwd);
    for (const [repository, asked] of this.#asked)
      if (repository === mainFolder || `${event.cwd}/`.startsWith(`${repository}/`)) asked.pushedAt = Date.now();
    this.schedule();
  }

  /** The pull request of a finished agent is no longer followed, and loses its note. */
  follow(changes: Change[]): void {
    const hasLeft = ({after}: Change<Session>): boolean => !after || after.turn.isReplaced;
    if (this.#known.size > 0 && changes.filter(isSessionChange).some(hasLeft)) this.#alarm.within(1000);
  }

  schedule(): void {
    if (this.#followed.size === 0 || !this.#isWanted()) return;
    for (const repository of this.#followed.keys()) this.#alarm.within(this.#dueAt(repository) - Date.now());
  }

  close(): void {
    this.#alarm.close();
  }

  #isWatched(): boolean {
    return Date.now() - this.#lookedAt < lookLastsMs;
  }

  #isWanted(): boolean {
    return this.#parts.isAttended() || this.#isWatched();
  }

  #pauseOf(repository: string): number {
    return this.#pausedUntil.get(parseRepositoryUrl(this.#followed.get(repository) ?? '').host) ?? 0;
  }

  #dueAt(repository: string): number {
    const asked = this.#asked.get(repository) ?? {askedAt: 0, failures: 0, pushedAt: 0};
    const known = [...this.#known.values()].filter(each => each.repository === repository);
    return Math.max(findNextAsk(asked, known, this.#isWatched()), this.#pauseOf(repository));
  }

  /** The user's shell starts in the home folder, where no prompt runs git in a repository that an agent can write. */
  async #openGh(repository: string): Promise<Gh> {
    this.#environment ??= this.#parts.readEnvironment(os.homedir());
    return openGh({...(await this.#environment), ...this.#variables.get(repository)});
  }

  async #askDue(): Promise<void> {
    const tops = new Set(this.#parts.listSessions().map(({top}) => top));
    this.#forget((_, top) => !tops.has(top));
    const isDue = (repository: string): boolean =>
      this.#followed.has(repository) && this.#dueAt(repository) <= Date.now();
    const due = [...this.#followed.keys()].filter(isDue);
    if (due.length > 0) await this.#parts.refreshClients();
    for (const repository of due) if (isDue(repository) && this.#isWanted()) await this.#ask(repository);
    this.schedule();
  }

  async #listBranches(repository: string): Promise<(BranchQuery & {top: string; session: Session})[]> {
    const own = this.#parts.listSessions().filter(each => each.repository === repository);
    const branches = [];
    for (const {top, session} of new Map(own.map(each => [each.top, each])).values()) {
      const {branch} = readCheckout(top);
      const found = await readRepository(top).catch(() => null);
      if (!branch || !found) continue;
      const {config, head} = found;
      const {owner} = parseRemote(config.get(`remote.${chooseRemote(config, branch, '')}.url`) ?? '');
      const known = this.#known.get(top);
      branches.push({top, session, branch, owner, head, known: known?.branch === branch ? known.number : undefined});
    }
    return branches;
  }

  async #ask(repository: string): Promise<void> {
    const asked = this.#asked.get(repository) ?? {askedAt: 0, failures: 0, pushedAt: 0, problem: ''};
    this.#asked.set(repository, Object.assign(asked, {askedAt: Date.now()}));
    try {
      const onGitHub = parseRepositoryUrl(this.#followed.get(repository) ?? '');
      const branches = await this.#listBranches(repository);
      if (branches.length === 0) return;
      const {found, rateLimit} = await findPullRequests(await this.#openGh(repository), onGitHub, branches);
      if (!this.#followed.has(repository)) return;
      const pausedUntil = findPause(rateLimit);
      this.#pausedUntil.set(onGitHub.host, pausedUntil);
      const pause = `GitHub is not asked again until ${formatTime(pausedUntil)}, to spare your rate limit.`;
      Object.assign(asked, {failures: 0, problem: pausedUntil > 0 ? pause : ''});
      for (const [index, {top, branch, head, session}] of branches.entries()) {
        const each = found[index];
        const pushed = each?.head === head ? head : (this.#known.get(top)?.pushed ?? '');
        this.#learn(top, session, each ? {...each, repository, branch, pushed, noted: []} : null);
      }
    } catch (error) {
      // The user may log in, or install gh, before the next attempt.
      this.#environment = undefined;
      Object.assign(asked, {
        failures: asked.failures + 1,
        problem: `Pull requests may be out of date. ${explain(error)}`,
      });
    }
    this.#parts.afterChange();
  }

  /** A note and the record that it was made are committed together, so a restart neither loses nor repeats it. */
  #learn(top: string, {place}: Session, found: Known | null): void {
    const {sessionStore, recorder} = this.#parts;
    const earlier = this.#known.get(top);
    if (earlier && earlier.number !== found?.number) this.#forget(each => each === earlier);
    if (!found) return;
    const latest = {...found, noted: nameSetbacks(found)};
    if (JSON.stringify(latest) === JSON.stringify(earlier)) return;
    const isNews = latest.noted.some(name => !this.#known.get(top)?.noted.includes(name));
    sessionStore.transaction(() => {
      if (isNews) openNote(recorder, latest, place);
      else settleNote(sessionStore, latest);
      sessionStore.tables.values.set(knownName, [...new Map(this.#known).set(top, latest)]);
    });
    this.#known.set(top, latest);
  }

  #forget(isOver: (known: Known, top: string) => boolean): void {
    const {sessionStore, afterChange} = this.#parts;
    const over = [...this.#known].filter(([top, known]) => isOver(known, top));
    if (over.length === 0) return;
    for (const [top, known] of over) {
      this.#known.delete(top);
      closeNote(sessionStore, known);
    }
    sessionStore.tables.values.set(knownName, [...this.#known]);
    afterChange();
  }
}
