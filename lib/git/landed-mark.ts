// A squash or a rebase leaves no trace that git's merge base would find. So a checkout whose work has landed in that way
// has a mark, and its later work is merged from there, and does not conflict with its own earlier work.
import fs from 'node:fs';
import path from 'node:path';
import {readBytes} from '../system/files';

/** The branch's `tip` has landed, as `commit` of its base. */
export type Landed = {tip: string; commit: string};

const fileIn = (ownGitFolder: string): string => path.join(ownGitFolder, 'ainb-landed');

export function readLanded(ownGitFolder: string): Landed | null {
  const [, tip, commit] = /^([\da-f]{40,64}) ([\da-f]{40,64})\n$/.exec(`${readBytes(fileIn(ownGitFolder))}`) ?? [];
  return tip && commit ? {tip, commit} : null;
}

export function writeLanded(ownGitFolder: string, {tip, commit}: Landed): void {
  // An agent can write that folder, and may have left a link there.
  fs.rmSync(fileIn(ownGitFolder), {force: true});
  fs.writeFileSync(fileIn(ownGitFolder), `${tip} ${commit}\n`, {flag: 'wx'});
}
