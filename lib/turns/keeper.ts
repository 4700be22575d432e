// Takes a snapshot when a turn begins, and when it ends keeps what it changed.
import {messageOf} from '../basics/errors';
import {recallRepository} from '../git/recall';
import {Shadow, withShadow} from '../git/shadow';
import {listFolder} from '../system/files';
import {limitTo} from '../system/limit';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import {compareSnapshots, describeGaps} from './changes';
import {countChanges, withHistory} from './difference';
import {inStore, keepCopies} from './files';
import {forgetPostponed, storePostponed, storeWhenPossible} from './postponed';
import {listNumbers, readRecord, type TurnFacts, type Work, writeRecord} from './records';
import {listUncopied, readVersions, type TurnStart, takeSnapshot, workOf} from './snapshot';
import {type Beginning, folderOf, readSaved, removeStart, type Saved, saveStart} from './starts';

export type Ending = {endAt: number; replyId: string};

/** A turn, and the folders of the shadows that have its copies while it is not stored. */
export type Turn = {facts: TurnFacts; shadowFolders: string[]};

export type KnownTurn = Pick<TurnFacts, 'promptAt' | 'endAt'>;

/** A session's latest turn, as far as events have told. `bytes` is about what its start takes on disk. */
type Latest = Pick<Beginning, 'top' | 'promptAt'> & {endAt: number | null; isShared: boolean; bytes: number};

const mostStartBytes = 256 * 1024 * 1024;

function withoutFiles({format: _, start: __, ...saved}: Saved, ending: Ending | null, isShared: boolean): TurnFacts {
  const none = {changes: [], count: {files: 0, added: 0, removed: 0}, gaps: [], uncopied: [], endCommit: ''};
  return {...saved, ...none, endAt: null, replyId: '', ...ending, isStartUnsure: false, isShared};
}

/** Compares the turn's start with the files as they are now. The copies last only while `use` runs. */
async function withChanges<T>(
  id: string,
  known: TurnFacts,
  start: TurnStart,
  use: (turn: Turn, work: Work) => Promise<T>,
): Promise<T> {
  const {top, folder, promptAt, endAt} = known;
  const repository = await recallRepository(top);
  return withShadow(repository, undefined, async shadow => {
    const [end, versions] = await Promise.all([
      takeSnapshot(shadow, folder),
      readVersions(Shadow.open(repository, folderOf(id))),
    ]);
    const facts: TurnFacts = {
      ...known,
      endCommit: repository.head,
      changes: compareSnapshots({...start, versions}, end, {top, promptAt, endAt: endAt ?? Number.POSITIVE_INFINITY}),
      gaps: describeGaps(start, end),
      isStartUnsure: start.missed === 'commits',
      uncopied: listUncopied(end),
    };
    return use({facts, shadowFolders: [folderOf(id), shadow.folder]}, workOf(end));
  });
}

/** A partial clone may lack what it takes to count lines. */
export async function withCount({facts, shadowFolders}: Turn): Promise<TurnFacts> {
  const {top, changes} = facts;
  if (changes.length === 0) return facts;
  const count = await withHistory(top, shadow => countChanges(shadow, changes), shadowFolders).catch(() => null);
  return {...facts, count: count ?? {...facts.count, files: changes.length}};
}

async function store(id: string, turn: Turn, work: Work): Promise<void> {
  const facts = await withCount(turn);
  const versions = [...facts.changes.flatMap(({before, after}) => [before, after]), ...work.values()];
  await inStore(async () => {
    await keepCopies(versions, turn.shadowFolders);
    await writeRecord(id, facts, work);
    forgetPostponed(id, facts.number);
  });
}

async function saveEnd(id: string, ending: Ending, isShared: boolean): Promise<void> {
  const saved = await readSaved(id);
  if (!saved) return;
  const known = withoutFiles(saved, ending, isShared);
  const storeWithout = (problem: string): Promise<void> => storeWhenPossible(id, {...known, problem});
  if (!saved.start) return storeWithout(saved.problem);
  await withChanges(id, known, saved.start, (turn, work) => store(id, turn, work)).catch(error =>
    storeWithout(`The end of the turn could not be noted. ${messageOf(error)}`),
  );
}

/** An `id` names a session's folders. */
export class TurnKeeper {
  readonly #latest = new Map<string, Latest>();
  /** The last job in line for each session. */
  readonly #jobs = new Map<string, Promise<unknown>>();
  readonly #limited = limitTo(3);
  readonly #afterEnd: () => void;
  readonly #mostBytes: number;

