// The two promises about git, as properties. Each takes a layout from random-git.js.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describeWorktree, letGitForget} from './archive.js';
import {openCheckout, startSessionIn} from './git.js';
import {history, makeLayout, play} from './random-git.js';

let made = 0;

const check = (seed, numRuns, property) =>
  fc.assert(fc.asyncProperty(history, history, property), {
    seed: Number(process.env.AINB_SEED ?? seed),
    numRuns,
    endOnFailure: true,
    includeErrorInReport: true,
  });

const listed = ({files}) => [...new Set(files.flatMap(file => [file.path, file.oldPath]).filter(Boolean))].sort();

const askGit = ({git}, ...args) =>
  git('--no-optional-locks', ...args)
    .split('\0')
    .filter(Boolean);

const statusOf = checkout => {
  const hidesUntracked = checkout.git('config', '--default=normal', 'status.showUntrackedFiles') === 'no';
  // The branch's line comes first, so that no space is trimmed from the first file's.
  const lines = askGit(
    checkout,
    'status',
    '--porcelain',
    '-bz',
    '--no-renames',
    hidesUntracked ? '-uno' : '-uall',
  ).slice(1);
  return {
    all: [...new Set(lines.map(line => line.slice(3)))].sort(),
    untracked: lines.filter(line => line.startsWith('??')).map(line => line.slice(3)),
  };
};

/** Our list of files equals git's, but for a file that the diff names as one that only its filter can judge. */
export const checkAgreement = (desk, layout, {seed, numRuns}) => {
  const main = makeLayout(desk, `repository-${made++}`, layout);
  return check(seed, numRuns, async (before, during) => {
    const top = path.join(desk.home, `checkout-${made++}`);
    main.git('worktree', 'add', '-q', '-b', path.basename(top), top, 'main');
    const checkout = openCheckout(desk, top);
    checkout.git('submodule', '-q', 'update', '--init');
    const agent = await startSessionIn(desk, top);
    for (const steps of [before, during]) {
      play(desk, checkout, steps);
      const [uncommitted, branch] = [await agent.diff('uncommitted'), await agent.diff('branch')];
      const isSure = name =>
        !/can tell whether these changed: (.*)\. /.exec(uncommitted.problem)?.[1].split(', ').includes(name);
      assert.doesNotMatch(uncommitted.problem + branch.problem, /git failed/);
      const status = statusOf(checkout);
      assert.deepEqual(listed(uncommitted).filter(isSure), status.all.filter(isSure));
      assert.deepEqual(
        listed(uncommitted).filter(name => !status.all.includes(name)),
        [],
      );

      if (!/shares no commit/.test(branch.problem)) {
        const since = askGit(
          checkout,
          'diff',
          '--numstat',
          '-z',
          '--no-renames',
          checkout.git('merge-base', 'HEAD', 'main'),
        ).map(line => line.split('\t')[2]);
        const missing = [...since, ...status.untracked].filter(name => isSure(name) && !listed(branch).includes(name));
        assert.deepEqual(
          {missing, extra: listed(branch).filter(name => ![...since, ...status.all].includes(name))},
          {missing: [], extra: []},
        );
      }
      assert.doesNotMatch((await agent.diff('turn')).problem, /git failed/);
      const turn = await agent.beginTurn();
      assert.deepEqual([listed(turn), /git failed/.test(turn.problem) && turn.problem], [[], false]);
    }
    await agent.end();
  });
};

/** Finishing and then restoring changes nothing, even if git has cleaned up and the worktree's name was used meanwhile. */
export const checkRoundTrip = ({desk, start, discard, restore}, layout, {seed, numRuns}) => {
  const main = makeLayout(desk, `repository-${made++}`, layout);
  desk.write('.profile', `PATH=${desk.env.PATH}\n`);
  return check(seed, numRuns, async (first, second) => {
    const branch = `work-${made++}`;
    const work = await start(branch, {cwd: main.top});
    assert.equal(work.git('status', '--porcelain'), '');
    play(desk, work, [...first, ...second]);
    const before = describeWorktree(work, branch);
    await discard(branch);
    assert.equal(fs.existsSync(work.top), false);
    letGitForget(main);
    if (first.length % 2 === 0)
      main.git('worktree', 'add', '-q', '--detach', '--no-checkout', path.join(desk.home, 'elsewhere', branch));
    await restore(branch);
    assert.deepEqual(describeWorktree(work, branch), before);
    work.git('fsck', '--no-dangling');
    // The next run's git may forget this one's reflog, which is no longer ours to keep.
    fs.rmSync(work.top, {recursive: true});
  });
};
