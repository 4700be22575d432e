// Takes a branch out of a repository with its reflog and its settings, and puts it back.
import {findCommit, type Git, splitLines} from '../git/command';
import {parseSetting} from '../git/repository';
import type {SavedBranch} from './entry';

export type Branch = Omit<SavedBranch, 'isTaken' | 'isCheckedOut'>;

async function readReflog(git: Git, ref: string): Promise<Branch['reflog']> {
  const format = '--format=%H%x00%gn%x00%ge%x00%gD%x00%gs';
  const log = await git(['log', '--walk-reflogs', '--no-show-signature', '--date=raw', format, ref, '--']);
  const entries = splitLines(log)
    .reverse()
    .map(line => {
      const [id = '', name = '', email = '', selector = '', message = ''] = line.split('\0');
      return {id, name, email, date: /\{(.*)\}$/.exec(selector)?.[1] ?? '', message};
    });
  // git writes no entry for an update that changes nothing, so such entries cannot be put back.
  return entries.filter(({id}, index) => id !== entries[index - 1]?.id);
}

async function readSettings(git: Git, name: string): Promise<SavedBranch['config']> {
  const entries = (await git(['config', '--local', '--list', '-z'])).split('\0');
  return entries.map(parseSetting).filter(([key]) => /^branch\.(.+)\.[^.]+$/s.exec(key)?.[1] === name);
}

/** Null if there is no such branch. */
export async function readBranch(git: Git, name: string): Promise<Branch | null> {
  const ref = `refs/heads/${name}`;
  const tip = await findCommit(git, ref);
  if (tip === '') return null;
  const [reflog, config] = await Promise.all([readReflog(git, ref), readSettings(git, name)]);
  return {name, tip, reflog, config};
}

/** Whether `present` is the saved branch, or what a restore had made of it so far, and not a new one of that name. */
export function isSameBranch(saved: SavedBranch, present: Branch): boolean {
  const beginsAlike =
    (saved.reflog[0]?.date ?? '') === (present.reflog[0]?.date ?? '') &&
    saved.reflog[0]?.message === present.reflog[0]?.message;
  const ids = [...saved.reflog.map(({id}) => id), saved.tip];
  const isOnItsWay = present.reflog.every(({id}, index) => id === ids[index]) && ids.includes(present.tip);
  return saved.reflog.length === 0 ? present.tip === saved.tip : beginsAlike && isOnItsWay;
}

/** It stays if it has changed since it was saved. git refuses if it is checked out elsewhere. */
export async function removeBranch(git: Git, saved: SavedBranch): Promise<void> {
  const present = await readBranch(git, saved.name);
  if (present && isSameBranch(saved, present)) await git(['branch', '--quiet', '-D', '--', saved.name]);
}

/** It fails, and changes nothing, if the branch exists. */
export async function recreateBranch(git: Git, {name, tip, reflog, config}: SavedBranch): Promise<void> {
  const ref = `refs/heads/${name}`;
  let previous = '';
  for (const {id, name: committer, email, date, message} of reflog) {
    const env = {
      GIT_COMMITTER_NAME: committer || 'unknown',
      GIT_COMMITTER_EMAIL: email,
      GIT_COMMITTER_DATE: `@${date}`,
    };
    await git(['update-ref', '--create-reflog', ...(message ? ['-m', message] : []), ref, id, previous], {env});
    previous = id;
  }
  if (previous !== tip) await git(['update-ref', ref, tip, previous]);
  if ((await readSettings(git, name)).length > 0)
    await git(['config', '--local', '--remove-section', `branch.${name}`]);
  for (const [key, value] of config) await git(['config', '--local', '--add', '--', key, value]);
}
