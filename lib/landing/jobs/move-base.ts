// The last step of a merge: the base moves forward to a commit that is ready, together with its checkout if it has one.
import fs from 'node:fs';
import {messageOf, Problem} from '../../basics/errors';
import {namesOf} from '../../git/names';
import {readRepository} from '../../git/repository';
import type {LandingPlan} from '../../protocol/data/landing';
import {attempt} from '../../system/log';
import {shorten} from '../../system/paths';
import {findHolder, findHolderObstacle} from '../obstacles';
import {listIncoming, takeBackFiles} from './take-back';
import type {UserGit} from './user-git';

/** A disk refuses writes a little before its last block has gone. */
const fullBelowBytes = 64 * 1024;

export async function requireUnmoved(git: UserGit, {merge: {target, targetId}}: LandingPlan): Promise<void> {
  const {stdout} = await git.try(['rev-parse', '--verify', '--quiet', `refs/heads/${target}`]);
  if (stdout.toString().trim() !== targetId)
    throw new Problem(`${target} has moved since the merge was shown.`, 'Try again.');
}

/** git says only that it could not write a file. */
function isOnFullDisk(folder: string): boolean {
  const {bavail, blocks, bsize} = fs.statfsSync(folder);
  return blocks > 0 && bavail * bsize < fullBelowBytes;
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
  const cause = folder && isOnFullDisk(folder) ? ' The disk is full.' : '';
  if (folder) await attempt('taking back a merge', () => takeBackFiles(git.in(folder), folder, targetId, incoming));
  const left = folder && (await findHolderObstacle(folder, namesOf(incoming)).catch(messageOf));
  throw new Problem(
    `git would not move ${target}${folder && ` in ${shorten(folder)}`}, as it says above.${cause}`,
    left && 'Some of its files there may not be as they were. `git status` lists them.',
  );
}
