import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startFinishing} from '../support/archive.js';
import {scriptAgent} from '../support/events.js';
import {makeRepository, openCheckout, wrapGit} from '../support/git.js';
import {listWindows, useShell} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {isAlive} from '../support/processes.js';
import {request, requestAsInbox} from '../support/socket.js';

const readPid = async (desk, name) =>
  until(() => fs.existsSync(path.join(desk.home, name)) && Number(fs.readFileSync(path.join(desk.home, name), 'utf8')));

test('it refuses while there is work that is not merged, and says what that is', async t => {
  const {desk, tmux, shop, start, finish, discard, branches, ainb} = await startFinishing(t);
  const work = await start('work');
  const refuses = message => t.throwsAsync(finish('work'), {message});
  shop.git('config', 'status.showUntrackedFiles', 'no');
  work.write({'README.md': 'changed', '-new\x1b[2J.txt': ''});
  t.like(await ainb('finish', 'work'), {
    code: 1,
    stderr: [
      'ainb: shop/work was not finished, because ~/shop.worktrees/work has:',
      '- 1 uncommitted file: README.md',
      '- 1 untracked file: -new^[[2J.txt',
      'Deal with that and finish again, or add --discard: the archive keeps the work, and those programs go on.\n',
    ].join('\n'),
  });
  work.commit();
  await refuses(/1 unmerged commit: \w+ change/);
  work.git('checkout', '-q', '--detach', 'main');
  await refuses(/1 unmerged commit/);
  shop.git('merge', '-q', 'work');
  work.commit({'detached.txt': ''});
  await refuses(/1 unmerged commit/);
  work.git('checkout', '-q', 'work');

  work.git('update-index', '--assume-unchanged', 'README.md');
  work.write({'README.md': 'hidden'});
  await refuses(/1 uncommitted file: README.md/);
  work.write({'README.md': 'changed', 'cache/built': ''});
  shop.git('worktree', 'lock', '--reason', 'mine', work.top);
  await t.throwsAsync(discard('work'), {message: /is locked \(mine\), so nothing was done/});
  shop.git('worktree', 'unlock', work.top);
  t.is((await listWindows(tmux)).length, 2);

  const {steps} = await request(desk, 'plan-finish', {id: 'work'});
  t.is(steps[1], 'Archive ~/shop.worktrees/work and the branch work, for 14 days');
  const results = await Promise.allSettled([finish('work'), finish('work')]);
  t.deepEqual(results.map(({value, reason}) => value ?? reason.message).sort(), [
    'Finished shop/work: closed its pane, archived ~/shop.worktrees/work and the branch work.',
    'That session is finished already, or is no longer listed.',
  ]);
  t.deepEqual([branches(), (await listWindows(tmux)).length, await desk.json('sessions')], [['main'], 1, []]);
  t.false(fs.existsSync(path.dirname(work.top)));
  t.is(shop.git('worktree', 'list').split('\n').length, 1);
});

test('a squash counts as merged until the branch takes something back, and pushed work keeps its branch', async t => {
  const {desk, shop, start, finish, branches} = await startFinishing(t);
  const [squashed, taken, pushed] = [await start('squashed'), await start('taken'), await start('pushed')];
  squashed.commit({'a.txt': 'one'});
  squashed.commit({'a.txt': 'two'});
  shop.git('merge', '-q', '--squash', 'squashed');
  shop.commit({'b.txt': ''});
  shop.commit({'a.txt': 'three'});
  t.regex(await finish('squashed'), /and the branch squashed/);
  await start('squashed');
  t.regex(await finish('squashed'), /closed its pane, archived/);

  taken.commit({'c.txt': 'good', 'd.txt': 'bad'});
  shop.git('merge', '-q', '--squash', 'taken');
  shop.commit();
  taken.commit({'d.txt': null});
  await t.throwsAsync(finish('taken'), {message: /1 unmerged commit/});

  shop.git('remote', 'add', 'origin', makeRepository(desk, 'remote', {'c.txt': ''}).top);
  pushed.commit({'e.txt': ''});
  pushed.commit({'e.txt': null});
  await t.throwsAsync(finish('pushed'), {message: /2 unmerged commits/});
  pushed.git('push', '-q', 'origin', 'pushed');
  t.regex(await finish('pushed'), /archived \S+, kept the branch pushed/);
  t.deepEqual(branches(), ['main', 'pushed', 'taken']);
});

test('a worktree that holds nothing is finished: with a clean submodule, or after its base was squashed', async t => {
  const {desk, shop, start, finish} = await startFinishing(t);
  shop.git('submodule', 'add', '-q', makeRepository(desk, 'library', {code: 'one'}).top, 'library');
  shop.commit();
  const [, busy] = [await start('clean'), await start('busy')];
  t.regex(await finish('clean'), /archived/);
  openCheckout(desk, path.join(busy.top, 'library')).commit({code: 'two'});
  busy.commit();
  shop.git('merge', '-q', 'busy');
  await t.throwsAsync(finish('busy'), {message: /1 inner checkout: library \(a submodule, not pushed\)$/});

  shop.git('checkout', '-qb', 'feature');
  shop.commit({'feature.txt': ''});
  await start('on-feature');
  shop.git('checkout', '-q', 'main');
  const feature = shop.git('rev-parse', 'feature');
  shop.git('branch', '-qD', 'feature');
  await t.throwsAsync(finish('on-feature'), {message: /1 unmerged commit/});
  shop.git('merge', '-q', '--squash', feature);
  shop.commit({'more.txt': ''});
  t.regex(await finish('on-feature'), /archived/);
});

