// A checkout's files, now or at the end of a turn, as a commit and a patch on top of it.
import {Problem} from '../basics/errors';
import {findCut} from '../changes/base';
import type {SessionCheckout} from '../changes/service';
import {readCheckout} from '../git/checkout';
import type {Name} from '../git/names';
import {readRepository} from '../git/repository';
import {withShadow} from '../git/shadow';
import type {Cut} from '../git/worktree-mark';
import {shorten} from '../system/paths';
import {describeCrowds} from './changes';
import {withHistory, writePatch} from './difference';
import type {TurnFacts, Work} from './records';
import {isGitlink, listUncopied, readTree, takeSnapshot, workOf} from './snapshot';

/** `cut` is the base that the copy gets. It lacks the changes of the `uncopied` files, and what `gaps` say. */
export type WorkCopy = {commit: string; cut: Cut; patch: Buffer; uncopied: Name[]; gaps: string[]};

const mostPatchBytes = 96 * 1024 * 1024;

function describeWork(top: string, commit: string, work: Work, shadowFolders: string[]) {
  if (commit === '') throw new Problem(`${shorten(top)} had no commit yet, so no worktree can be made of it.`);
  return withHistory(
    top,
    async shadow => {
      const committed = await readTree(shadow, commit);
      const changes = [...work]
        .map(([name, after]) => ({name, before: committed.get(name) ?? '', after}))
        .filter(({before, after}) => before !== after && !isGitlink(before) && !isGitlink(after));
      const {branch} = readCheckout(top);
      const cut = (await findCut(shadow.repository)) ?? {
        base: branch ? `refs/heads/${branch}` : '',
        baseCommit: commit,
      };
      return {commit, cut, patch: (await writePatch(shadow, changes, mostPatchBytes)).bytes};
    },
    shadowFolders,
  );
}

export async function copyWork({top, folder}: SessionCheckout): Promise<WorkCopy> {
  return withShadow(await readRepository(top), undefined, async shadow => {
    const now = await takeSnapshot(shadow, folder);
    const described = await describeWork(top, shadow.repository.head, workOf(now), [shadow.folder]);
    return {...described, uncopied: listUncopied(now), gaps: describeCrowds(now.crowded)};
  });
}

export async function copyWorkAt(turn: TurnFacts, work: Work | null): Promise<WorkCopy> {
  const {number, top, endCommit, problem, uncopied, changes} = turn;
  if (problem || !work) throw new Problem(`The files at the end of turn ${number} are not known. ${problem}`.trim());
  const gaps = changes.some(({doubt}) => doubt)
    ? [`The files may differ from those at the end of turn ${number}: its diff says where.`]
    : [];
  return {...(await describeWork(top, endCommit, work, [])), uncopied, gaps};
}
