import path from 'node:path';
import {explain, Problem} from '../basics/errors';
import {nearMatches} from '../basics/text';
import type {Archived} from '../protocol/data/archived';
import {measureTrees, removeTree} from '../system/folders';
import {limitTo} from '../system/limit';
import {attempt} from '../system/log';
import {
  type ArchiveEntry,
  createEntryId,
  folderOf,
  isUnreadable,
  listEntryIds,
  readEntry,
  type SavedWorktree,
  setStage,
  stageOf,
} from './entry';
import {deleteDropped, deleteEntry, moveIn, moveOut, settle, type WorktreeToArchive} from './moves';
import {findShelved, listShelves} from './shelves';

type ArchivePorts = {
  /** How long an entry is kept; 0 is for ever. */
  keptMs: () => number;
  /** Both are called again if the daemon stops before the entry has reached its next stage. */
  hideRows: (entry: ArchiveEntry) => void;
  showRows: (entry: ArchiveEntry) => void;
};

type EntryWithWorktree = ArchiveEntry & {worktree: SavedWorktree};

function hasWorktree(entry: ArchiveEntry): entry is EntryWithWorktree {
  return entry.worktree !== null;
}

function namesOf({name, title, worktree}: ArchiveEntry): string[] {
  const repository = worktree && path.basename(worktree.repository, '.git');
  return [name, title, ...(worktree ? [worktree.branch, `${repository}/${worktree.branch}`] : [])];
}

/** What finishing has taken away, until it is restored or expires. */
export class Archive {
  readonly #ports: ArchivePorts;
  readonly #inTurn = limitTo(1);
  /** Deleting and measuring many files is slow, so no move waits for it. */
  readonly #inBackground = limitTo(1);
  readonly #sizes = new Map<string, number>();

  constructor(ports: ArchivePorts) {
    this.#ports = ports;
  }

  /** If it throws, the worktree is where it was. */
  add(
    given: Pick<ArchiveEntry, 'name' | 'title' | 'sessions'>,
    worktree: WorktreeToArchive | null,
  ): Promise<ArchiveEntry> {
    return this.#inTurn(async () => {
      const id = createEntryId(given.name);
      try {
        await moveIn({format: 1, id, finishedAt: Date.now(), ...given}, worktree);
      } catch (error) {
        await this.#recover(id);
        await this.#inBackground(async () => {});
        throw error;
      }
      await this.#recover(id);
      return readEntry(id) ?? Promise.reject(new Problem(`The record of ${id} cannot be read.`));
    });
  }

  /** If it throws, the entry is still in the archive. */
  async restore(name: string): Promise<ArchiveEntry> {
    const entry = await this.#inTurn(async () => {
      await this.#tidy();
      const found = this.#find(name);
      try {
        await moveOut(found);
        if (!found.worktree) this.#bringBack(found);
      } catch (error) {
        throw new Problem(`${found.title} was not restored. ${explain(error)}`);
      } finally {
        await this.#recover(found.id);
      }
      return found;
    });
    await this.#inBackground(async () => {});
    return entry;
  }

  /** The newest first. Those that took away only a row are left out. */
  async list(): Promise<Archived[]> {
    await this.tidy();
    const listed: Archived[] = [];
    for (const entry of this.#entries().filter(hasWorktree)) listed.push(await this.#describe(entry));
    return listed;
  }

  /** Without a name, it deletes every entry. Returns the worktrees that it deleted. */
  async purge(name: string | null): Promise<Archived[]> {
    const purged = await this.#inTurn(async () => {
      await this.#tidy();
      const entries = name === null ? this.#entries() : [this.#find(name)];
      const described = await Promise.all(entries.filter(hasWorktree).map(each => this.#describe(each)));
      for (const {id} of entries) setStage(id, 'deleting');
      return {entries, described};
    });
    for (const entry of purged.entries) await this.#inBackground(() => deleteEntry(entry));
    return purged.described;
  }

  /** Completes what a stopped daemon left half done, and deletes what has expired. */
  tidy(): Promise<void> {
    return this.#inTurn(() => this.#tidy());
  }

  async #tidy(): Promise<void> {
    for (const id of listEntryIds()) await this.#recover(id);
    for (const entry of this.#entries())
      if ((this.#expiryOf(entry) ?? Number.POSITIVE_INFINITY) <= Date.now()) this.#delete(entry);
  }

  /** Takes an entry on to a stage at which it can rest. If that fails, the next tidying tries again. */
  #recover(id: string): Promise<void> {
    return attempt(`the archive's entry ${id}`, async () => {
      const entry = readEntry(id);
      const stage = stageOf(id);
      if (!entry) return isUnreadable(id) || removeTree(folderOf(id));
      if (stage === 'deleting') return this.#delete(entry);
      if (stage === 'moving') {
        if (!(await settle(entry))) return this.#bringBack(entry);
        this.#ports.hideRows(entry);
        setStage(id, 'archived');
      }
      void attempt(`dropping folders of ${id}`, () => this.#inBackground(() => deleteDropped(entry)));
    });
  }

  #bringBack(entry: ArchiveEntry): void {
    this.#ports.showRows(entry);
    this.#delete(entry);
  }

  #delete(entry: ArchiveEntry): void {
    setStage(entry.id, 'deleting');
    this.#sizes.delete(entry.id);
    void attempt(`deleting ${entry.id}`, () => this.#inBackground(() => deleteEntry(entry)));
  }

  #entries(): ArchiveEntry[] {
    const isKept = ({id, worktree}: ArchiveEntry): boolean =>
      stageOf(id) === 'archived' || (stageOf(id) === 'moving' && !!worktree && !!findShelved(id, worktree, 'files'));
    return listEntryIds()
      .flatMap(id => readEntry(id) ?? [])
      .filter(isKept)
      .sort((a, b) => b.finishedAt - a.finishedAt);
  }

  #expiryOf({finishedAt}: ArchiveEntry): number | null {
    const keptMs = this.#ports.keptMs();
    return keptMs > 0 ? Math.round(finishedAt + keptMs) : null;
  }

  #find(given: string): ArchiveEntry {
    const name = given.toLowerCase();
    const all = this.#entries();
    const named = all.filter(entry => namesOf(entry).some(each => each.toLowerCase() === name));
    const withFiles = named.filter(hasWorktree);
    // Bare rows are not listed, so the user could not pick among them, and gets the latest.
    const fitting = withFiles.length > 0 ? withFiles : named.slice(0, 1);
    const found = all.find(({id}) => id === name) ?? (fitting.length === 1 ? fitting[0] : undefined);
    if (found) return found;
    if (fitting.length > 1)
      throw new Problem(
        `"${given}" fits several entries of the archive: ${fitting.map(({id, title}) => `${id} (${title})`).join(', ')}.`,
        'Give one of those ids.',
      );
    const [near] = nearMatches(given, all.flatMap(namesOf));
    throw new Problem(
      `Nothing in the archive is called "${given}".`,
      near && given !== '' ? `Did you mean ${near}?` : '`ainb archive list` shows what is there.',
    );
  }

  async #describe(entry: EntryWithWorktree): Promise<Archived> {
    const {id, name, title, finishedAt, worktree} = entry;
    const bytes = this.#sizes.get(id) ?? (await this.#inBackground(() => measureTrees(listShelves(id, worktree))));
    this.#sizes.set(id, bytes);
    const {top: folder, branch, dropped} = worktree;
    const files = findShelved(id, worktree, 'files') ?? '';
    return {id, name, title, folder, branch, files, dropped, bytes, finishedAt, expiresAt: this.#expiryOf(entry)};
  }
}
