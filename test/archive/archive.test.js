import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {describeWorktree, letGitForget, startFinishing} from '../support/archive.js';
import {scriptAgent} from '../support/events.js';
import {openCheckout} from '../support/git.js';
import {succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {openInbox, pressOnce, pressUntil, untilSelected} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {claudeEntry} from '../support/transcripts.js';

const listAnchors = ({git}) => git('for-each-ref', 'refs/ainb');

test('ignored files and dropped commits come back, and only what a tool rebuilds does not', async t => {
  const {desk, shop, start, ainb} = await startFinishing(t);
  shop.commit({'.gitignore': '.env\n*.sqlite\nnotes/\nnode_modules/\ntarget/\nbuild/\n.venv/\n', 'api/Cargo.toml': ''});
  const work = await start('work');
  const kept = {
    '.env': 'KEY=1',
    'dev.sqlite': 'x'.repeat(100_000),
    'notes/plan.md': 'plan',
    'build/mine': '',
    'target/mine': '',
  };
  const clone = {'.venv/pyvenv.cfg': '', '.venv/src/mine/.git/HEAD': ''};
  work.write({...kept, ...clone, 'node_modules/a/node_modules/b': '', 'api/target/debug/app': ''});
  work.commit({dropped: 'dropped'});
  const commit = work.git('rev-parse', 'HEAD');
  work.git('reset', '-q', '--hard', 'HEAD~');

  t.regex(
    (await ainb('finish', 'work')).stdout,
    /, dropped api\/target\/, node_modules\/\.\n`ainb archive restore work-\w{6}` brings it back\.\n$/,
  );
  t.regex(
    (await ainb('archive', 'list')).stdout,
    /^NAME +FINISHED +EXPIRES +SIZE +ID\nshop\/work +\d+s ago +in 14d +\d{3} KB +work-\w{6}\n$/,
  );
  const {checks} = JSON.parse((await desk.ainb('doctor', '--json')).stdout);
  t.regex(checks.find(({name}) => name === 'archive').detail, /^1 worktree, \d{3} KB/);
  letGitForget(shop);
  t.throws(() => shop.git('cat-file', '-e', commit));

  t.is(
    (await ainb('archive', 'restore', 'work')).stdout,
    'Restored shop/work in ~/shop.worktrees/work. Install or build again what was dropped: api/target/, node_modules/. Its row is work.\n',
  );
  for (const [name, content] of Object.entries({...kept, ...clone}))
    t.is(fs.readFileSync(path.join(work.top, name), 'utf8'), content);
  t.is(work.git('show', 'HEAD@{1}:dropped'), 'dropped');
  t.deepEqual([fs.readdirSync(path.join(desk.ainbHome, 'archive')), listAnchors(shop)], [[], '']);
});

test('F discards only when that is chosen, and u brings back the row and its conversation', async t => {
  const program = 'echo "$AINB_START" >~/new; mv ~/new ~/id; exec sleep 600';
  const {desk, screen, start} = await startFinishing(t, {program, cols: 80, rows: 24});
  const work = await start('work');
  await until(() => fs.existsSync(path.join(desk.home, 'id')));
  const [{pane}] = await desk.json('sessions');
  const env = {AINB_START: fs.readFileSync(path.join(desk.home, 'id'), 'utf8').trim()};
  const fields = {
    transcript_path: desk.write('log.jsonl', `${JSON.stringify(claudeEntry('user', 'Mend the cart'))}\n`),
  };
  const agent = scriptAgent(desk, {id: 'own', cwd: work.top, pane, env});
  for (const event of ['SessionStart.startup', 'UserPromptSubmit', 'Stop']) await agent.fire(event, fields);
  work.write({'draft.txt': 'mine'});

  await openInbox(screen, 'shop/work');
  await pressOnce(screen, 'F', '3. Discard it, without merging');
  await screen.pressAlone('3');
  await screen.until('- 1 untracked file: draft.txt');
  await screen.pressAlone('Enter');
  await screen.untilGone('Discard it');
  await pressOnce(screen, 'F', '3. Discard it, without merging');
  await screen.pressAlone('3', '2', 'Enter');
  await screen.until('brings it back.');
  t.deepEqual([fs.existsSync(work.top), await desk.json('sessions')], [false, []]);

  await screen.pressAlone('u');
  await screen.until('Undo "Finished shop/work"?');
  t.false(fs.existsSync(work.top));
  await screen.pressAlone('Enter');
  await screen.until('Restored shop/work');
  await untilSelected(screen, 'shop/work');
  t.is(fs.readFileSync(path.join(work.top, 'draft.txt'), 'utf8'), 'mine');
  await pressUntil(screen, 'v', 'Mend the cart');
});

test('a restore onto a folder or a branch that is taken, or of an unknown name, says why and changes nothing', async t => {
  const {desk, shop, start, finish, restore, archived, branches} = await startFinishing(t);
  const {top} = await start('work');
  await finish('work');
  const refuses = async (name, message) => {
    const before = [branches(), shop.git('worktree', 'list'), await archived()];
    await t.throwsAsync(restore(name), {message});
    t.deepEqual([branches(), shop.git('worktree', 'list'), await archived()], before);
  };
  await refuses('wrok', 'Nothing in the archive is called "wrok".');
  await refuses('../archive', /^Nothing in the archive/);
  fs.mkdirSync(top, {recursive: true});
  await refuses('work', /The folder ~\/shop.worktrees\/work is taken/);
  fs.rmdirSync(top);
  shop.git('branch', 'work');
  await refuses('work', /The branch work is taken: it is not the one that was finished/);
  shop.git('checkout', '-q', 'work');
  await refuses('work', /The branch work is taken: it is checked out in ~\/shop\./);
  shop.git('branch', '-m', 'work/other');
  await refuses('work', /refs\/heads\/work\/other' exists/);
  shop.git('branch', '-m', 'other');
  fs.renameSync(shop.top, `${shop.top}.moved`);
  await t.throwsAsync(restore('work'), {
    message: /The repository ~\/shop is gone. Move it back, or take the files from/,
  });
  fs.renameSync(`${shop.top}.moved`, shop.top);

  // The database forgets a session sooner than the archive does, and its name may have gone to another.
  await start('second', {name: 'work'});
  await desk.ainb('daemon', 'stop');
  await desk.run('sqlite3', [
    path.join(desk.ainbHome, 'notifications.db'),
    "DELETE FROM ainb_sessions WHERE session LIKE '%worktrees/work%'",
  ]);
  t.regex(await succeed(desk, 'archive', 'restore', 'work'), /Its row is work-2\.$/);
  t.deepEqual((await desk.json('sessions')).map(({branch}) => branch).sort(), ['second', 'work']);
});

test('a worktree that was on main comes back at its old commit, once main has gone on', async t => {
  const {shop, start, finish, restore} = await startFinishing(t);
  const work = await start('work');
  shop.git('checkout', '-q', '--detach');
  work.git('checkout', '-q', 'main');
  const commit = work.git('rev-parse', 'HEAD');
  await finish('work');
  shop.git('checkout', '-q', 'main');
  shop.commit({later: ''});
  t.regex(await restore('work'), /It is at its old commit and on no branch, since main has moved or is in use/);
  t.deepEqual([work.git('rev-parse', 'HEAD'), work.git('status', '--porcelain')], [commit, '']);
  t.is(shop.git('branch', '--show-current'), 'main');
});

test('a worktree inside an archived one is not pruned meanwhile', async t => {
  const {desk, shop, start, discard, restore} = await startFinishing(t);
  const work = await start('work');
  work.git('worktree', 'add', '-q', '-b', 'inner', 'cache/inner');
  const inner = openCheckout(desk, path.join(work.top, 'cache/inner'));
  inner.write({staged: 'staged'});
  inner.git('add', 'staged');
  await discard('work');
  letGitForget(shop);
  await restore('work');
  t.is(inner.git('show', ':staged'), 'staged');
  t.notRegex(shop.git('worktree', 'list', '--porcelain'), /locked/);
});

test('entries expire, but not while the config is broken, and purge deletes one or all', async t => {
  const {desk, shop, start, finish, archived, ainb} = await startFinishing(t);
  const config = path.join(desk.ainbHome, 'config.toml');
  const agent = fs.readFileSync(config, 'utf8');
  const listWith = async text => {
    desk.write(config, `${agent}[worktrees]\n${text}\n`);
    await desk.ainb('machine', 'list');
    return (await archived()).map(({name}) => name);
  };
  for (const name of ['one', 'two', 'three', 'old']) await start(name).then(() => finish(name));
  const [{id}] = await archived();
  await desk.ainb('daemon', 'stop');
  const record = path.join(desk.ainbHome, 'archive', id, 'archived.json');
  desk.write(record, {...JSON.parse(fs.readFileSync(record, 'utf8')), finishedAt: Date.now() - 15 * 86_400_000});
  const damaged = desk.write(path.join(desk.ainbHome, 'archive/damaged/archived.json'), '{');
  for (const text of ['archive_days = 0', 'archive_days = 16', 'archive_days = "1"'])
    t.deepEqual(await listWith(text), ['three', 'two', 'one', 'old']);
  t.deepEqual(await listWith(''), ['three', 'two', 'one']);

  t.regex((await ainb('archive', 'purge', '')).stderr, /Nothing in the archive is called ""/);
  t.regex((await ainb('archive', 'purge', 'two')).stdout, /^Deleted 1 worktree /);
  t.regex((await ainb('archive', 'purge')).stdout, /^Deleted 2 worktrees /);
  t.deepEqual([fs.readdirSync(path.join(desk.ainbHome, 'archive')), listAnchors(shop)], [['damaged'], '']);
  t.true(fs.existsSync(damaged));
  t.like(
    (await request(desk, 'checks', {})).find(({name}) => name === 'archive'),
    {status: 'warn'},
  );
});

test('a worktree that release 0.2 made is checked, archived and restored', async t => {
  const {shop, start, finish, discard, restore} = await startFinishing(t);
  const work = await start('work');
  const mark = {branch: 'work', base: 'refs/heads/main', madeFolder: path.dirname(work.top), authorKey: ''};
  fs.writeFileSync(path.join(shop.top, '.git/worktrees/work/ainb.json'), JSON.stringify(mark));
  work.commit({mine: 'mine'});
  const before = describeWorktree(work, 'work');

  await t.throwsAsync(finish('work'), {message: /1 unmerged commit/});
  await discard('work');
  t.false(fs.existsSync(work.top));
  await restore('work');
  t.deepEqual(describeWorktree(work, 'work'), before);
});
