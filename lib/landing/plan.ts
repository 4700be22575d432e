// What landing a checkout's work would do, and what stands in its way. Like a survey, it runs nothing and changes nothing.
import {Problem} from '../basics/errors';
import {listSome, plural} from '../basics/text';
import {branchOf, listDefaultBranches} from '../changes/base';
import {findUntrackedScope} from '../changes/project';
import {stampWork, takeWorkSnapshot} from '../changes/work-snapshot';
import {listChanged, listWorkingFiles, type WorkingFiles} from '../changes/working-files';
import type {MergeWay} from '../core/landing';
import {findUnfinished} from '../git/checkout';
import {explainDaemonsGit, findConflicts} from '../git/merge-tree';
import {type Name, showName} from '../git/names';
import {listRefs, type Repository, readRepository} from '../git/repository';
import {type Shadow, withShadow} from '../git/shadow';
import {shortenRef} from '../git/worktree-mark';
import type {LandingPlan} from '../protocol/data/landing';
import {shorten} from '../system/paths';
import {countCommits, findPosition, type Position} from './branches/standing';
import {listTouched} from './branches/survey';
import {type MessageSources, suggestMessages} from './messages';
import {findCommitObstacle, findHolder, findHolderObstacle, findSubmoduleObstacle, nameAll} from './obstacles';
import {chooseRemote} from './remotes';

/** `busy` says that an agent is in a turn in the checkout, and is empty if none is. */
export type PlanOrder = Pick<LandingPlan, 'name' | 'title' | 'top' | 'check'> & {
  folder: string;
  busy: string;
  way: MergeWay | undefined;
  isFollowed: boolean;
  said: Omit<MessageSources, 'branch' | 'commits'>;
};

/** `changed` are the uncommitted files. */
type Scene = {
  shadow: Shadow;
  position: Position;
  working: WorkingFiles;
  changed: Name[];
  branch: string;
  isOwnCheckout: boolean;
};
type MergePlan = Omit<LandingPlan['merge'], 'way'>;

const noMerge = {
  target: '',
  targetId: '',
  folder: '',
  startId: '',
  landedId: '',
  behind: 0,
  conflicts: [],
  warnings: [],
};

/** The commit to build on: the target's own, or a newer one of its upstream that the branch already has. */
async function findStart({shadow, position: {holders}}: Scene, targetId: string): Promise<string> {
  const shared = await shadow.ask(['merge-base', shadow.repository.head, ...holders.map(({id}) => id)]);
  if ((await countCommits(shadow, shared, [targetId])) === 0) return targetId;
  return (await countCommits(shadow, targetId, [shared])) === 0 ? shared : '';
}

async function listMergeWarnings({shadow, position}: Scene, target: string, folder: string): Promise<string[]> {
  const {cutCommit, holders} = position;
  const isCutKept = cutCommit !== '' && (await countCommits(shadow, cutCommit, [shadow.repository.head])) === 0;
  const inherited =
    isCutKept && !position.landed
      ? await countCommits(
          shadow,
          cutCommit,
          holders.map(({id}) => id),
        )
      : 0;
  const defaults = await listDefaultBranches(shadow.repository);
  const usual = branchOf(defaults[0]?.name ?? target);
  return [
    inherited > 0 &&
      `That includes ${plural(inherited, 'commit')} from before this branch was cut, which ${target} lacks`,
    usual !== target && `Leave ${usual} as it is: ${target} is the base${folder && `, in ${shorten(folder)}`}`,
  ].filter(warning => warning !== false);
}

async function planMerge(scene: Scene, agentFolder: string): Promise<MergePlan> {
  const {shadow, position, working, changed, isOwnCheckout} = scene;
  const {repository} = shadow;
  const {local, base, landed: landedId} = position;
  const target = local ? branchOf(local.name) : branchOf(shortenRef(base.name));
  const refuse = (obstacle: string): MergePlan => ({...noMerge, target, obstacle});
  if (!local)
    return refuse(`Its base, ${shortenRef(base.name)}, has no local branch to merge into. Open a pull request.`);
  if (isOwnCheckout && changed.length > 0)
    return refuse(
      `The uncommitted files in ${shorten(repository.top)} may be your own, so ainb does not commit them: ${nameAll(changed)}. Commit what should land.`,
    );
  const oldGit = await explainDaemonsGit();
  if (oldGit) return refuse(`${oldGit} Update git, or open a pull request.`);
  const startId = await findStart(scene, local.id);
  if (startId === '') return refuse(`${target} and its upstream have diverged. Pull ${target} first.`);
  const behind = await countCommits(shadow, startId, [repository.head]);
  const {commit} = await takeWorkSnapshot(shadow, working, agentFolder);
  const conflicts = behind === 0 ? [] : (await findConflicts(shadow, startId, commit, landedId)).map(showName);
  const folder = findHolder(repository, target);
  const warnings = await listMergeWarnings(scene, target, folder);
  const plan = {target, targetId: local.id, folder, startId, landedId, behind, conflicts, warnings};
  if (conflicts.length > 0) return {...plan, obstacle: `It conflicts with ${target} in ${listSome(conflicts)}.`};
  const shared = landedId || (await shadow.ask(['merge-base', local.id, commit]));
  const incoming = [...(await listTouched(shadow, shared, commit)).keys(), ...changed];
  return {...plan, obstacle: folder && (await findHolderObstacle(folder, incoming))};
}

