import '../support/scratch-home.js';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {Archive} from '../../dist/archive/archive.js';
import {parseConfig} from '../../dist/config/config.js';
import {surveyWorktree} from '../../dist/lifecycle/unsaved-work.js';
import {checkOutFiles, findOwnWorktree, planWorktree, registerWorktree} from '../../dist/lifecycle/worktrees.js';
import {paths} from '../../dist/system/paths.js';
import {describeWorktree, letGitForget, startFinishing} from '../support/archive.js';
import {repo, startDesk} from '../support/desk.js';
import {mount} from '../support/faults.js';
import {makeRepository, openCheckout} from '../support/git.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {isAlive} from '../support/processes.js';

const addWork = work => {
  work.commit({committed: 'committed'});
  work.write({staged: 'staged', 'cache/ignored': 'ignored'});
  work.git('add', 'staged');
  work.git('branch', '--set-upstream-to', 'main');
};

test('a kill before any step of finishing or restoring leaves the work whole, in one place or the other', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {'.gitignore': 'cache/\n'});
  const planned = await planWorktree(
    {cwd: shop.top, branch: 'work', base: '', authorKey: ''},
    parseConfig(() => undefined).config,
  );
  await registerWorktree(planned, shop.top);
  await checkOutFiles(planned, shop.top);
  const work = openCheckout(desk, planned.top);
  addWork(work);
  const before = describeWorktree(work, 'work');
  const openArchive = () => new Archive({keptMs: () => 0, hideRows: () => {}, showRows: () => {}});

  for (const direction of ['finish', 'restore']) {
    const places = new Set();
    for (let step = 1, isKilled = true; isKilled; step++) {
      if (direction === 'restore') {
        const {toArchive} = await surveyWorktree(findOwnWorktree(work.top));
        await openArchive().add({name: 'work', title: 'work', sessions: []}, toArchive);
        letGitForget(shop);
      }
      const args = [path.join(repo, 'test/support/killed-move.cjs'), `${step}`, direction, work.top];
      const {code, stderr} = await desk.run(process.execPath, args, {env: {AINB_HOME: paths.home}});
      isKilled = code !== 0;
      t.is(stderr, '');
      letGitForget(shop);
      const archive = openArchive();
      const isArchived = (await archive.list()).length === 1;
      t.not(isArchived, fs.existsSync(work.top));
      places.add(isArchived);
      if (isArchived) await archive.restore('work');
      t.deepEqual(describeWorktree(work, 'work'), before, `${direction}, step ${step}`);
      await until(() => fs.readdirSync(paths.archive).length === 0);
      t.notRegex(shop.git('worktree', 'list', '--porcelain') + shop.git('for-each-ref'), /locked|refs\/ainb/);
    }
    t.is(places.size, 2);
  }
});

test('on another disk than the archive, and on a full one, nothing is copied and nothing is lost', async t => {
  const {desk, start, discard, restore, archived} = await startFinishing(t);
  const disk = desk.folder('disk');
  mount(desk, disk, '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs');
  const shop = makeRepository(desk, 'disk/shop', {'.gitignore': 'cache/\n'});
  const work = await start('work', {cwd: shop.top});
  addWork(work);
  const before = describeWorktree(work, 'work');
  const filler = path.join(disk, 'filler');
  const fill = () => t.throws(() => fs.writeFileSync(filler, Buffer.alloc(5 << 20)), {code: 'ENOSPC'});

  fill();
  await t.throwsAsync(discard('work'), {message: /could not be archived, and is as it was/});
  t.deepEqual([describeWorktree(work, 'work'), await archived()], [before, []]);
  fs.rmSync(filler);
  await discard('work');
  t.regex((await archived())[0].files, /disk\/shop.worktrees\/.ainb-archive\/work-\w+\/files$/);

  fill();
  await t.throwsAsync(restore('work'), {message: /was not restored/});
  fs.rmSync(filler);
  await restore('work');
  t.deepEqual(describeWorktree(work, 'work'), before);
  t.deepEqual(fs.readdirSync(path.dirname(work.top)), ['work']);
});

test('a daemon that is killed as it makes a worktree leaves a row with the prompt, and finishing that leaves nothing', async t => {
  const {desk, shop, ainb, branches} = await startFinishing(t);
  const git = execFileSync('sh', ['-c', 'command -v git'], {env: desk.env, encoding: 'utf8'}).trim();
  for (const moment of ['branch --no-track', 'worktree add', 'reset']) {
    const pid = desk.daemonPid();
    const killer = `#!/bin/sh\n${git} "$@"; code=$?\ncase $* in *'${moment}'*) rm "$0"; kill -9 ${pid} ;; esac\nexit $code\n`;
    desk.write(path.join(desk.bin, 'git'), killer, {mode: 0o755});
    t.like(await ainb('new', 'Mend the cart', '--worktree', 'work'), {code: 1});
    await until(() => !isAlive(pid));
    await eventually(t, async () => (await desk.json('list')).map(({summary, queued}) => [summary, queued[0].text]), [
      ['The daemon stopped before its window was open', 'Mend the cart'],
    ]);
    await succeed(desk, 'finish', 'work');
    t.deepEqual([branches(), shop.git('worktree', 'list').split('\n').length], [['main'], 1], moment);
    t.false(fs.existsSync(path.join(desk.home, 'shop.worktrees')));
  }
});
