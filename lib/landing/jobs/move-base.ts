// The last step of a merge: the base moves forward to a commit that is ready, together with its checkout if it has one.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {joinNames, type Name, namesOf, pathOf} from '../../git/names';
import {readRepository} from '../../git/repository';
import type {LandingPlan} from '../../protocol/data/landing';
import {attempt} from '../../system/log';
import {shorten} from '../../system/paths';
import {findHolder, findHolderObstacle} from '../obstacles';
import {listedInInput, listing, type UserGit} from './user-git';

/** A file that the move changes. `entry` is its new mode and object, and is empty if it goes or is a submodule. */
type Incoming = {name: Name; isAdded: boolean; entry: string};

export async function requireUnmoved(git: UserGit, {merge: {target, targetId}}: LandingPlan): Promise<void> {
  const {stdout} = await git.try(['rev-parse', '--verify', '--quiet', `refs/heads/${target}`]);
  if (stdout.toString().trim() !== targetId)
    throw new Problem(`${target} has moved since the merge was shown.`, 'Try again.');
}

async function listIncoming(git: UserGit, from: string, to: string): Promise<Incoming[]> {
  const fields = await git.list(['diff-tree', '-r', '-z', '--no-abbrev', from, to]);
  return fields.flatMap((name, index) => {
    const [, mode = '', , id, status] = fields[index - 1]?.split(' ') ?? [];
    return index % 2 === 1 ? {name, isAdded: status === 'A', entry: /^1[02]/.test(mode) ? `${mode} ${id}` : ''} : [];
  });
}

/**
 * git writes the files before it moves the branch, and a filter, a full disk or a lock can stop it on the way. This
 * takes back only the files that are missing or are exactly the new version, so that no edit of the user's is lost.
 */
async function takeBackFiles(holder: UserGit, folder: string, targetId: string, incoming: Incoming[]): Promise<void> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ainb-index-'));
  const ofNew = {env: {GIT_INDEX_FILE: path.join(scratch, 'index'), GIT_LITERAL_PATHSPECS: '1'}};
  const added = incoming.filter(({entry}) => entry !== '');
  try {
    await holder.read(['update-index', '-z', '--index-info'], {
      ...ofNew,
      input: joinNames(added.map(each => `${each.entry}\t${each.name}`)),
    });
    const differing = new Set(await holder.list(['diff', '-z', '--name-only', '--no-renames'], ofNew));
    const written = namesOf(added).filter(name => !differing.has(name));
    if (written.length > 0)
      await holder.read(['rm', '--force', '--quiet', ...listedInInput], {...ofNew, input: joinNames(written)});
  } finally {
    fs.rmSync(scratch, {recursive: true, force: true});
  }
  const staged = await holder.list(['diff-index', '-z', '--cached', '--name-only', targetId]);
  const names = new Set(namesOf(incoming));
  const toUnstage = staged.filter(name => names.has(name));
  if (toUnstage.length > 0) await holder.read(['reset', '--quiet', targetId, ...listedInInput], listing(toUnstage));
  const missing = incoming.filter(({name, isAdded}) => !isAdded && !fs.existsSync(pathOf(folder, name)));
  // Outside a sparse checkout's cone, a file is missing by right, and git declines to write it.
  if (missing.length > 0) await holder.try(['checkout-index', '--quiet', '-z', '--stdin'], listing(namesOf(missing)));
}

/** Returns the folder in which the base is checked out, or nothing. Once git has begun, no signal stops it halfway. */
export async function moveBase(git: UserGit, plan: LandingPlan, commit: string, stop: AbortSignal): Promise<string> {
  const {target, targetId} = plan.merge;
  const folder = findHolder(await readRepository(plan.top), target);
  const incoming = folder ? await listIncoming(git, targetId, commit) : [];
  const obstacle = folder && (await findHolderObstacle(folder, namesOf(incoming)));
  if (obstacle) throw new Problem(obstacle);
  await requireUnmoved(git, plan);
  stop.throwIfAborted();
  const reason = `ainb merge ${plan.branch}`;
  const flags = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--quiet'];
  const options = {isUnstoppable: true, env: {GIT_REFLOG_ACTION: reason}};
  const hasMoved = folder
    ? await git.in(folder).show(['merge', ...flags, commit], options)
    : await git.show(['update-ref', '-m', reason, `refs/heads/${target}`, commit, targetId], options);
  // A post-merge hook that is killed takes git's exit status with it.
  if (hasMoved || (await git.read(['rev-parse', `refs/heads/${target}`])) === commit) return folder;
  await requireUnmoved(git, plan);
  if (folder) await attempt('taking back a merge', () => takeBackFiles(git.in(folder), folder, targetId, incoming));
  const left = folder && (await findHolderObstacle(folder, namesOf(incoming)));
  throw new Problem(
    `git would not move ${target}${folder && ` in ${shorten(folder)}`}, as it says above.`,
    left && 'Some of its files there are not as they were. `git status` lists them.',
  );
}
