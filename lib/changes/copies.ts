// Which working files a snapshot may copy, and the stamp that it keeps of the others.
import type {Index} from '../git/index-file';
import {joinNames, type Name, namesOf} from '../git/names';
import type {Shadow} from '../git/shadow';
import {findPrivateFiles} from './private-files';
import {defineProject} from './project';
import type {WorkingFile} from './working-files';

const mostCopiedBytes = 32 * 1024 * 1024;
const blockBytes = 4096;

export function sizeOnDisk({stats}: WorkingFile): number {
  return stats ? stats.size + blockBytes : 0;
}

export function stampOf({stats}: Pick<WorkingFile, 'stats'>): string {
  return stats?.isDirectory() ? 'folder' : `${stats?.size} ${stats?.mtimeMs}`;
}

export function stampAll(files: WorkingFile[]): [Name, string][] {
  return files.map(file => [file.name, stampOf(file)]);
}

/** The smallest files first, for as long as there is room. */
function takeWhatFits(files: WorkingFile[]): WorkingFile[] {
  // A file that has become a folder must leave the index before what that folder holds can enter it.
  const order = (file: WorkingFile): number => (file.stats?.isDirectory() ? 0 : sizeOnDisk(file));
  let bytes = 0;
  return files
    .toSorted((a, b) => order(a) - order(b))
    .filter(file => {
      bytes += sizeOnDisk(file);
      return bytes <= mostCopiedBytes;
    });
}

/** Only the project's own work is copied. `folder` is where the agent works. */
export async function chooseCopies(
  shadow: Shadow,
  files: WorkingFile[],
  index: Index,
  folder: string,
): Promise<WorkingFile[]> {
  const isInProject = defineProject(shadow.repository, folder, index);
  const fitting = takeWhatFits(files.filter(({name, obstacle}) => !obstacle && isInProject(name)));
  const privateFiles = await findPrivateFiles(shadow, fitting, index);
  return fitting.filter(({name}) => !privateFiles.has(name));
}

/** Puts `copies` into the shadow's index, and takes out those of `files` that were deleted. */
export async function stageCopies(shadow: Shadow, files: WorkingFile[], copies: WorkingFile[]): Promise<void> {
  const deleted = files.filter(({stats}) => !stats);
  await shadow.write(['update-index', '--force-remove', '-z', '--stdin'], joinNames(namesOf(deleted)));
  await shadow.write(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], joinNames(namesOf(copies)));
}
