// Which of a branch's commits have reached no other branch, in any form: merged, rebased, picked or squashed.
import {asInput, splitLines} from './command';
import {type Name, splitNames} from './names';
import type {Shadow} from './shadow';

/** Each file that differs, with its mode and object before and after. */
type Delta = Map<Name, {before: string; after: string}>;

type Commit = {id: string; tree: string; summary: string};

type Step = {parent: string; delta: Delta};

const mostOutputBytes = 128 * 1024 * 1024;
const mostMerges = 100;
const rawFlags = ['-z', '--raw', '--no-abbrev', '--no-renames', '-r'];

async function run(shadow: Shadow, args: string[], lines: string[] = []): Promise<Buffer> {
  return (await shadow.read(args, {input: asInput(lines), mostBytes: mostOutputBytes, timeoutSecs: 120})).bytes;
}

/** Reads `rawFlags`' output, in which each commit has a line of its parents before its files. */
function parseSteps(bytes: Buffer): Step[] {
  const steps: Step[] = [{parent: '', delta: new Map()}];
  const fields = splitNames(bytes);
  for (let index = 0; index < fields.length; index++) {
    const [first = '', newMode, oldId, newId] = (fields[index] ?? '').trim().split(' ');
    const change = {before: `${first.slice(1)} ${oldId}`, after: `${newMode} ${newId}`};
    if (first.startsWith(':')) steps.at(-1)?.delta.set(fields[++index] ?? '', change);
    else steps.push({parent: first, delta: new Map()});
  }
  return steps.filter(({delta}) => delta.size > 0);
}

/** The files that the commits touch, under the names that the target has since given them too. */
async function listTouched(shadow: Shadow, commits: Commit[], tip: string, target: string): Promise<Set<Name>> {
  const ids = commits.map(({id}) => id);
  const log = await run(shadow, ['log', '--no-walk', '--format=%P', ...rawFlags, '--stdin'], ids);
  const touched = new Set(parseSteps(log).flatMap(({delta}) => [...delta.keys()]));
  const findRenames = ['diff', '-z', '--name-status', '--find-renames', '--diff-filter=R', `${tip}...${target}`, '--'];
  // Unrelated histories have no renames, and a partial clone may lack what it takes to find them.
  const renames = splitNames(await run(shadow, findRenames).catch(() => Buffer.alloc(0)));
  for (let index = 0; index < renames.length; index += 3)
    if (touched.has(renames[index + 1] ?? '')) touched.add(renames[index + 2] ?? '');
  return touched;
}

/** What merging `tip` into `commit` changes. It is empty for a conflict, and with a git older than 2.38. */
async function tryMerge(shadow: Shadow, commit: string, tip: string): Promise<Delta> {
  const output = await run(shadow, ['merge-tree', '--write-tree', commit, tip]).catch(() => '');
  const tree = /^(\w+)\n$/.exec(output.toString())?.[1];
  return (tree && parseSteps(await run(shadow, ['diff-tree', ...rawFlags, commit, tree]))[0]?.delta) || new Map();
}

/** The last step by which the steps from `first` on have done to the `touched` files just what `wanted` does; or -1. */
function findLastMatch(steps: Step[], first: number, wanted: Delta, touched: Set<Name>): number {
  const sum: Delta = new Map();
  let lastMatch = -1;
  for (const [offset, {delta}] of steps.slice(first).entries()) {
    for (const [name, {before, after}] of delta) {
      const original = sum.get(name)?.before ?? before;
      if (original === after) sum.delete(name);
      else if (touched.has(name) || wanted.has(name)) sum.set(name, {before: original, after});
    }
    const isMatch = sum.size === wanted.size && [...wanted].every(([name, {after}]) => sum.get(name)?.after === after);
    if (isMatch) lastMatch = first + offset;
  }
  return lastMatch;
}

/**
 * A squash leaves no trace but its result. So this looks for a place in the target's history where merging `commit`
 * gives what the target then got. It returns the last step at which the target still had that, or -1.
 */
async function findLanding(shadow: Shadow, commit: string, steps: Step[], touched: Set<Name>): Promise<number> {
  const overlapOf = ({delta}: Step): number => [...delta.keys()].filter(name => touched.has(name)).length;
  const likeliest = steps
    .map((step, index) => ({index, overlap: overlapOf(step), parent: step.parent}))
    .filter(({overlap, parent}) => overlap > 0 && parent !== '')
    .sort((a, b) => b.overlap - a.overlap || b.index - a.index);
  for (const {index, parent} of likeliest.slice(0, mostMerges)) {
    const wanted = await tryMerge(shadow, parent, commit);
    const landing = wanted.size > 0 ? findLastMatch(steps, index, wanted, touched) : -1;
    if (landing !== -1) return landing;
  }
  return -1;
}

/** `commits` are the branch's own, the newest first. What the target did after the squash makes no difference. */
async function wasSquashed(shadow: Shadow, commits: Commit[], tip: string, target: string): Promise<boolean> {
  const history = ['log', '--first-parent', '-m', '--reverse', '--format=%P', ...rawFlags, `${tip}..${target}`, '--'];
  const steps = parseSteps(await run(shadow, history));
  if (steps.length === 0) return false;
  const touched = await listTouched(shadow, commits, tip, target);
  const landing = await findLanding(shadow, tip, steps, touched);
  if (landing === -1) return false;
  // The branch may have gone back to a state that landed once, and so have taken back what landed after that.
  const takenBack = commits.slice(
    1,
    commits.findLastIndex(({tree}) => tree === commits[0]?.tree),
  );
  for (const {id} of takenBack) if ((await findLanding(shadow, id, steps, touched)) > landing) return false;
  return true;
}

/**
 * The commits of `tip` that none of the commits `holders` has, each as a short id and a subject. Those that one of the
 * `targets` has in another form are left out.
 */
export async function listUnmerged(
  shadow: Shadow,
  tip: string,
  holders: string[],
  targets: string[],
): Promise<string[]> {
  const log = await run(
    shadow,
    ['log', '--topo-order', '--format=%H %T %h %s', '--stdin'],
    [tip, ...holders.map(id => `^${id}`)],
  );
  const commits = splitLines(log.toString()).map((line): Commit => {
    const [id = '', tree = '', ...words] = line.split(' ');
    return {id, tree, summary: words.join(' ')};
  });
  const left = new Map(commits.map(({id, summary}) => [id, summary]));
  for (const target of new Set(targets)) {
    if (left.size === 0) break;
    const cherries = await run(shadow, ['cherry', target, tip]).catch(() => '');
    for (const [, id = ''] of cherries.toString().matchAll(/^- (\w+)$/gm)) left.delete(id);
    if (left.size > 0 && (await wasSquashed(shadow, commits, tip, target))) left.clear();
  }
  return [...left.values()];
}
