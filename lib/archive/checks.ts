import {formatBytes, listSome, plural} from '../basics/text';
import {type Check, ok, warn} from '../system/check';
import {paths, shorten} from '../system/paths';
import type {Archive} from './archive';
import {folderOf, isUnreadable, listEntryIds} from './entry';

export async function checkArchive(archive: Archive): Promise<Check> {
  const entries = await archive.list();
  const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
  const held =
    entries.length === 0
      ? 'empty'
      : `${plural(entries.length, 'worktree')}, ${formatBytes(bytes)}, listed in ${shorten(paths.archive)}`;
  const unreadable = listEntryIds().filter(isUnreadable).map(folderOf).map(shorten);
  if (unreadable.length === 0) return ok('archive', held);
  return warn(
    'archive',
    `${held}; the record cannot be read in ${listSome(unreadable)}`,
    'Update ainb-tmux, or take what you need from its files and delete that folder.',
  );
}
