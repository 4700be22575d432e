// How much of a checkout is the agent's project. That is usually all of it, but a repository of dotfiles holds the
// whole home folder, and an agent may work in a folder that merely lies inside some repository.
import os from 'node:os';
import path from 'node:path';
import {isWithin} from '../core/panes';
import type {Index} from '../git/index-file';
import {type Name, toName} from '../git/names';
import {hidesUntracked, type Repository} from '../git/repository';
import {realFolder} from '../system/files';

/** The agent's folder from the top of the checkout, with a final slash; empty for the top itself. */
function nameFolder({top}: Repository, folder: string): Name {
  return toName(path.relative(top, folder)).replace(/.+/s, '$&/');
}

function holdsHome(folder: string): boolean {
  return isWithin(realFolder(os.homedir()), folder.replace(/\/$/, ''));
}

/** In such a checkout, a file that is not tracked is not thereby new work. */
function holdsOtherFiles(repository: Repository): boolean {
  return holdsHome(repository.top) || hidesUntracked(repository);
}

/** The folder in which a turn's untracked files are looked for; null for none. */
export function findUntrackedScope(repository: Repository, folder: string): Name | null {
  if (!holdsOtherFiles(repository)) return '';
  return holdsHome(folder) ? null : nameFolder(repository, folder);
}

/** Returns a test of whether a file belongs to the project of the agent that works in `folder`. */
export function defineProject(repository: Repository, folder: string, index: Index): (name: Name) => boolean {
  const own = nameFolder(repository, folder);
  if (holdsOtherFiles(repository)) return name => name.startsWith(own) && index.has(name);
  const isInRepository = own === '' || [...index.keys()].some(name => name.startsWith(own));
  return name => isInRepository || name.startsWith(own);
}