  constructor(afterEnd: () => void, mostBytes = mostStartBytes) {
    this.#afterEnd = afterEnd;
    this.#mostBytes = mostBytes;
  }

  /** Takes over the folders that an earlier daemon left, and deletes those that are not `wanted`. */
  async load(wanted: Set<string>): Promise<void> {
    for (const id of listFolder(paths.turnStarts)) {
      const saved = wanted.has(id) ? await readSaved(id) : null;
      const record = saved && (await readRecord(id, saved.number));
      const [endAt, bytes] = [record?.endAt ?? null, saved?.start?.bytes ?? 0];
      if (saved) this.#latest.set(id, {...saved, endAt, isShared: false, bytes});
      else await removeStart(id);
    }
  }

  /** The newest turn that has a start or a record. */
  async findKnown(id: string): Promise<KnownTurn | null> {
    return this.#latest.get(id) ?? readRecord(id, listNumbers(id).at(-1) ?? 0);
  }

  has(id: string): boolean {
    return this.#latest.has(id);
  }

  /** `earlier` is how the turn before has ended. */
  begin(id: string, beginning: Beginning, earlier: Ending): void {
    this.end(id, earlier);
    const latest = {...beginning, endAt: null, isShared: false, bytes: 0};
    this.#latest.set(id, latest);
    this.#noteOverlaps(latest);
    this.#start(id, "noting a turn's start", async () => {
      latest.bytes = (await saveStart(id, beginning, this.#latest.get(id) !== latest)).start?.bytes ?? 0;
      this.#makeRoom();
    });
  }

  /** An agent may go on after it has ended a turn, as for a Stop hook. That turn then ends again. */
  reopen(id: string): void {
    const latest = this.#latest.get(id);
    if (!latest || latest.endAt === null) return;
    latest.endAt = null;
    this.#noteOverlaps(latest);
  }

  end(id: string, ending: Ending): void {
    const latest = this.#latest.get(id);
    if (!latest || latest.endAt !== null) return;
    this.#noteOverlaps(latest);
    latest.endAt = ending.endAt;
    this.#start(id, "noting a turn's end", () => saveEnd(id, ending, latest.isShared).then(this.#afterEnd));
  }

  /** The turns that have ended stay. */
  forget(id: string, ending: Ending): void {
    this.end(id, ending);
    this.#remove(id);
  }

  /** Runs `job` once all that the session's events have called for is done. */
  enqueue<T>(id: string, job: () => Promise<T>): Promise<T> {
    const run = (): Promise<T> => storePostponed(id).then(job);
    const result = (this.#jobs.get(id) ?? Promise.resolve()).then(run, run);
    const leave = (): void => void (this.#jobs.get(id) === result && this.#jobs.delete(id));
    this.#jobs.set(id, result);
    result.then(leave, leave);
    return result;
  }

  /** The number of the turn that is running; null if none is. */
  findRunning(id: string): Promise<number | null> {
    return this.enqueue(
      id,
      async () => (this.#latest.get(id)?.endAt === null && (await readSaved(id))?.number) || null,
    );
  }

  /** Lends the latest turn, with what it has changed so far. Returns null if there is none. */
  withLatest<T>(id: string, use: (turn: Turn) => Promise<T>): Promise<T | null> {
    return this.enqueue(id, async () => {
      const saved = await readSaved(id);
      if (!saved) return null;
      const facts = withoutFiles(saved, null, false);
      return saved.start ? withChanges(id, facts, saved.start, use) : use({facts, shadowFolders: []});
    });
  }

  #remove(id: string): void {
    if (this.#latest.delete(id)) this.#start(id, "removing a turn's start", () => removeStart(id));
  }

  /** The start of a turn that has ended is kept only in case that turn goes on, so the oldest of those go first. */
  #makeRoom(): void {
    let total = [...this.#latest.values()].reduce((sum, {bytes}) => sum + bytes, 0);
    const ended = [...this.#latest].filter(([, {endAt}]) => endAt !== null);
    for (const [id, {bytes}] of ended.sort(([, a], [, b]) => a.promptAt - b.promptAt)) {
      if (total <= this.#mostBytes) return;
      total -= bytes;
      this.#remove(id);
    }
  }

  #noteOverlaps(turn: Latest): void {
    for (const other of this.#latest.values()) {
      if (other === turn || other.top !== turn.top || (other.endAt !== null && other.endAt <= turn.promptAt)) continue;
      turn.isShared = true;
      other.isShared = true;
    }
  }

  #start(id: string, topic: string, job: () => Promise<void>): void {
    void attempt(topic, () => this.enqueue(id, () => this.#limited(job)));
  }
}
