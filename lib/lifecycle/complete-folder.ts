// Completes a folder's path as the user types it. Nothing here reads the disk synchronously, since a mount may hang.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type {StartFolder} from '../protocol/data/snapshot';
import {settleWithin} from '../system/coalesce';
import {limitTo} from '../system/limit';

const mostOffered = 30;
const answersWithinMs = 1500;
/** A read that hangs keeps one of Node's four threads for files, so the others must stay free. */
const inTurn = limitTo(1);

type Search = {found: StartFolder[]; isOver: boolean};

async function statOf(file: string): Promise<{isDirectory: () => boolean} | null> {
  return fs.stat(file).catch(() => null);
}

async function isInRepository(folder: string): Promise<boolean> {
  const parent = path.dirname(folder);
  return !!(await statOf(path.join(folder, '.git'))) || (parent !== folder && isInRepository(parent));
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** The names in `parent` that begin with `start` and may be folders. The one that is typed in full comes first. */
async function listNames(parent: string, start: string, search: Search): Promise<string[]> {
  const names: string[] = [];
  try {
    for await (const entry of await fs.opendir(parent, {bufferSize: 512})) {
      if (search.isOver) break;
      const isShown = start !== '' || !entry.name.startsWith('.');
      if (isShown && !entry.isFile() && fold(entry.name).startsWith(fold(start))) names.push(entry.name);
    }
  } catch {
    // A folder that cannot be read has nothing to offer.
  }
  const rank = (name: string): number => (name === start ? 0 : fold(name) === fold(start) ? 1 : 2);
  return names.sort((a, b) => rank(a) - rank(b) || (fold(a) < fold(b) ? -1 : 1));
}

/** The folders that `typed` names: itself if it exists, and otherwise those that differ only in letter case. */
async function findNamed(typed: string, search: Search): Promise<string[]> {
  if ((await statOf(typed))?.isDirectory()) return [typed];
  const name = path.basename(typed);
  const named: string[] = [];
  for (const parent of name === '' ? [] : await findNamed(path.dirname(typed), search))
    for (const each of await listNames(parent, name, search))
      if (fold(each) === fold(name)) named.push(path.join(parent, each));
  return named;
}

async function fill(search: Search, typed: string): Promise<void> {
  const cut = typed.lastIndexOf('/') + 1;
  const start = typed.slice(cut);
  const offer = async (folder: string): Promise<void> => {
    if (!search.isOver && (await statOf(folder))?.isDirectory())
      search.found.push({path: folder, isRepository: await isInRepository(folder), base: ''});
    search.isOver ||= search.found.length >= mostOffered;
  };
  for (const parent of await findNamed(path.resolve(typed.slice(0, cut)), search)) {
    if (['', '.', '..'].includes(start)) await offer(path.join(parent, start));
    for (const name of await listNames(parent, start, search)) await offer(path.join(parent, name));
  }
}

/** The folders whose path continues `text`. If the disk is slow, these are the ones that were found in time. */
export async function completeFolder(text: string): Promise<StartFolder[]> {
  const typed = text.replace(/^~(\/|$)/, () => `${os.homedir()}/`);
  if (!typed.startsWith('/')) return [];
  const search: Search = {found: [], isOver: false};
  const filling = inTurn(async () => (search.isOver ? undefined : fill(search, typed)));
  await settleWithin(answersWithinMs, filling);
  search.isOver = true;
  return [...search.found];
}
