// Most files have no filter. The files that could give them one say so at less cost than git does.
import fs from 'node:fs';
import path from 'node:path';
import type {Index} from './index-file';
import {type Name, pathOf} from './names';
import {findGit} from './run';
import {type Shadow, userFileOf} from './shadow';

const mostBytes = 1024 * 1024;

/** Undefined if there is no such file. */
function mayNameFilter(file: string | Buffer): boolean | undefined {
  try {
    const stats = fs.statSync(file, {throwIfNoEntry: false});
    return stats && (!stats.isFile() || stats.size > mostBytes || fs.readFileSync(file).includes('filter'));
  } catch {
    return true;
  }
}

/** The system's file is beside the system's config, in a folder that depends on how git was installed. */
function listOuterFiles({repository, folder}: Shadow): string[] {
  const installed = path.join(findGit(), '../../etc');
  const systemFolders = new Set(['/etc', installed, ...repository.configFiles.map(file => path.dirname(file))]);
  return [
    path.join(folder, 'info/attributes'),
    path.resolve(repository.top, userFileOf(repository, 'attributesfile')),
    ...[...systemFolders].map(each => path.join(each, 'gitattributes')),
  ];
}

function listFolders(names: Iterable<Name>): Set<Name> {
  const folders = new Set(['']);
  const parentOf = (name: Name): Name => name.slice(0, name.lastIndexOf('/', name.length - 2) + 1);
  for (const name of names)
    for (let folder = parentOf(name); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return folders;
}

/** False only if none of the files has a filter. Where a `.gitattributes` is missing, git reads the one in `index`. */
export function mayHaveFilter(shadow: Shadow, names: Iterable<Name>, index: Index): boolean {
  const inCheckout = [...listFolders(names)].map(folder => `${folder}.gitattributes`);
  return (
    inCheckout.some(name => mayNameFilter(pathOf(shadow.repository.top, name)) ?? index.has(name)) ||
    listOuterFiles(shadow).some(mayNameFilter)
  );
}
