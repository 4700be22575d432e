// A filter, such as Git LFS or git-crypt, stores a file in one form and checks it out in another. We run none, so such a
// file is judged as git judges it before it turns to the filter: by the size and the times that the index has noted.
import type {BigIntStats} from 'node:fs';
import fs from 'node:fs/promises';
import {mayHaveFilter} from './attributes';
import type {Index} from './index-file';
import {judgeLfsFiles} from './lfs';
import {joinNames, type Name, pathOf} from './names';
import type {Repository} from './repository';
import {mostListingBytes, type Shadow} from './shadow';

export type FilterVerdict = {filter: string; verdict: 'clean' | 'changed' | 'unsure'};

type NotedStats = {changedNs: bigint; modifiedNs: bigint; size: bigint};

const secondNs = 1_000_000_000n;

/** The filter or the merge driver that the attributes give each file, for those that have one. It need not be set up. */
export async function findFilters(
  shadow: Shadow,
  names: Name[],
  kind: 'filter' | 'merge' = 'filter',
): Promise<Map<Name, string>> {
  const filters = new Map<Name, string>();
  if (names.length === 0) return filters;
  const fields = await shadow.list(['check-attr', '-z', '--stdin', kind], joinNames(names));
  for (let index = 0; index < fields.length; index += 3) {
    const [name = '', , filter = ''] = fields.slice(index, index + 3);
    if (!['unspecified', 'unset', 'set'].includes(filter)) filters.set(name, filter);
  }
  return filters;
}

function hasFilters({config}: Repository): boolean {
  return [...config.keys()].some(name => name.startsWith('filter.'));
}

/** Only those that git would run as it reads the file. */
export async function findActiveFilters(shadow: Shadow, names: Name[]): Promise<Map<Name, string>> {
  const {config} = shadow.repository;
  const filters = hasFilters(shadow.repository) ? await findFilters(shadow, names) : [];
  const isActive = (filter: string): boolean =>
    !!(config.get(`filter.${filter}.clean`) || config.get(`filter.${filter}.process`));
  return new Map([...filters].filter(([, filter]) => isActive(filter)));
}

async function readNotedStats(shadow: Shadow): Promise<Map<Name, NotedStats>> {
  const {bytes} = await shadow.read(['ls-files', '-z', '--debug'], {mostBytes: mostListingBytes});
  const entry = /([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n/gy;
  const toNs = (seconds = '', rest = ''): bigint => BigInt(seconds) * secondNs + BigInt(rest);
  return new Map(
    [...bytes.toString('latin1').matchAll(entry)].map(([, name = '', ...numbers]) => [
      name,
      {
        changedNs: toNs(numbers[0], numbers[1]),
        modifiedNs: toNs(numbers[2], numbers[3]),
        size: BigInt(numbers[4] ?? ''),
      },
    ]),
  );
}

function judgeByStats(now: BigIntStats, noted: NotedStats, indexWrittenNs: bigint): FilterVerdict['verdict'] {
  // The index has 32 bits for the size, and 0 there if git is to read the file in any case.
  const size = BigInt.asUintN(32, now.size);
  if (noted.size !== 0n && noted.size !== size) return 'changed';
  const isSame = noted.size === size && noted.modifiedNs === now.mtimeNs && noted.changedNs === now.ctimeNs;
  // A file that is as new as the index may have been written again within the same tick of the clock.
  return isSame && now.mtimeNs < indexWrittenNs ? 'clean' : 'unsure';
}

/** `entries` are the shadow's own verdicts, which know of no filter. */
export async function judgeFiltered(
  shadow: Shadow,
  entries: Map<Name, {unstaged: string; hasModeChanged: boolean}>,
  index: Index,
): Promise<Map<Name, FilterVerdict>> {
  const verdicts = new Map<Name, FilterVerdict>();
  if (!hasFilters(shadow.repository) || !mayHaveFilter(shadow, index.keys(), index)) return verdicts;
  // This lists every file that was touched, even if it has the very bytes that the index has.
  const touched = await shadow.list(['diff-files', '-z', '--name-only', '--ignore-submodules=all']);
  const isUpToFilter = (name: Name): boolean => {
    const {unstaged = '.', hasModeChanged = false} = entries.get(name) ?? {};
    return !!index.get(name)?.mode.startsWith('100') && ['.', 'M'].includes(unstaged) && !hasModeChanged;
  };
  const filters = await findActiveFilters(shadow, touched.filter(isUpToFilter));
  if (filters.size === 0) return verdicts;
  const notedStats = await readNotedStats(shadow);
  for (const [name, filter] of filters) {
    const now = await fs.lstat(pathOf(shadow.repository.top, name), {bigint: true}).catch(() => null);
    const noted = notedStats.get(name);
    verdicts.set(name, {filter, verdict: now && noted ? judgeByStats(now, noted, shadow.indexWrittenNs) : 'unsure'});
  }
  const inLfs = [...verdicts]
    .filter(([, {filter, verdict}]) => filter === 'lfs' && verdict === 'unsure')
    .map(([name]) => ({name, id: index.get(name)?.id ?? '', isAsStored: entries.get(name)?.unstaged !== 'M'}));
  for (const [name, verdict] of await judgeLfsFiles(shadow, inLfs)) verdicts.set(name, {filter: 'lfs', verdict});
  return verdicts;
}
