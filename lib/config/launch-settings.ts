// The settings for starting agents and landing their work. They are the user's alone: nothing of the kind is read from a repository.
import os from 'node:os';
import * as v from 'valibot';
import {mergeWays} from '../core/landing';
import {realFolder} from '../system/files';
import {expandHome} from '../system/paths';
import {amount} from './setting-types';

const folderForm = 'a path with {branch} in it, such as "~/worktrees/{repository}/{branch}"';
const homePrefix = /^(~|\$HOME|\$\{HOME\})(?=\/)/;
const placeholders = /\{repository\}|\{branch\}/g;
const shellCommand = v.string('a shell command, in quotes');

/** A variable, a placeholder or a `~` that we do not fill in, and that would become part of a folder's name. */
function findUnfilled(pattern: string): string | undefined {
  return /^\s*~[^/]*|^\s+|\$\{?\w*\}?|\{[^/}]*\}?|\}|\p{Cc}/u.exec(
    pattern.replace(homePrefix, '').replace(placeholders, 'x'),
  )?.[0];
}

export function fillFolder(pattern: string, repository: string, branch: string): string {
  const filled = pattern.replace(placeholders, part =>
    part === '{branch}' ? branch.replaceAll('/', '-') : repository,
  );
  return homePrefix.test(pattern) ? filled.replace(homePrefix, os.homedir) : filled;
}

const folder = v.pipe(
  v.string(folderForm),
  v.check(
    pattern => findUnfilled(pattern) === undefined,
    ({input}) =>
      `a path without "${findUnfilled(input)}"; only a leading ~ or $HOME, {repository} and {branch} are filled in`,
  ),
  v.includes('{branch}', folderForm),
);

export const worktreeSettings = v.object({
  folder: v.optional(folder, '../{repository}.worktrees/{branch}'),
  setup: v.optional(shellCommand, ''),
  archive_days: v.optional(amount, 14),
});

/** Each overrides the general setting, for one repository. */
export const projectSettings = v.object({
  base: v.optional(v.string('a branch, a tag or a commit, in quotes')),
  setup: v.optional(shellCommand),
  check: v.optional(shellCommand),
  merge: v.optional(v.picklist(mergeWays, '"merge", "no-ff", "squash" or "rebase"')),
});

export type ProjectSettings = v.InferOutput<typeof projectSettings>;

export function expandProjectPath(written: string): string {
  return expandHome(written.replace(homePrefix, '~'));
}

/** `projects` is by each repository's path, as the user wrote that. */
export function settingsOfProject(
  projects: Record<string, ProjectSettings>,
  repository: string,
): ProjectSettings | undefined {
  return Object.entries(projects).find(
    ([written]) => realFolder(expandProjectPath(written)) === realFolder(repository),
  )?.[1];
}
