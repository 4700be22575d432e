// What the scopes `uncommitted` and `branch` compare the working files with.
import {Problem} from '../basics/errors';
import {emptyTreeOf, listRefs, type Ref, type Repository, readBranchOrigin, readReflog} from '../git/repository';
import type {Shadow} from '../git/shadow';
import {type Cut, nameBase, readMark, shortenRef} from '../git/worktree-mark';

export type Base = {id: string; against: string};

const usualDefaults = ['main', 'master', 'trunk', 'develop'];

const mostReflogs = 50;

const abbreviate = (id: string): string => id.slice(0, 7);

/** A branch's name, without that of its remote. */
export function branchOf(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
}

export function findLastCommit(repository: Repository): Base {
  const {head} = repository;
  if (head === '') return {id: emptyTreeOf(repository), against: 'an empty repository'};
  return {id: head, against: `the last commit (${abbreviate(head)})`};
}

/** The default branch, here and on the remotes. It is the one that a remote's HEAD names, or else has a usual name. */
export async function listDefaultBranches(repository: Repository): Promise<Ref[]> {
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

/** A branch that was made from `HEAD` has only a commit for its base. That was on the branch whose own reflog reached it. */
async function findBranchAt(repository: Repository, commit: string): Promise<string> {
  const holders = await listRefs(repository, [`--contains=${commit}`, 'refs/heads']);
  const defaults = await listDefaultBranches(repository);
  if (holders.some(({name}) => defaults.some(each => each.name === name))) return '';
  const reached = new RegExp(`^${commit} (?!branch: Created from HEAD$)`, 'm');
  for (const {name, isCurrent} of holders.slice(0, mostReflogs))
    if (!isCurrent && reached.test(await readReflog(repository, name))) return name;
  return '';
}

/** For a worktree that the user made, the reflog of its branch says where that began. */
async function findCutByReflog(repository: Repository): Promise<Cut | null> {
  const refs = await listRefs(repository, ['refs/heads', 'refs/remotes']);
  const current = refs.find(({isCurrent}) => isCurrent);
  const origin = current && (await readBranchOrigin(repository, current.name));
  if (!origin) return null;
  const named = refs.find(({name}) => [name, shortenRef(name)].includes(origin.name))?.name;
  const base = named ?? (origin.name === 'HEAD' ? await findBranchAt(repository, origin.commit) : '');
  // A branch that was made from its own copy on a remote has its work there, and no base.
  return base !== '' && branchOf(base) === branchOf(current.name) ? null : {base, baseCommit: origin.commit};
}

/** What a linked worktree was cut from; null for the main checkout, or if that is not known. */
export async function findCut(repository: Repository): Promise<Cut | null> {
  const {gitFolders} = repository;
  if (gitFolders.own === gitFolders.common) return null;
  const mark = readMark(gitFolders);
  return mark && nameBase(mark) !== '' ? mark : findCutByReflog(repository);
}

/** A base and its upstream, as far as they still exist. */
export async function listBaseRefs(repository: Repository, base: string): Promise<Ref[]> {
  const find = async (name = ''): Promise<Ref[]> =>
    name === '' ? [] : (await listRefs(repository, [name])).filter(ref => ref.name === name);
  const own = await find(base);
  return [...own, ...(await find(own[0]?.upstream))];
}

/** Given several commits, git finds the latest one that HEAD shares with any of them. */
function findMergeBase(shadow: Shadow, refs: Ref[], commits: string[] = []): Promise<string> {
  return shadow.ask(['merge-base', shadow.repository.head, ...refs.map(({id}) => id), ...commits]);
}

/** The commit of the cut still counts after its base has been rebased or deleted, unless git has pruned it. */
export async function listCutCommit(shadow: Shadow, cut: Cut | null): Promise<string[]> {
  if (!cut?.baseCommit) return [];
  const {bytes} = await shadow.read(['rev-parse', '--quiet', '--verify', `${cut.baseCommit}^{commit}`]);
  return bytes.length > 0 ? [cut.baseCommit] : [];
}

/** A branch that was stacked on another is rebased onto the default branch once that other has landed. */
async function chooseBases(shadow: Shadow, bases: Ref[], cutCommit: string | undefined): Promise<Ref[]> {
  if (bases.length === 0) return listDefaultBranches(shadow.repository);
  if (!cutCommit || (await findMergeBase(shadow, [], [cutCommit])) === cutCommit) return bases;
  const defaults = await listDefaultBranches(shadow.repository);
  const latestFork = await findMergeBase(shadow, [...bases, ...defaults]);
  return latestFork === (await findMergeBase(shadow, bases)) ? bases : defaults;
}

/** `refs` are what the checkout is compared with. `isDefault`: they are the default branch, and not its own base. */
export async function findBases(shadow: Shadow): Promise<{refs: Ref[]; isDefault: boolean; cutCommit: string[]}> {
  const cut = await findCut(shadow.repository);
  const bases = await listBaseRefs(shadow.repository, cut?.base ?? '');
  const cutCommit = await listCutCommit(shadow, cut);
  const refs = await chooseBases(shadow, bases, cutCommit[0]);
  return {refs, isDefault: refs !== bases, cutCommit};
}

/** On the default branch itself, that leaves what has not been pushed. */
export async function findBranchPoint(shadow: Shadow): Promise<Base> {
  const {repository} = shadow;
  if (repository.head === '') return findLastCommit(repository);
  const {refs, isDefault, cutCommit} = await findBases(shadow);
  if (refs.length + cutCommit.length === 0)
    throw new Problem('There is no default branch to compare with: no remote names one, and there is no main.');
  const others = refs.filter(({isCurrent}) => !isCurrent);
  if (others.length + cutCommit.length === 0) return findLastCommit(repository);
  const name = shortenRef(others[0]?.name ?? 'its base');
  const id = await findMergeBase(shadow, others, cutCommit);
  if (id === '') throw new Problem(`This branch shares no commit with ${name}, or the clone is too shallow to tell.`);
  const isAtCut = isDefault && (cutCommit.includes(id) || others.length === 0);
  return {
    id,
    against: `${isAtCut ? 'the commit that it was cut from' : `the merge base with ${name}`} (${abbreviate(id)})`,
  };
}
