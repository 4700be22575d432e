// What the user is told about going back to a copy of the database. docs/install.md has the same steps.
import path from 'node:path';
import {formatTime} from '../basics/time';
import {build} from '../system/build';
import {portableWord, shorten} from '../system/paths';
import {copyFileOf, type DatabaseCopy, listCopies} from './copies';
import {migrations} from './migrations';

const lastStep = 'Run `ainb setup`, and remove any setting that it says it does not know.';

/**
 * One shell line, which keeps the newer database and puts the copy in its place. A hook may start a daemon at any moment, so
 * the database is never missing: an older daemon refuses it until the one rename. Run again, the line does nothing.
 */
function swapCommand(databaseFile: string, format: number, copy: DatabaseCopy, isInstalled: boolean): string {
  const [database, older, newer] = [databaseFile, copy.file, copyFileOf(databaseFile, format)].map(file =>
    path.basename(file),
  );
  return [
    `cd ${portableWord(path.dirname(databaseFile))}`,
    `ls ${older}`,
    ...(isInstalled ? [`${portableWord(path.join(build.root, 'bin/ainb'))} daemon stop`] : []),
    `ln -f ${database} ${newer}`,
    `rm -f ${database}-wal ${database}-shm`,
    `mv ${older} ${database}`,
  ].join(' && ');
}

function describeLoss({madeAt}: DatabaseCopy): string {
  return `Going back loses the events, mail and marks since ${formatTime(madeAt)}. Prompts and mail that waited then may be delivered again.`;
}

/** `format` is that of the database as it is now. */
export function stepsToGoBack(databaseFile: string, format: number, copy: DatabaseCopy): string {
  const swap = swapCommand(databaseFile, format, copy, copy.format > 0);
  const steps =
    copy.format === 0
      ? [
          'To go back to agents-in-a-box:',
          "1. Run `ainb uninstall --all`, and remove the plugin's line from ~/.tmux.conf.",
          `2. Run: ${swap}`,
        ]
      : [
          `To go back to the release that you had until ${formatTime(copy.madeAt)}:`,
          '1. Disconnect each agent that you have connected since then, as with `ainb uninstall --qwen`.',
          "2. Install that release in place of this one, as with `git checkout` in the plugin's folder.",
          `3. Run: ${swap}`,
          `4. ${lastStep}`,
        ];
  return [...steps, describeLoss(copy)].join('\n');
}

/** The remedy for a database of a format that this release cannot read. */
export function remedyForNewer(databaseFile: string, format: number): string {
  const update = 'Update ainb-tmux. Events are kept in the spool meanwhile.';
  const copy = listCopies(databaseFile).find(each => each.format <= migrations.length);
  if (!copy)
    return `${update}\nThere is no copy that this release can read. To start with no history, move ${path.basename(databaseFile)} and its -wal and -shm files away.`;
  return [
    update,
    `Or stay with this release, and use ${shorten(copy.file)}, the copy from before the upgrade:`,
    `1. Run: ${swapCommand(databaseFile, format, copy, true)}`,
    `2. ${lastStep}`,
    describeLoss(copy),
  ].join('\n');
}
