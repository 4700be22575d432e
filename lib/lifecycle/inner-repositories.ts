// git removes what it ignores without a look. Yet an ignored folder is a common place for clones and for other worktrees.
import fs from 'node:fs';
import path from 'node:path';
import {findGitFolders} from '../git/checkout';
import {git} from '../git/command';

/** The folders at or below this one that have a `.git`. No link is followed. */
async function* findCheckouts(folder: string): AsyncGenerator<string> {
  for (const entry of await fs.promises.readdir(folder, {withFileTypes: true})) {
    if (entry.name === '.git') yield folder;
    else if (entry.isDirectory()) yield* findCheckouts(path.join(folder, entry.name));
  }
}

/** Says why a checkout must stay. A clone that a build has made, and that nobody has changed, need not. */
async function explainWork(checkout: string): Promise<string> {
  const {own, common} = findGitFolders(checkout);
  // Some tools leave an empty `.git` in their caches, to keep git out.
  if (own === checkout || !fs.existsSync(path.join(own, 'HEAD'))) return '';
  if (own !== common) return 'a worktree';
  if ((await git(checkout, 'status', '--porcelain', '--untracked-files=normal')) !== '') return 'not committed';
  const unpushed = await git(checkout, 'rev-list', '-n1', '--exclude=refs/tags/*', '--all', '--not', '--remotes');
  return unpushed === '' ? '' : 'not pushed';
}

/** `ignored` has git's names for what it ignores in `top`, of which a folder's ends with a slash. */
export async function listInnerWork(top: string, ignored: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const name of ignored.filter(each => each.endsWith('/')))
    for await (const checkout of findCheckouts(path.resolve(top, name))) {
      const work = await explainWork(checkout);
      if (work !== '') found.push(`${path.relative(top, checkout)} (${work})`);
    }
  return found;
}
