import fs from 'node:fs';
import path from 'node:path';
import type {Place} from '../core/place';

export type Checkout = Pick<Place, 'repository' | 'branch' | 'worktree'>;

const outsideGit: Checkout = {repository: null, branch: null, worktree: null};

function readFirstLine(file: string): string {
  return fs.readFileSync(file, 'utf8').split('\n')[0]?.trim() ?? '';
}

function readCheckoutAt(top: string): Checkout {
  const dotGit = path.join(top, '.git');
  const gitFolder = fs.statSync(dotGit).isFile()
    ? path.resolve(top, readFirstLine(dotGit).replace(/^gitdir:\s*/, ''))
    : dotGit;
  const head = readFirstLine(path.join(gitFolder, 'HEAD'));
  const name = head.startsWith('ref: ') ? head.replace(/^ref: (refs\/heads\/)?/, '') : head.slice(0, 7);
  // A reftable repository keeps only a placeholder in HEAD.
  const branch = name === '.invalid' ? null : name;
  const commonFile = path.join(gitFolder, 'commondir');
  if (!fs.existsSync(commonFile)) return {repository: path.basename(top), branch, worktree: null};
  const common = path.resolve(gitFolder, readFirstLine(commonFile));
  const main = path.basename(common).startsWith('.') ? path.dirname(common) : common;
  return {repository: path.basename(main, '.git'), branch, worktree: path.basename(top)};
}

/** Reads git's files rather than running git, which would cost more than all the rest of an event. */
export function readCheckout(cwd: string): Checkout {
  if (!path.isAbsolute(cwd)) return outsideGit;
  let top = cwd;
  while (!fs.existsSync(path.join(top, '.git'))) {
    if (top === path.dirname(top)) return outsideGit;
    top = path.dirname(top);
  }
  try {
    return readCheckoutAt(top);
  } catch {
    // A broken checkout still has a project name to show.
    return outsideGit;
  }
}
