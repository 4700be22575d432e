import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../support/desk.js';
import {startGitHub} from '../support/github.js';
import {numbered, startShop, writeHook} from '../support/landing.js';
import {until} from '../support/poll.js';
import {findByHome, readProc} from '../support/processes.js';

/** Shell code that kills the merge and all that it is running, the first time that it reaches this step. */
const killJob = name => `[ ! -e ~/kill-at-${name} ] || { rm ~/kill-at-${name}; kill -9 -"$(cat ~/job)"; }`;

for (const step of ['pre-commit', 'post-commit', 'check', 'commit-msg', 'files-written', 'post-merge', 'daemon'])
  test(`a merge that is killed at ${step} loses nothing, and is whole or not there at all`, async t => {
    const {desk, shop, addAgent, configure, mainTip} = await startShop(t);
    const agent = await addAgent('fix');
    agent.write({'cart.js': numbered({3: 'agent'}), 'new.js': 'new\n'});
    shop.commit({'cart.js': numbered({20: 'user'})});
    shop.write({'README.md': 'Mine.\n'});
    const old = mainTip();
    for (const hook of ['pre-commit', 'post-commit', 'post-merge']) writeHook(shop, hook, killJob(hook));
    writeHook(shop, 'commit-msg', `! grep -q Merge "$1" || { ${killJob('commit-msg')}; }`);
    writeHook(shop, 'reference-transaction', `! grep -q refs/heads/main || { ${killJob('files-written')}; }`);
    const killDaemon =
      '[ ! -e ~/kill-at-daemon ] || { rm ~/kill-at-daemon; kill -9 "$(cat ~/.agents-in-a-box/notify.pid)"; }';
    await configure(`check = '''${killJob('check')}; ${killDaemon}'''`);
    const trigger = desk.write(`kill-at-${step}`, '');
    const script = 'echo $$ >~/job; exec "$0" merge "$1" --keep';
    const options = {env: desk.env, cwd: desk.home, detached: true, stdio: 'ignore'};
    await once(spawn('/bin/sh', ['-c', script, path.join(repo, 'bin/ainb'), agent.name], options), 'exit');
    t.false(fs.existsSync(trigger));
    const isMerging = pid => readProc(pid, 'cmdline').includes('--ff-only');
    await until(() => !findByHome(desk.root).some(isMerging));

    const hasLanded = ['files-written', 'post-merge', 'daemon'].includes(step);
    t.is(mainTip() !== old, hasLanded);
    t.is(shop.git('status', '--porcelain'), 'M README.md');
    t.is(fs.readFileSync(path.join(agent.top, 'new.js'), 'utf8'), 'new\n');
    if (step === 'pre-commit') {
      // Only git's own lock is left, and git says how to go on.
      t.regex((await desk.ainb('merge', agent.name, '--keep')).stderr, /index\.lock/);
      fs.rmSync(path.join(shop.top, '.git/worktrees/fix/index.lock'));
    }
    if (!hasLanded) t.is((await desk.ainb('merge', agent.name, '--keep')).code, 0);
    t.is(fs.readFileSync(path.join(shop.top, 'cart.js'), 'utf8'), numbered({3: 'agent', 20: 'user'}));
    t.is(shop.git('show', 'main:new.js'), 'new');
  });

test('with no gh, a branch is not pushed to GitHub, and still is to another forge', async t => {
  const {desk, shop, addAgent} = await startShop(t);
  const github = await startGitHub(desk, shop);
  const agent = await addAgent('fix');
  agent.write({'new.js': ''});
  const hideGh = 'for gh in $(which -a gh); do mount --bind /dev/null "$gh"; done; exec "$@"';
  const push = () =>
    desk.run('unshare', ['-m', 'sh', '-c', hideGh, 'sh', path.join(repo, 'bin/ainb'), 'pr', agent.name]);
  shop.git('remote', 'set-url', 'origin', 'git@github.com:acme/shop.git');
  t.regex((await push()).stderr, /gh is not installed\. Nothing was pushed\.\nInstall it/);
  t.deepEqual([agent.git('status', '--porcelain'), github.git('branch', '--list', 'fix')], ['?? new.js', '']);
  shop.git('remote', 'set-url', 'origin', 'git@git.example.com:acme/shop.git');
  t.is((await push()).stdout, 'Pushed fix to origin.\n');
});
