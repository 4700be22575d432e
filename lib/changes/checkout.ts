// What has changed in a checkout since one of its commits.
import type {ChangeCount} from '../core/changes';
import {readRepository} from '../git/repository';
import {withShadow} from '../git/shadow';
import {findBranchPoint, findLastCommit} from './base';
import {type Comparison, compare} from './compare';
import {listWorkingFiles} from './working-files';

export async function compareWithCommit(
  top: string,
  scope: 'uncommitted' | 'branch',
  hasLines = true,
): Promise<Comparison & {against: string}> {
  const repository = await readRepository(top);
  return withShadow(repository, undefined, async shadow => {
    const {id, against} = scope === 'branch' ? await findBranchPoint(shadow) : findLastCommit(repository);
    return {...(await compare(shadow, await listWorkingFiles(shadow), {base: id, hasLines})), against};
  });
}

export async function countUncommitted(top: string): Promise<ChangeCount> {
  const {files} = await compareWithCommit(top, 'uncommitted', false);
  const sum = (field: 'added' | 'removed'): number => [...files.values()].reduce((all, file) => all + file[field], 0);
  return {files: files.size, added: sum('added'), removed: sum('removed')};
}
