// Commits, checks and merges an agent's work. Only the last step touches the base.
import {codeOf, Problem} from '../../basics/errors';
import {quoteForShell} from '../../basics/text';
import {findGitFolders} from '../../git/checkout';
import {writeLanded} from '../../git/landed-mark';
import {explainOldGit} from '../../git/merge-tree';
import {chooseMessage, type LandingPlan, type MergeOptions} from '../../protocol/data/landing';
import {attempt} from '../../system/log';
import {portableWord} from '../../system/paths';
import {commitFiles} from './commit';
import {integrate} from './integrate';
import {moveBase, requireUnmoved} from './move-base';
import type {UserGit} from './user-git';

type MergePorts = {
  /** Runs the project's check, and returns its exit status. */
  check: () => Promise<number>;
  /** Aborted once the user has pressed Ctrl-C. */
  stop: AbortSignal;
};

/** Returns the branch's commit. Untracked files count only before the check, which may leave some. */
async function requireCommitted(git: UserGit, {branch}: LandingPlan, untracked: 'normal' | 'no'): Promise<string> {
  const status = await git.read(['status', '--porcelain', `--untracked-files=${untracked}`]);
  const current = (await git.try(['symbolic-ref', '--quiet', 'HEAD'])).stdout.toString().trim();
  return status === '' && current === `refs/heads/${branch}` ? git.read(['rev-parse', 'HEAD']) : '';
}

function describeUndo({merge: {target, targetId}}: LandingPlan, folder: string, common: string): string {
  const old = targetId.slice(0, 12);
  const command = folder ? `reset --keep ${old}` : `branch --force ${quoteForShell(target)} ${old}`;
  return `\`git -C ${portableWord(folder || common)} ${command}\` takes the merge back.`;
}

async function land(git: UserGit, plan: LandingPlan, options: MergeOptions, ports: MergePorts): Promise<string[]> {
  const {branch, check, merge, files} = plan;
  const {target, startId, landedId} = merge;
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
  const commit = await integrate(git, {way: options.way, tip, startId, landedId, target, message: mergeMessage});
  if ((await requireCommitted(git, plan, 'no')) !== tip)
    throw new Problem(
      `${branch} has changed since it was ${check ? 'checked' : 'shown'}.`,
      'Look at it, and try again.',
    );
  const {own, common} = findGitFolders(plan.top);
  const folder = await moveBase(git, plan, commit, ports.stop);
  // The base has moved, so a failure here must not pass for the merge's.
  await attempt('marking a branch as landed', () => writeLanded(own, {tip, commit}));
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
    if (codeOf(error) === 'ENOSPC') throw new Problem(`The disk is full. ${outcome}`, 'Make room, and try again.');
    throw error instanceof Problem ? new Problem(`${error.message} ${outcome}`, error.remedy) : error;
  }
}