async function planPush(scene: Scene): Promise<Omit<LandingPlan['push'], 'isFollowed'>> {
  const {shadow, position, changed, branch, isOwnCheckout} = scene;
  const {repository} = shadow;
  const base = branchOf(position.base.name);
  const remote = chooseRemote(repository.config, branch, base);
  const refuse = (obstacle: string): Omit<LandingPlan['push'], 'isFollowed'> => ({
    remote,
    base,
    warnings: [],
    obstacle,
  });
  if (remote === '')
    return refuse('This repository has no remote to push to. Add one with `git remote add origin URL`.');
  if (base.startsWith('refs/')) return refuse(`Its base, ${shortenRef(base)}, is not a branch.`);
  if (isOwnCheckout && position.ahead === 0)
    return refuse('The branch has no commit of its own. Commit what should land.');
  const published = (await listRefs(repository, [`refs/remotes/*/${base}`])).map(({id}) => id);
  const unpushed = published.length > 0 ? await countCommits(shadow, position.fork, published) : 0;
  const left = isOwnCheckout ? changed.length : 0;
  const warnings = [
    unpushed > 0 && `That also publishes ${plural(unpushed, 'commit')} of ${base} that you have not pushed`,
    left > 0 && `Leave ${plural(left, 'uncommitted file')} out, since this checkout is your own`,
  ];
  return {remote, base, warnings: warnings.filter(warning => warning !== false), obstacle: ''};
}

async function findWorkObstacle({shadow, position, working, changed, isOwnCheckout}: Scene): Promise<string> {
  const {top, head} = shadow.repository;
  const submodules = [...working.status.submodules.keys()];
  const touched = await listTouched(shadow, submodules.length > 0 ? position.fork : head, head);
  const moved = submodules.filter(name => touched.has(name) || changed.includes(name));
  return (isOwnCheckout ? '' : await findCommitObstacle(top, working)) || findSubmoduleObstacle(top, moved);
}

async function listMessages({shadow, position: {holders, fork}}: Scene): Promise<string[]> {
  const range = [shadow.repository.head, '--not', fork, ...holders.map(({id}) => id), '--'];
  const {bytes} = await shadow.read(['log', '-z', '--no-merges', '--reverse', '--format=%B', ...range]);
  return bytes
    .toString()
    .split('\0')
    .slice(0, -1)
    .map(message => message.trim());
}

/** During a rebase or on a detached HEAD, no branch is current. */
async function findBranch(repository: Repository): Promise<string> {
  const {top} = repository;
  const unfinished = findUnfinished(top);
  if (unfinished)
    throw new Problem(`${unfinished} is not finished in ${shorten(top)}.`, 'Have it finished or aborted.');
  const current = (await listRefs(repository, ['refs/heads'])).find(({isCurrent}) => isCurrent);
  if (current) return branchOf(current.name);
  throw new Problem(`${shorten(top)} is on no branch, or has no commit yet.`, 'Commit its work to a branch first.');
}

/** Throws where the checkout has no branch to land. */
export async function planLanding(order: PlanOrder): Promise<LandingPlan> {
  const {name, title, top, check, folder, busy, isFollowed} = order;
  const repository = await readRepository(top);
  const {head, gitFolders, config} = repository;
  const branch = await findBranch(repository);
  return withShadow(repository, undefined, async shadow => {
    const position = await findPosition(shadow);
    if (!position || position.isOnBase || branchOf(position.base.name) === branch)
      throw new Problem(
        `${title} works on ${branch}, which has no other branch as its base.`,
        'There is nothing to land.',
      );
    const isOwnCheckout = gitFolders.own === gitFolders.common;
    const working = await listWorkingFiles(shadow, {
      untrackedIn: isOwnCheckout ? findUntrackedScope(repository, folder) : '',
    });
    // A worktree may lie inside the main checkout, and is no work of that checkout's.
    const changed = [...listChanged(working), ...working.status.unsure.keys()].filter(
      each => !isOwnCheckout || !each.endsWith('/'),
    );
    const scene = {shadow, position, working, changed, branch, isOwnCheckout};
    const files = isOwnCheckout ? [] : changed.map(showName);
    const isEmpty = changed.length === 0 && (position.ahead === 0 || position.isMerged);
    const nothing = position.isMerged ? `${branch} is merged already.` : `${branch} has no work of its own yet.`;
    const obstacle = busy || (isEmpty ? nothing : await findWorkObstacle(scene));
    const [commits, push] = await Promise.all([listMessages(scene), planPush(scene)]);
    const merge = obstacle ? {...noMerge, target: push.base, obstacle} : await planMerge(scene, folder);
    const way = order.way ?? (config.get('merge.ff') === 'false' ? 'no-ff' : 'merge');
    return {
      name,
      title,
      top,
      branch,
      digest: stampWork(head, working),
      isOwnCheckout,
      isEmpty,
      ahead: position.isMerged ? 0 : position.ahead,
      files,
      check,
      messages: suggestMessages({...order.said, branch, commits}, files.length > 0),
      merge: {...merge, way},
      push: {...push, isFollowed, obstacle: obstacle || push.obstacle},
    };
  });
}
