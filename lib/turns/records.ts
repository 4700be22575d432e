// Each turn that has ended is one file, in a folder of its session's.
import fs from 'node:fs';
import path from 'node:path';
import type {ChangeCount} from '../core/changes';
import type {Name} from '../git/names';
import {listFolder} from '../system/files';
import {paths} from '../system/paths';
import type {FileChange} from './changes';
import {readJson, writeJson} from './files';
import type {Version} from './snapshot';

/** The files that differ from the last commit. */
export type Work = Map<Name, Version>;

export type TurnFacts = {
  number: number;
  top: string;
  /** Where the agent worked. */
  folder: string;
  /** The ids of the events that hold its prompt and its reply. It is kept for as long as the first is. */
  promptId: string;
  replyId: string;
  promptAt: number;
  /** Null while it runs. */
  endAt: number | null;
  startCommit: string;
  endCommit: string;
  changes: FileChange[];
  count: ChangeCount;
  /** Why its files are not known at all; empty if they are. */
  problem: string;
  /** What its changes as a whole may lack. */
  gaps: string[];
  /** The checkout had a commit or a reset before the turn's start was noted. */
  isStartUnsure: boolean;
  /** Another agent had a turn in the checkout at the same time. */
  isShared: boolean;
  /** The uncommitted files at its end of which there is no copy. */
  uncopied: Name[];
};

/** Unless `isWhole`, `work` has only what differs from the turn before, with null for a file that is now as committed. */
export type TurnRecord = TurnFacts & {work: [Name, Version | null][]; isWhole: boolean};

/** So that reading a turn's work takes no more records than this. */
const wholeEvery = 50;

export const recordsFolder = path.join(paths.history, 'turns');

function fileOf(id: string, number: number): string {
  return path.join(recordsFolder, id, `${number}.json`);
}

/** The oldest first. `id` names the session's folder. */
export function listNumbers(id: string): number[] {
  return listFolder(path.join(recordsFolder, id))
    .flatMap(name => /^(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

export function readRecord(id: string, number: number): Promise<TurnRecord | null> {
  return readJson(fileOf(id, number));
}

export async function readRecords(id: string): Promise<TurnRecord[]> {
  const records: TurnRecord[] = [];
  for (const number of listNumbers(id)) records.push(...[(await readRecord(id, number)) ?? []].flat());
  return records;
}

/** The work at the end of a turn; null if a record that it needs is missing. */
export async function readWork(id: string, number: number): Promise<Work | null> {
  const record = await readRecord(id, number);
  const work = record && (record.isWhole ? new Map() : await readWork(id, number - 1));
  if (!record || !work) return null;
  for (const [name, version] of record.work) {
    if (version === null) work.delete(name);
    else work.set(name, version);
  }
  return work;
}

export async function writeRecord(id: string, facts: TurnFacts, work: Work, mustBeWhole = false): Promise<void> {
  const earlier = mustBeWhole || facts.number % wholeEvery === 0 ? null : await readWork(id, facts.number - 1);
  const differences = [...new Set([...work.keys(), ...(earlier?.keys() ?? [])])]
    .filter(name => work.get(name) !== earlier?.get(name))
    .map((name): [Name, Version | null] => [name, work.get(name) ?? null]);
  const record: TurnRecord = {...facts, work: differences, isWhole: !earlier};
  writeJson(fileOf(id, facts.number), record);
}

/** Deletes the turns before `number`, once that one no longer needs them. */
export async function dropBefore(id: string, number: number): Promise<void> {
  const numbers = listNumbers(id);
  if (numbers.every(each => each < number))
    return fs.promises.rm(path.join(recordsFolder, id), {recursive: true, force: true});
  const [first, work] = [await readRecord(id, number), await readWork(id, number)];
  if (first && work && !first.isWhole) await writeRecord(id, first, work, true);
  for (const older of numbers.filter(each => each < number)) await fs.promises.rm(fileOf(id, older));
}
