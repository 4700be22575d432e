// Which of a branch's commits have reached no other branch, in any form: merged, rebased, picked or squashed.
import {asInput, splitLines} from './command';
import {type Name, splitNames} from './names';
import type {Shadow} from './shadow';

/** Each file that differs, with its mode and object before and after. */
type Delta = Map<Name, {before: string; after: string}>;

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
async function listTouched(shadow: Shadow, commits: string[], tip: string, target: string): Promise<Set<Name>> {
  const log = await run(shadow, ['log', '--no-walk', '--format=%P', ...rawFlags, '--stdin'], commits);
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

/** Whether the first of the steps, or the first few together, did to the `touched` files just what `wanted` does. */
function addsUpTo(steps: Step[], wanted: Delta, touched: Set<Name>): boolean {
  const sum: Delta = new Map();
  return steps.some(({delta}) => {
    for (const [name, {before, after}] of delta) {
      const original = sum.get(name)?.before ?? before;
      if (original === after) sum.delete(name);
      else if (touched.has(name) || wanted.has(name)) sum.set(name, {before: original, after});
    }
    return sum.size === wanted.size && [...wanted].every(([name, {after}]) => sum.get(name)?.after === after);
  });
}

/**
 * A squash leaves no trace but its result. So this looks for the place in the target's history where merging the
 * branch, as it is now, gives what the target then got. What the target did afterwards makes no difference.
 */
async function wasSquashed(shadow: Shadow, commits: string[], tip: string, target: string): Promise<boolean> {
  const history = ['log', '--first-parent', '-m', '--reverse', '--format=%P', ...rawFlags, `${tip}..${target}`, '--'];
  const steps = parseSteps(await run(shadow, history));
  if (steps.length === 0) return false;
  const touched = await listTouched(shadow, commits, tip, target);
  const overlapOf = ({delta}: Step): number => [...delta.keys()].filter(name => touched.has(name)).length;
  const likeliest = steps
    .map((step, index) => ({index, overlap: overlapOf(step), parent: step.parent}))
    .filter(({overlap, parent}) => overlap > 0 && parent !== '')
    .sort((a, b) => b.overlap - a.overlap || b.index - a.index);
  for (const {index, parent} of likeliest.slice(0, mostMerges)) {
    const wanted = await tryMerge(shadow, parent, tip);
    if (wanted.size > 0 && addsUpTo(steps.slice(index), wanted, touched)) return true;
  }
  return false;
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
  const log = await run(shadow, ['log', '--format=%H %h %s', '--stdin'], [tip, ...holders.map(id => `^${id}`)]);
  const left = new Map(splitLines(log.toString()).map(line => [line.replace(/ .*/s, ''), line.replace(/^\w+ /, '')]));
  const commits = [...left.keys()];
  for (const target of new Set(targets)) {
    if (left.size === 0) break;
    const cherries = await run(shadow, ['cherry', target, tip]).catch(() => '');
    for (const [, id = ''] of cherries.toString().matchAll(/^- (\w+)$/gm)) left.delete(id);
    if (left.size > 0 && (await wasSquashed(shadow, commits, tip, target))) left.clear();
  }
  return [...left.values()];
}
