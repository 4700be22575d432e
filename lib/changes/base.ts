// What the scopes `uncommitted` and `branch` compare the working files with.
import {Problem} from '../core/errors';
import {emptyTreeOf, listRefs, type Ref, type Repository} from '../git/repository';
import type {Shadow} from '../git/shadow';

export type Base = {id: string; against: string};

const usualDefaults = ['main', 'master', 'trunk', 'develop'];

const abbreviate = (id: string): string => id.slice(0, 7);
const branchOf = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');

export function findLastCommit(repository: Repository): Base {
  const {head} = repository;
  if (head === '') return {id: emptyTreeOf(repository), against: 'an empty repository'};
  return {id: head, against: `the last commit (${abbreviate(head)})`};
}

/** The default branch, here and on the remotes. It is the one that a remote's HEAD names, or else has a usual name. */
async function listDefaultBranches(repository: Repository): Promise<Ref[]> {
  const names = [repository.config.get('init.defaultbranch') ?? [], usualDefaults].flat();
  const refs = await listRefs(repository, ['refs/heads', ...['HEAD', ...names].map(name => `refs/remotes/*/${name}`)]);
  const remoteHeads = refs.filter(({name, target}) => name.startsWith('refs/remotes/') && target !== '');
  const remoteHead = remoteHeads.find(({name}) => name === 'refs/remotes/origin/HEAD') ?? remoteHeads[0];
  const branches = refs.map(ref => ({...ref, name: ref.target || ref.name}));
  const chosen = remoteHead
    ? branchOf(remoteHead.target)
    : names.find(name => branches.some(branch => branchOf(branch.name) === name));
  return branches.filter(({name}) => branchOf(name) === chosen);
}

/** On the default branch itself, that leaves what has not been pushed. */
export async function findBranchPoint(shadow: Shadow): Promise<Base> {
  const {repository} = shadow;
  if (repository.head === '') return findLastCommit(repository);
  const defaults = await listDefaultBranches(repository);
  if (defaults.length === 0)
    throw new Problem('There is no default branch to compare with: no remote names one, and there is no main.');
  const others = defaults.filter(({isCurrent}) => !isCurrent);
  if (!others[0]) return findLastCommit(repository);
  const name = others[0].name.replace(/^refs\/(heads|remotes)\//, '');
  // Given several, git finds the latest commit that HEAD shares with any of them.
  const {bytes} = await shadow.read(['merge-base', repository.head, ...others.map(({id}) => id)]);
  const id = bytes.toString().trim();
  if (id === '') throw new Problem(`This branch shares no commit with ${name}, or the clone is too shallow to tell.`);
  return {id, against: `the merge base with ${name} (${abbreviate(id)})`};
}
