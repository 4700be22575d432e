// What a new worktree's branch is cut from.
import {Problem} from '../basics/errors';
import {nearMatches} from '../basics/text';
import type {Config} from '../config/config';
import {settingsOfProject} from '../config/launch-settings';
import {findMainFolder, findTop, readCheckout} from '../git/checkout';
import {findCommit, type Git, openGit, splitLines} from '../git/command';
import {type Cut, shortenRef} from '../git/worktree-mark';
import type {BaseOffer} from '../protocol/data/snapshot';
import {shorten} from '../system/paths';

const mostOffered = 50;

/** Empty unless config.toml names one for this repository. */
export function configuredBase({projects}: Config, checkout: string): string {
  return settingsOfProject(projects, findMainFolder(checkout))?.base ?? '';
}

/** The base that a worktree gets unless the user chooses another. It starts no process; empty outside git. */
export function nameDefaultBase(config: Config, cwd: string): string {
  const {repository, branch} = readCheckout(cwd);
  const checkout = repository && findTop(cwd);
  return (checkout && (configuredBase(config, checkout) || branch)) || '';
}

/** The latest first. */
async function listRefs(git: Git): Promise<string[]> {
  const format = '--format=%(if)%(symref)%(then)%(else)%(refname)%(end)';
  const refs = await git(['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes']);
  return splitLines(refs);
}

export async function offerBases(config: Config, cwd: string): Promise<BaseOffer> {
  const checkout = findTop(cwd);
  const refs = checkout ? await listRefs(await openGit(checkout)) : [];
  return {
    base: nameDefaultBase(config, cwd),
    branches: refs.slice(0, mostOffered).map(shortenRef),
    taken: refs.filter(ref => ref.startsWith('refs/heads/')).map(shortenRef),
  };
}

/** An empty `wanted` is what `checkout` has checked out. Of a branch and a tag with one name, the branch is meant. */
export async function resolveBase(git: Git, checkout: string, wanted: string): Promise<Cut> {
  const names = wanted === '' ? ['HEAD'] : /^-|\p{Cc}/u.test(wanted) ? [] : [`refs/heads/${wanted}`, wanted];
  for (const name of names) {
    const baseCommit = await findCommit(git, name);
    if (baseCommit === '') continue;
    const ref = await git(['rev-parse', '--verify', '--quiet', '--symbolic-full-name', name]);
    return {base: ref.startsWith('refs/') ? ref : '', baseCommit};
  }
  if (wanted === '')
    throw new Problem(`${shorten(checkout)} has no commit yet.`, 'Make one, or start without a worktree.');
  const [near] = nearMatches(wanted, (await listRefs(git)).map(shortenRef));
  throw new Problem(
    `${shorten(checkout)} has no branch, tag or commit called "${wanted}".`,
    near ? `Did you mean ${near}?` : 'Fetch it first, or choose another base.',
  );
}
