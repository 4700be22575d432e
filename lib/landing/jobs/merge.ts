// Commits, checks and merges an agent's work. Only the last step touches the base.
import {Problem} from '../../basics/errors';
import {quoteForShell} from '../../basics/text';
import {explainOldGit} from '../../git/merge-tree';
import {chooseMessage, type LandingPlan, type MergeOptions} from '../../protocol/data/landing';
import {portableWord, shorten} from '../../system/paths';
import {commitFiles} from './commit';
import {integrate} from './integrate';
import type {UserGit} from './user-git';

type MergePorts = {
  /** Runs the project's check, and returns its exit status. */
  check: () => Promise<number>;
  /** The folder in which the target is checked out by now. It throws if that cannot take the merge. */
  findFolder: () => Promise<string>;
  /** Aborted once the user has pressed Ctrl-C. */
  stop: AbortSignal;
};

/** Returns the branch's commit. Untracked files count only before the check, which may leave some. */
async function requireCommitted(git: UserGit, {branch}: LandingPlan, untracked: 'normal' | 'no'): Promise<string> {
  const status = await git.read(['status', '--porcelain', `--untracked-files=${untracked}`]);
  const current = (await git.try(['symbolic-ref', '--quiet', 'HEAD'])).stdout.toString().trim();
  return status === '' && current === `refs/heads/${branch}` ? git.read(['rev-parse', 'HEAD']) : '';
}

async function requireUnmoved(git: UserGit, {merge: {target, targetId}}: LandingPlan): Promise<void> {
  const {stdout} = await git.try(['rev-parse', '--verify', '--quiet', `refs/heads/${target}`]);
  if (stdout.toString().trim() !== targetId)
    throw new Problem(`${target} has moved since the merge was shown.`, 'Try again.');
}

/** git itself refuses to overwrite an uncommitted or an ignored file. Once it has begun, nothing stops it halfway. */
async function moveBase(git: UserGit, plan: LandingPlan, folder: string, commit: string): Promise<void> {
  const {target, targetId} = plan.merge;
  const reason = `ainb merge ${plan.branch}`;
  const flags = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--quiet'];
  await requireUnmoved(git, plan);
  const options = {isUnstoppable: true, env: {GIT_REFLOG_ACTION: reason}};
  const holder = git.in(folder);
  const indexBefore = folder && (await holder.read(['write-tree']));
  const hasMoved = folder
    ? await holder.show(['merge', ...flags, commit], options)
    : await git.show(['update-ref', '-m', reason, `refs/heads/${target}`, commit, targetId], options);
  // A post-merge hook that is killed takes git's exit status with it.
  if (hasMoved || (await git.read(['rev-parse', `refs/heads/${target}`])) === commit) return;
  await requireUnmoved(git, plan);
  // git writes the files before it moves the branch, and a hook or a lock can still stop that.
  if (folder && (await holder.read(['write-tree'])) !== indexBefore)
    await holder.read(['read-tree', '-m', '-u', commit, targetId], options);
  throw new Problem(`git would not move ${target}${folder && ` in ${shorten(folder)}`}, as it says above.`);
}

function describeUndo({merge: {target, targetId}}: LandingPlan, folder: string, common: string): string {
  const old = targetId.slice(0, 12);
  const command = folder ? `reset --keep ${old}` : `branch --force ${quoteForShell(target)} ${old}`;
  return `\`git -C ${portableWord(folder || common)} ${command}\` takes the merge back.`;
}

async function land(git: UserGit, plan: LandingPlan, options: MergeOptions, ports: MergePorts): Promise<string[]> {
  const {branch, check, merge, files} = plan;
  const {target, startId} = merge;
  const oldGit = explainOldGit(await git.read(['version']));
  if (oldGit) throw new Problem(oldGit, 'Update git, or open a pull request.');
  const message = chooseMessage(plan, options);
  await commitFiles(git, plan, options.message || plan.messages.files);
  const tip = await requireCommitted(git, plan, plan.isOwnCheckout ? 'no' : 'normal');
  if (tip === '')
    throw new Problem(`Files of ${branch} changed while it was being committed.`, 'Look at them, and try again.');
  const exitCode = check === '' ? 0 : await ports.check();
  if (exitCode !== 0 && !ports.stop.aborted)
    throw new Problem(`The check failed, with exit status ${exitCode}.`, 'The inbox can hand its output to the agent.');
  ports.stop.throwIfAborted();
  await requireUnmoved(git, plan);
  const isNamed = options.way === 'squash' || files.length === 0;
  const mergeMessage = isNamed ? message : chooseMessage({...plan, files: []}, {...options, message: ''});
  const commit = await integrate(git, {way: options.way, tip, startId, target, message: mergeMessage});
  if ((await requireCommitted(git, plan, 'no')) !== tip)
    throw new Problem(
      `${branch} has changed since it was ${check ? 'checked' : 'shown'}.`,
      'Look at it, and try again.',
    );
  const folder = await ports.findFolder();
  const common = await git.read(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  ports.stop.throwIfAborted();
  await moveBase(git, plan, folder, commit);
  const verb = {merge: 'Merged', 'no-ff': 'Merged', squash: 'Squashed', rebase: 'Rebased'}[options.way];
  return [
    `${verb} ${branch} into ${target}, which is now at ${commit.slice(0, 7)}.`,
    describeUndo(plan, folder, common),
  ];
}

/** Returns what to tell the user. */
export async function mergeWork(
  git: UserGit,
  plan: LandingPlan,
  options: MergeOptions,
  ports: MergePorts,
): Promise<string[]> {
  try {
    return await land(git, plan, options, ports);
  } catch (error) {
    const outcome = `Nothing was merged into ${plan.merge.target}.`;
    if (ports.stop.aborted) throw new Problem(`Stopped. ${outcome}`, '', 130);
    throw error instanceof Problem ? new Problem(`${error.message} ${outcome}`, error.remedy) : error;
  }
}
