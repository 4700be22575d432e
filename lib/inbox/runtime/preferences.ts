// How the user last had the list grouped, for the next inbox that opens.
import fs from 'node:fs';
import path from 'node:path';
import {paths} from '../../system/paths';

/** It exists while the list is grouped by project. */
const file = path.join(paths.home, 'inbox-by-project');

export function readIsByProject(): boolean {
  return fs.existsSync(file);
}

export function saveIsByProject(isByProject: boolean): void {
  try {
    if (isByProject) fs.writeFileSync(file, '');
    else fs.rmSync(file, {force: true});
  } catch {
    // On a full disk, the grouping lasts while this inbox is open.
  }
}
