// An event's time is its spool file's. To give an agent a past, its hooks first write to a spool that the daemon does
// not watch, and the files are backdated on their way to the real one.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {Problem} from '../basics/errors';
import {isComplete} from '../protocol/spool-file';
import {paths} from '../system/paths';

const patienceMs = 20_000;

export function createPast(past: string, ainbHome: string): void {
  fs.mkdirSync(path.join(past, 'spool'), {recursive: true});
  // With these two, a hook that waits gets its answer from the real daemon.
  for (const name of [paths.pid, paths.replies].map(file => path.basename(file))) {
    fs.symlinkSync(path.join(ainbHome, name), path.join(past, name));
  }
}

/** Passes on one event for each of `times`, in the order in which they were fired. */
export async function backdate(past: string, ainbHome: string, times: Date[]): Promise<void> {
  const spool = path.join(past, 'spool');
  const deadline = Date.now() + patienceMs;
  const list = (): string[] => fs.readdirSync(spool).map(name => path.join(spool, name));
  while (list().filter(file => isComplete(fs.readFileSync(file))).length < times.length) {
    if (Date.now() > deadline) throw new Problem('A scripted agent did not start.', 'Run `ainb demo` again.');
    await delay(5);
  }
  // Within one tick of a coarse clock, the later hook has the higher pid.
  const files = list().sort(
    (a, b) => fs.statSync(a).mtimeMs - fs.statSync(b).mtimeMs || a.localeCompare(b, 'en', {numeric: true}),
  );
  for (const [index, file] of files.entries()) {
    const time = times[index] ?? new Date();
    fs.utimesSync(file, time, time);
    fs.renameSync(file, path.join(ainbHome, 'spool', path.basename(file)));
  }
}
