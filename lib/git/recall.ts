// Remembers a repository's settings and commit for as long as the files that hold them stay the same.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {findGitFolders} from './checkout';
import {type Repository, readRepository} from './repository';
import {userGitFolder} from './run';

type Memory = {repository: Repository; files: string[]; stamp: string; readAt: number};

/** git may read a file that we do not know of, such as a system config that is new. */
const longestMs = 10 * 60_000;
const memories = new Map<string, Memory>();

/** A file that is written twice within one tick of its file system's clock keeps its times. */
function isSettled({ctimeMs}: fs.Stats, at: number): boolean {
  return ctimeMs < at - (ctimeMs % 1000 === 0 ? 2000 : 50);
}

/** Null if a file cannot be read, or had not settled by `at`. */
function stampFiles(top: string, files: string[], at: number): string | null {
  try {
    const all = files.map(file => fs.statSync(file, {throwIfNoEntry: false}));
    if (all.some(stats => stats && !isSettled(stats, at))) return null;
    const {own, common} = findGitFolders(top);
    // git reads nothing in a folder of another owner's.
    const owners = [top, own].map(folder => fs.statSync(folder).uid);
    return [own, common, owners, ...all.map(stats => `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`)].join();
  } catch {
    return null;
  }
}

/** The file itself, and that of each ref that it leads to. */
function followRef(file: string, common: string, mostSteps = 5): string[] {
  const isFile = mostSteps > 0 && fs.existsSync(file) && fs.statSync(file).isFile();
  const target = isFile && /^ref:\s*(\S+)/.exec(fs.readFileSync(file, 'utf8'))?.[1];
  return [file, ...(target ? followRef(path.join(common, target), common, mostSteps - 1) : [])];
}

function listSources({gitFolders: {own, common}, configFiles}: Repository): string[] {
  const usual = [path.join(os.homedir(), '.gitconfig'), path.join(userGitFolder(), 'config'), '/etc/gitconfig'];
  const tables = [own, common].map(folder => path.join(folder, 'reftable/tables.list'));
  // With reftables, HEAD names no file.
  const refs = tables.some(file => fs.existsSync(file))
    ? tables
    : [...followRef(path.join(own, 'HEAD'), common), path.join(common, 'packed-refs')];
  return [...new Set([...configFiles, ...usual, path.join(own, 'config.worktree'), ...refs])];
}

/** For a shadow. A command in the repository itself must read its settings afresh, to switch off what they name. */
export async function recallRepository(top: string): Promise<Repository> {
  const now = Date.now();
  for (const [each, {readAt}] of memories) if (Math.abs(now - readAt) > longestMs) memories.delete(each);
  const known = memories.get(top);
  if (known && stampFiles(top, known.files, now) === known.stamp) return known.repository;
  memories.delete(top);
  const repository = await readRepository(top);
  const files = listSources(repository);
  const stamp = stampFiles(top, files, now);
  if (stamp !== null) memories.set(top, {repository, files, stamp, readAt: now});
  return repository;
}