test('it refuses for work in an ignored checkout, in a rebase, or on a branch that the agent chose', async t => {
  const {desk, shop, start, finish, branches} = await startFinishing(t);
  const remote = makeRepository(desk, 'remote', {'c.txt': ''});
  shop.git('remote', 'add', 'origin', remote.top);
  const work = await start('work');
  const refuses = message => t.throwsAsync(finish('work'), {message});
  work.git('worktree', 'add', '-q', '-b', 'mine', 'cache/deep/mine');
  await refuses(/1 inner checkout: cache\/deep\/mine \(a worktree\)/);
  work.git('worktree', 'remove', 'cache/deep/mine');
  work.git('clone', '-q', remote.top, 'cache/lib');
  const clone = openCheckout(desk, path.join(work.top, 'cache/lib'));
  clone.write({'fix.txt': ''});
  await refuses(/cache\/lib \(not committed\)/);
  clone.commit();
  await refuses(/cache\/lib \(not pushed\)/);
  clone.git('push', '-q', 'origin', 'HEAD:fix');
  work.write({'cache/tool/.git': ''});

  work.git('checkout', '-qb', 'chosen');
  work.commit({'a.txt': ''});
  await refuses(/1 unmerged commit/);
  work.git('push', '-q', 'origin', 'chosen');
  work.write({'README.md': 'stashed for the rebase'});
  work.git('-c', 'sequence.editor=echo break >>', 'rebase', '-qi', '--autostash', 'main');
  await refuses(/A rebase that is not finished/);
  work.git('rebase', '--quit');
  work.git('checkout', '-q', 'chosen');

  t.regex(await finish('work'), /archived .* and the branch work, kept the branch chosen/);
  t.deepEqual(branches(), ['chosen', 'main', 'mine']);
});

