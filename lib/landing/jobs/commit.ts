// Commits what an agent has left uncommitted in its worktree.
import {Problem} from '../../basics/errors';
import {plural} from '../../basics/text';
import type {LandingPlan} from '../../protocol/data/landing';
import {listedInInput, listing, type UserGit} from './user-git';

/**
 * New files are only marked as to be added, and `git commit --all` stages everything under its own lock. So a commit
 * that fails or is killed leaves what was staged as it was.
 */
export async function commitFiles(git: UserGit, {files, branch}: LandingPlan, message: string): Promise<void> {
  if (files.length === 0) return;
  const untracked = await git.list(['ls-files', '-z', '--others', '--exclude-standard']);
  try {
    if (untracked.length > 0) await git.read(['add', '--intent-to-add', ...listedInInput], listing(untracked));
    // A filtered file that has only been touched, or a staged change that was undone, leaves nothing to commit.
    if ((await git.try(['diff', '--quiet', '--no-ext-diff', 'HEAD', '--'])).code === 0) return;
    process.stderr.write(`Committing ${plural(files.length, 'file')}.\n`);
    if (await git.show(['commit', '--all', '--quiet', `--message=${message}`])) return;
    throw new Problem(
      `The commit on ${branch} failed, as git says above. A hook may have refused it, or signing may have failed.`,
      'The files are still there, uncommitted. Mend that, and try again.',
    );
  } catch (error) {
    const flags = ['--cached', '--force', '--sparse', '--ignore-unmatch', '--quiet'];
    if (untracked.length > 0) await git.try(['rm', ...flags, ...listedInInput], listing(untracked));
    throw error;
  }
}
