import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {messageOf, Problem} from '../basics/errors';
import {readRepository} from '../git/repository';
import {removeFolder, Shadow, withShadow} from '../git/shadow';
import {listFolder} from '../system/files';
import {limitTo} from '../system/limit';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import type {Comparison} from './compare';
import {compareWithTurnStart, noteTurnStart, type TurnStart} from './turn';

/** It is written last, so a folder without it is incomplete. With no `start`, `problem` says why. */
type Saved = {format: number; top: string; promptAt: number; bytes: number; start: TurnStart | null; problem: string};

/** A snapshot in any other format is deleted. Those of release 0.2, which have none, may hold copies of secrets. */
const format = 2;
const mostBytes = 256 * 1024 * 1024;
const emptyFolderBytes = 32 * 1024;

const idOf = (key: string): string => createHash('sha256').update(key).digest('hex').slice(0, 24);
const folderOf = (id: string): string => path.join(paths.turnStarts, id);
const savedFileOf = (id: string): string => path.join(folderOf(id), 'start.json');

async function readSaved(id: string): Promise<Saved | null> {
  try {
    const saved: Saved = JSON.parse(await fs.promises.readFile(savedFileOf(id), 'utf8'));
    return saved.format === format ? saved : null;
  } catch {
    // The daemon may have been stopped while it wrote the folder.
    return null;
  }
}

async function save(id: string, top: string, agentFolder: string, promptAt: number): Promise<Saved> {
  const saved: Saved = {format, top, promptAt, bytes: emptyFolderBytes, start: null, problem: ''};
  const folder = folderOf(id);
  try {
    saved.start = await noteTurnStart(await Shadow.create(await readRepository(top), folder), agentFolder, promptAt);
    saved.bytes += saved.start.copiedBytes;
    for (const name of await fs.promises.readdir(folder))
      saved.bytes += (await fs.promises.stat(path.join(folder, name))).size;
  } catch (error) {
    saved.problem = messageOf(error);
    await removeFolder(folder);
    await fs.promises.mkdir(folder, {recursive: true});
  }
  await fs.promises.writeFile(savedFileOf(id), JSON.stringify(saved));
  return saved;
}

/** The start of each session's latest turn, in a folder of its own. */
export class TurnStore {
  readonly #wantedKeys: () => string[];
  readonly #held = new Map<string, Pick<Saved, 'promptAt' | 'bytes'>>();
  /** The last job in line for each folder. */
  readonly #jobs = new Map<string, Promise<unknown>>();
  readonly #limited = limitTo(3);

  constructor(wantedKeys: () => string[]) {
    this.#wantedKeys = wantedKeys;
  }

  /** Takes over the folders that an earlier daemon left. */
  async load(): Promise<void> {
    const ids = listFolder(paths.turnStarts);
    for (const id of ids) this.#held.set(id, {promptAt: 0, bytes: 0});
    for (const id of ids) {
      const saved = await readSaved(id);
      // A new turn may have begun meanwhile.
      if (this.#held.get(id)?.promptAt !== 0) continue;
      if (saved) this.#held.set(id, {promptAt: saved.promptAt, bytes: saved.bytes});
      else this.#remove(id);
    }
    this.#sweep();
  }

  has(key: string): boolean {
    return this.#held.has(idOf(key));
  }

  begin(key: string, top: string, agentFolder: string, promptAt: number): void {
    const id = idOf(key);
    const held = {promptAt, bytes: 0};
    this.#held.set(id, held);
    // If the daemon stops now, the last turn's start must not pass for this one's.
    fs.rmSync(savedFileOf(id), {force: true});
    const replace = async (): Promise<void> => {
      if (this.#held.get(id) !== held) return;
      await removeFolder(folderOf(id));
      held.bytes = (await save(id, top, agentFolder, promptAt)).bytes;
      this.#sweep();
    };
    void attempt("noting a turn's start", () => this.#enqueue(id, () => this.#limited(replace)));
  }

  forget(key: string): void {
    this.#remove(idOf(key));
  }

  /** `top` is the checkout in which the turn began. */
  compare(key: string): Promise<Comparison & {top: string}> {
    const id = idOf(key);
    return this.#enqueue(id, async () => {
      const saved = await readSaved(id);
      if (!saved) throw new Problem('The start of a turn has not been noted in this checkout. The next one will be.');
      const {top, start, problem} = saved;
      if (!start) throw new Problem(`The start of the turn could not be noted. ${problem}`);
      const repository = await readRepository(top);
      return {top, ...(await withShadow(repository, folderOf(id), shadow => compareWithTurnStart(shadow, start)))};
    });
  }

  #enqueue<T>(id: string, job: () => Promise<T>): Promise<T> {
    const result = (this.#jobs.get(id) ?? Promise.resolve()).then(job, job);
    const leave = (): void => void (this.#jobs.get(id) === result && this.#jobs.delete(id));
    this.#jobs.set(id, result);
    result.then(leave, leave);
    return result;
  }

  #remove(id: string): void {
    if (this.#held.delete(id))
      void attempt("removing a turn's start", () => this.#enqueue(id, () => removeFolder(folderOf(id))));
  }

  /** Removes the folders of sessions that have gone, and then the oldest, until the rest fit. */
  #sweep(): void {
    const wanted = new Set(this.#wantedKeys().map(idOf));
    let total = 0;
    for (const [id, {bytes}] of [...this.#held].sort(([, a], [, b]) => b.promptAt - a.promptAt)) {
      if (wanted.has(id)) total += bytes;
      if (!wanted.has(id) || total > mostBytes) this.#remove(id);
    }
  }
}
