// The start of each session's latest turn, in a folder of its own. An `id` names a session's folders.
import fs from 'node:fs';
import path from 'node:path';
import {messageOf} from '../basics/errors';
import {recallRepository} from '../git/recall';
import {removeShadow, Shadow} from '../git/shadow';
import {paths} from '../system/paths';
import {readJson, writeJson} from './files';
import {listNumbers, type TurnFacts} from './records';
import {noteTurnStart, type TurnStart} from './snapshot';

export type Beginning = Pick<TurnFacts, 'top' | 'folder' | 'promptId' | 'promptAt'>;

/** It is written last, so a folder without it is incomplete. With no `start`, `problem` says why. */
export type Saved = Beginning &
  Pick<TurnFacts, 'number' | 'startCommit' | 'problem'> & {format: number; start: TurnStart | null};

/** A start in any other format is deleted. Those of release 0.2, which have none, may hold copies of secrets. */
const format = 3;

/** The failed starts for which there was no room even to say so. */
const unwritten = new Map<string, Saved>();

export const folderOf = (id: string): string => path.join(paths.turnStarts, id);
const savedFileOf = (id: string): string => path.join(folderOf(id), 'start.json');

export async function readSaved(id: string): Promise<Saved | null> {
  const saved = unwritten.get(id) ?? (await readJson<Saved>(savedFileOf(id)));
  return saved?.format === format ? saved : null;
}

/** `isOver`: another turn has begun already, so the files say nothing about this one's start. */
export async function saveStart(id: string, beginning: Beginning, isOver: boolean): Promise<Saved> {
  const number = Math.max((await readSaved(id))?.number ?? 0, listNumbers(id).at(-1) ?? 0) + 1;
  const saved: Saved = {...beginning, format, number, startCommit: '', start: null, problem: ''};
  try {
    await removeStart(id);
    if (isOver) throw new Error('The next turn had begun before the daemon heard of it.');
    const shadow = await Shadow.create(await recallRepository(beginning.top), folderOf(id));
    saved.startCommit = shadow.repository.head;
    const whole = {...saved, start: await noteTurnStart(shadow, beginning.folder, beginning.promptAt)};
    writeJson(savedFileOf(id), whole);
    return whole;
  } catch (error) {
    return saveFailure(id, {...saved, problem: `The start of the turn could not be noted. ${messageOf(error)}`});
  }
}

async function saveFailure(id: string, saved: Saved): Promise<Saved> {
  try {
    await removeStart(id);
    writeJson(savedFileOf(id), saved);
  } catch {
    unwritten.set(id, saved);
  }
  return saved;
}

export async function removeStart(id: string): Promise<void> {
  unwritten.delete(id);
  fs.rmSync(savedFileOf(id), {force: true});
  await removeShadow(folderOf(id));
}
