import os from 'node:os';
import type {Place} from '../../core/place';
import {findTop} from '../../git/checkout';

/** A repository of dotfiles does not make the whole home folder the project of a session somewhere below it. */
export function findRoots(cwd: string): NonNullable<Place['roots']> {
  const home = os.homedir();
  const top = findTop(cwd);
  return {project: top === null || top === home ? cwd : top, home};
}
