// The files that `git status` would list in the user's own shell, found without running what the repository names.
import {type FilterVerdict, judgeFiltered} from './filters';
import {type Index, readIndex} from './index-file';
import type {Name} from './names';
import type {Shadow} from './shadow';
import {listIgnoreRules} from './submodules';

/** The letters are those of `git status --short`, with `.` for no change. A conflict has `U` on both sides. */
export type StatusEntry = {name: Name; staged: string; unstaged: string; hasModeChanged: boolean};

export type Status = {
  entries: StatusEntry[];
  /** Their bytes differ from the index, yet git calls the working file unchanged, or may do so. */
  masked: Name[];
  /** Files that only their filter can judge, with that filter's name. */
  unsure: Map<Name, string>;
  index: Index;
  /** If they were asked for. A folder with no tracked file is one name, which ends in a slash. */
  untracked: Name[];
  /** The submodules whose own files count, and whether their untracked files do too. */
  submodules: Map<Name, {countsUntracked: boolean}>;
};

function parseEntry(line: string): StatusEntry[] {
  const ordinary = /^1 (.)(.) \S+ \d+ (\d+) (\d+) \w+ \w+ (.*)$/s.exec(line);
  if (ordinary) {
    const [, staged = '', unstaged = '', indexMode, workingMode, name = ''] = ordinary;
    return [{name, staged, unstaged, hasModeChanged: indexMode !== workingMode}];
  }
  const conflicted = /^u (?:\S+ ){9}(.*)$/s.exec(line)?.[1];
  return conflicted ? [{name: conflicted, staged: 'U', unstaged: 'U', hasModeChanged: false}] : [];
}

function readLines(shadow: Shadow, untracked: 'no' | 'normal'): Promise<string[]> {
  // To see whether a submodule's files have changed, git would run there, with that repository's config.
  const flags = [`--untracked-files=${untracked}`, '--no-renames', '--ignore-submodules=dirty'];
  return shadow.list(['status', '--porcelain=v2', '-z', ...flags]);
}

export async function readStatus(shadow: Shadow, listsUntracked: boolean): Promise<Status> {
  const [lines, index] = await Promise.all([readLines(shadow, listsUntracked ? 'normal' : 'no'), readIndex(shadow)]);
  const found = lines.flatMap(parseEntry);
  const entries = new Map(found.map(entry => [entry.name, entry]));
  const gitlinks = [...index].flatMap(([name, {mode}]) => (mode === '160000' ? name : []));
  const [verdicts, rules] = await Promise.all([
    judgeFiltered(shadow, entries, index),
    listIgnoreRules(shadow, gitlinks),
  ]);
  const judged = (wanted: FilterVerdict['verdict']): [Name, string][] =>
    [...verdicts].filter(([, {verdict}]) => verdict === wanted).map(([name, {filter}]) => [name, filter]);
  const ignored = gitlinks.filter(name => rules.get(name) === 'all' && entries.get(name)?.unstaged !== 'U');
  const masked = [...[...judged('clean'), ...judged('unsure')].map(([name]) => name), ...ignored];
  const setUnstaged = (name: Name, unstaged: string): void =>
    void entries.set(name, {name, staged: '.', hasModeChanged: false, ...entries.get(name), unstaged});
  for (const [name] of judged('changed')) setUnstaged(name, 'M');
  for (const name of masked) setUnstaged(name, '.');
  const looked = gitlinks.filter(name => !['all', 'dirty'].includes(rules.get(name) ?? ''));
  return {
    entries: [...entries.values()].filter(({staged, unstaged}) => staged !== '.' || unstaged !== '.'),
    masked,
    unsure: new Map(judged('unsure')),
    index,
    untracked: lines.flatMap(line => (line.startsWith('? ') ? line.slice(2) : [])),
    submodules: new Map(looked.map(name => [name, {countsUntracked: rules.get(name) !== 'untracked'}])),
  };
}
