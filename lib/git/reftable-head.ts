// A reftable repository keeps only a placeholder in its HEAD file, so git itself is asked which branch is checked out.
import fs from 'node:fs';
import path from 'node:path';
import {runGitNow} from './run';

const mostRemembered = 500;

/** By git's folder for the checkout. The list of tables changes whenever a ref there does. */
const known = new Map<string, {tables: string; head: string | null}>();

/** The branch, or the start of the commit's id if there is none. Null if git cannot read the repository. */
export function readReftableHead(top: string, ownGitFolder: string): string | null {
  const tables = fs.readFileSync(path.join(ownGitFolder, 'reftable/tables.list'), 'utf8');
  const earlier = known.get(ownGitFolder);
  if (earlier?.tables === tables) return earlier.head;
  const branch = runGitNow(top, ['symbolic-ref', '--quiet', 'HEAD']).replace(/^refs\/heads\//, '');
  const head = branch || runGitNow(top, ['rev-parse', '--verify', 'HEAD']).slice(0, 7) || null;
  if (known.size >= mostRemembered) known.clear();
  known.set(ownGitFolder, {tables, head});
  return head;
}