test("programs in the worktree are named first, and nothing of the user's is ended", async t => {
  const program = 'sh -c \'trap "" HUP; echo $$ >~/server; exec sleep 601\' &\necho $$ >~/agent; exec sleep 600';
  const {desk, tmux, start, finish, discard} = await startFinishing(t, {program});
  await useShell(desk, tmux, 'bash');
  const served = await start('served');
  const server = await readPid(desk, 'server');
  const shell = await tmux.newPane({cwd: served.top});
  await tmux.untilPane(shell, /[$#]/);
  await t.throwsAsync(finish('served'), {
    message: new RegExp(
      `^shop/served was not finished.*\\n- 1 program still running there: bash \\(pid \\d+, pane ${shell}\\)$`,
    ),
  });
  await tmux.run('kill-pane', '-t', shell);
  await until(async () => (await request(desk, 'plan-finish', {id: 'served'})).obstacles.length === 0);
  await t.throwsAsync(finish('served'), {
    message: new RegExp(`has ended, but its worktree stays.*\\n.*sleep 601 \\(pid ${server}\\)`),
  });
  t.regex(await discard('served'), new RegExp(`archived .*, left running: sleep 601 \\(pid ${server}\\)`));
  t.true(isAlive(server));

  desk.write('agent.sh', '#!/bin/sh\necho $$ >~/second; exec sleep 600\n');
  await start('shared');
  const [agent, [{pane}]] = [await readPid(desk, 'second'), await desk.json('sessions')];
  await tmux.keys(pane, 'C-z');
  await tmux.untilPane(pane, 'Stopped');
  await tmux.keys(pane, "sh -c 'echo $$ >~/editor; exec sleep 602'", 'Enter');
  const editor = await readPid(desk, 'editor');
  await tmux.keys(pane, 'C-z');
  await tmux.untilPane(pane, /Stopped[\s\S]*Stopped/);
  await tmux.keys(pane, 'fg %1', 'Enter');
  const named = `sleep 602 (pid ${editor}, suspended, pane ${pane})`;
  const firstStep = async () => (await request(desk, 'plan-finish', {id: 'shared'})).steps[0];
  await until(async () => (await firstStep()) === `End the agent, and leave its pane open for ${named}`);
  t.true((await t.throwsAsync(finish('shared'))).message.includes(named));
  t.true((await discard('shared')).includes(`left its pane open for ${named}`));
  t.deepEqual([isAlive(agent), isAlive(editor)], [false, true]);
});

test("the daemon's own git in the worktree is no reason to refuse", async t => {
  const {desk, start} = await startFinishing(t);
  await start('work');
  const [hold, held] = [desk.write('hold', ''), `${desk.home}/held`];
  await desk.run('mkfifo', ['gate']);
  const wait = `if mv ${hold} ${held} 2>/dev/null; then read -r _ <${desk.home}/gate; fi`;
  wrapGit(desk, `case "$*" in *worktrees/work*) ${wait};; esac; exec "$git" "$@"`);
  const slow = request(desk, 'plan-landing', {who: {}, id: 'work'});
  await until(() => fs.existsSync(held));
  const {obstacles} = await request(desk, 'plan-finish', {id: 'work'});
  await fs.promises.writeFile(`${desk.home}/gate`, '\n');
  await slow;
  t.deepEqual(obstacles, []);
});

test('the shell in which the command is typed is named, and is no reason to refuse', async t => {
  const {desk, tmux, start} = await startFinishing(t);
  const pane = await tmux.newPane({cwd: (await start('work')).top});
  await tmux.keys(pane, `${desk.ainbHome}/bin/ainb finish work | cat`, 'Enter');
  t.regex(await tmux.untilPane(pane, 'brings it back'), /Finished shop\/work: .*left running: sh \(pid/);
  await tmux.keys(pane, 'git status', 'Enter');
  await tmux.untilPane(pane, /not a git repository: .*ainb archive restore work-\w+/);
});

test("a row's name works, and a name that could mean two is refused", async t => {
  const {desk, ainb, start} = await startFinishing(t);
  const billing = makeRepository(desk, 'billing', {a: ''});
  const [theirs, ours] = [await start('fix-tests', {cwd: billing.top}), await start('fix-tests')];
  t.like(await ainb('finish', 'fix-tests'), {
    code: 1,
    stderr:
      'ainb: "fix-tests" could mean billing/fix-tests or shop/fix-tests, so nothing was done.\nGive one of those names.\n',
  });
  t.regex((await ainb('finish', 'shop/fix-tests')).stdout, /^Finished shop\/fix-tests/);
  t.deepEqual([fs.existsSync(theirs.top), fs.existsSync(ours.top)], [true, false]);
  t.regex((await ainb('finish', 'fix-tests')).stdout, /^Finished billing\/fix-tests/);
  t.regex(
    (await ainb('archive', 'restore', 'fix-tests')).stderr,
    /fits several entries.*billing\/fix-tests.*shop\/fix-tests/,
  );
  t.regex((await ainb('archive', 'restore', 'Shop/Fix-Tests')).stdout, /^Restored shop\/fix-tests in /);
});

test('an agent archives only the worktrees that it has made, and neither discards, restores nor purges', async t => {
  const {desk, tmux, shop, start} = await startFinishing(t);
  await scriptAgent(desk, {id: 'lead'}).start();
  const asLead = (name, params) => request(desk, name, {who: {sid: 'lead'}, caller: {}, ...params});
  const users = await start('users');
  await tmux.run('kill-window', '-t', 'users');
  await asLead('start', {cwd: users.top, name: 'helper'});
  t.regex((await asLead('finish', {id: 'helper'})).text, /closed its pane, kept the worktree for whoever started it/);
  await asLead('start', {cwd: shop.top, branch: 'own'});
  await t.throwsAsync(asLead('finish', {id: 'own', isDiscarding: true}), {message: 'An agent may not discard work.'});
  t.regex((await asLead('finish', {id: 'own'})).text, /closed its pane, archived/);
  for (const name of ['archive-restore', 'archive-purge'])
    await t.throwsAsync(asLead(name, {id: 'own'}), {message: /^An agent may not/});
});

test("it leaves a running turn, a worktree that another agent is in, and one of the user's own", async t => {
  const {desk, tmux, shop, start, finish, archived} = await startFinishing(t);
  const addAgent = async (id, cwd) => {
    const agent = scriptAgent(desk, {id, cwd, pane: await tmux.newPane({cwd})});
    await agent.prompt();
    return agent;
  };
  const shared = await start('shared');
  const guest = await addAgent('guest', path.join(shared.top, 'api'));
  await t.throwsAsync(finish('guest'), {message: /middle of a turn/});
  t.regex(await finish('shared'), /closed its pane, kept the worktree for api-gues/);
  await guest.stop();
  t.regex(await finish('guest'), /closed its pane, archived/);

  const own = path.join(desk.home, 'own');
  shop.git('worktree', 'add', '-q', own);
  await (await addAgent('mine', own)).stop();
  t.is(await finish('mine'), 'Finished shop/own: closed its pane.');
  t.true(fs.existsSync(own));

  // The pane that an agent has left is the user's again.
  await (await addAgent('left', shop.top)).end();
  t.is(await finish('left'), 'Finished shop/main.');
  t.is((await listWindows(tmux)).length, 2);
  t.like(await archived(), [{title: 'shop/shared'}, undefined]);
  await t.throwsAsync(requestAsInbox(desk, 'undo', {archiveId: 'another'}), {message: /nothing was undone/});
  const {archiveId} = await requestAsInbox(desk, 'undo');
  t.like(await requestAsInbox(desk, 'undo', {archiveId}), {text: 'Restored shop/main.'});
  t.like(await desk.json('sessions'), [{session_id: 'left', state: 'gone'}, undefined]);
});
