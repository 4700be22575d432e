// The diff and the patch of each scope.
import {messageOf} from '../basics/errors';
import {excerpt} from '../basics/text';
import {compareWithCommit, writePatchSinceCommit} from '../changes/checkout';
import type {Comparison, Patch} from '../changes/compare';
import type {ChangeService} from '../changes/service';
import {showWholeFile} from '../changes/whole-file';
import type {Diff, DiffScope} from '../core/changes';
import type {Session} from '../core/session';
import {showName} from '../git/names';
import {limitTo} from '../system/limit';
import {shorten} from '../system/paths';
import type {FileChange} from './changes';
import {showChanges, withHistory, writePatch} from './difference';
import type {Turn} from './keeper';
import {hasWritten} from './origin';
import type {TurnService} from './service';
import {type Place, withUnviewed} from './viewed';

/**
 * For the scope `turn`: its number or, with 0, the one whose prompt came nearest to `at`, or else the latest. With
 * `path`, the diff has only that file, whole, and only that file's problems.
 */
export type DiffOrder = {scope: DiffScope; turn: number; at: number; path: string};

type Compared = Pick<Comparison, 'files' | 'problems'> & Pick<Diff, 'against' | 'folder' | 'turn'>;

/** An agent's own log and its hook do not note a prompt at quite the same time. */
const promptSlackMs = 30_000;

function show(top: string, changes: FileChange[], shadowFolders: string[], path: string): Promise<Comparison> {
  return withHistory(
    top,
    async shadow => {
      const all = await showChanges(shadow, changes);
      return path === '' ? all : showWholeFile(shadow, all, path);
    },
    shadowFolders,
  );
}

export class DiffService {
  readonly #changes: ChangeService;
  readonly #turns: TurnService;
  readonly #limited = limitTo(4);

  constructor(changes: ChangeService, turns: TurnService) {
    this.#changes = changes;
    this.#turns = turns;
  }

  /** It never throws: `problem` says what went wrong. */
  async diff(key: string, order: DiffOrder): Promise<Diff> {
    const diff: Diff = {scope: order.scope, against: '', folder: '', files: [], problem: ''};
    try {
      diff.folder = this.#changes.requireCheckout(key).top;
      const session = this.#changes.requireSession(key);
      const {files, problems, ...known} = await this.#limited(() => this.#compare(session, diff.folder, order));
      const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, file]) => file);
      const {against, folder, turn} = known;
      return {...diff, against, folder, ...(turn && {turn}), files: sorted, problem: problems.join(' ')};
    } catch (error) {
      return {...diff, problem: messageOf(error)};
    }
  }

  async patch(
    session: Session,
    {scope, turn}: Pick<DiffOrder, 'scope' | 'turn'>,
  ): Promise<Patch & {problems: string[]}> {
    const {top} = this.#changes.requireCheckout(session.key);
    if (scope === 'unreviewed')
      return withUnviewed(await this.placeOf(session), async ({changes, gaps, shadowFolder}) => ({
        ...(await withHistory(top, shadow => writePatch(shadow, changes), [shadowFolder])),
        problems: gaps,
      }));
    if (scope !== 'turn') return {...(await writePatchSinceCommit(top, scope)), problems: []};
    return this.#turns.withTurn(session, turn, async ({facts, shadowFolders}) => ({
      ...(await withHistory(facts.top, shadow => writePatch(shadow, facts.changes), shadowFolders)),
      problems: [facts.problem, ...facts.gaps].filter(Boolean),
    }));
  }

  async placeOf(session: Session): Promise<Place> {
    return {...this.#changes.requireCheckout(session.key), firstCommit: await this.#turns.findFirstCommit(session)};
  }

  /** Says which prompt led to one of a file's changed lines. */
  async explain(session: Session, path: string, lines: string[]): Promise<string> {
    const {running} = await this.#turns.listNumbers(session);
    const judge = async (turn: Turn): Promise<string> =>
      (await hasWritten(turn, path, lines))
        ? `Turn ${turn.facts.number}: ${excerpt(this.#turns.summarize(turn.facts).prompt, 200)}`
        : '';
    const inRunning = running && (await this.#turns.withTurn(session, running, judge));
    if (inRunning) return inRunning;
    for (const facts of (await this.#turns.listEnded(session)).reverse()) {
      const found = await judge({facts, shadowFolders: []});
      if (found) return found;
    }
    return 'No turn of this agent that is kept made that change.';
  }

  async #compare(session: Session, top: string, order: DiffOrder): Promise<Compared> {
    const {scope, path} = order;
    if (scope === 'turn') return this.#compareTurn(session, top, order);
    if (scope !== 'unreviewed') return {...(await compareWithCommit(top, scope, {path})), folder: top};
    return withUnviewed(await this.placeOf(session), async ({changes, marks, gaps, shadowFolder}) => {
      const {files, problems} = await show(top, changes, [shadowFolder], path);
      const seen = new Map([...marks].map(([name, mark]) => [showName(name), mark.seen]));
      for (const file of files.values()) file.version = seen.get(file.path) ?? '';
      return {
        files,
        problems: path === '' ? [...problems, ...gaps] : problems,
        against: 'what you have viewed',
        folder: top,
      };
    });
  }

  async #findNumber(session: Session, {turn, at}: DiffOrder): Promise<number> {
    if (turn > 0 || at === 0) return turn;
    const distanceOf = ({promptAt}: {promptAt: number}): number => Math.abs(promptAt - at);
    const [nearest] = (await this.#turns.list(session)).sort((a, b) => distanceOf(a) - distanceOf(b));
    const isDuring = nearest && at >= nearest.promptAt && at <= (nearest.endAt ?? at);
    if (nearest && (isDuring || distanceOf(nearest) < promptSlackMs)) return nearest.number;
    throw new Error('The changes of that turn are not kept.');
  }

  async #compareTurn(session: Session, top: string, order: DiffOrder): Promise<Compared> {
    const {numbers} = await this.#turns.listNumbers(session);
    return this.#turns.withTurn(session, await this.#findNumber(session, order), async ({facts, shadowFolders}) => {
      const {number, changes, problem, gaps, isShared} = facts;
      const {files, problems} = await show(facts.top, changes, shadowFolders, order.path);
      const {prompt, reply} = this.#turns.summarize(facts);
      const notes = [
        problem,
        isShared && files.size > 0 ? 'Another agent worked in the checkout at the same time.' : '',
        facts.top === top ? '' : `The agent has since moved to ${shorten(top)}, which the other scopes show.`,
      ];
      return {
        files,
        problems: order.path === '' ? [...problems, ...gaps, ...notes].filter(Boolean) : problems,
        against: `the start of turn ${number}`,
        folder: facts.top,
        turn: {
          number,
          first: numbers[0] ?? number,
          last: numbers.at(-1) ?? number,
          prompt: excerpt(prompt),
          reply: excerpt(reply),
        },
      };
    });
  }
}
