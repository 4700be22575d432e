import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startFinishing} from '../support/archive.js';
import {makeRepository, openCheckout, outline} from '../support/git.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually} from '../support/poll.js';
import {request} from '../support/socket.js';

const diffOf = async (desk, name, scope) => {
  const {key} = (await request(desk, 'rows')).find(row => row.name === name);
  return request(desk, 'diff', {key, scope});
};

const addConfig = async (desk, text) => {
  fs.appendFileSync(path.join(desk.ainbHome, 'config.toml'), text);
  await succeed(desk, 'machine', 'list');
};

test('a new worktree has its LFS files, its encrypted files and its submodules, shows no change, and ran no hook', async t => {
  const {desk, shop, start, finish} = await startFinishing(t);
  const library = makeRepository(desk, 'library', {code: 'one\n'});
  library.git('submodule', '-q', 'add', makeRepository(desk, 'inner', {deep: 'deep\n'}).top, 'inner');
  library.commit();
  shop.git('lfs', 'install', '--skip-repo');
  shop.git('crypt', 'init');
  for (const name of ['library', 'unused']) shop.git('submodule', '-q', 'add', library.top, `vendor/${name} x`);
  shop.git('submodule', '-q', 'update', '--init', '--recursive');
  const submodule = openCheckout(desk, path.join(shop.top, 'vendor/library x'));
  submodule.git('crypt', 'init');
  submodule.commit({code: 'not pushed\n', '.gitattributes': 'code filter=git-crypt\n'});
  shop.commit({'.gitattributes': '*.bin filter=lfs\n*.key filter=git-crypt\n', 'a.bin': 'large', 'z.key': 'plain'});
  shop.git('submodule', '-q', 'deinit', '-f', 'vendor/unused x');
  desk.write('shop/.git/hooks/post-checkout', '#!/bin/sh\ntouch ~/hooked', {mode: 0o755});
  // The submodules must come from the user's own checkout.
  for (const name of ['library', 'inner'])
    fs.renameSync(path.join(desk.home, name), path.join(desk.home, `${name}.gone`));

  const work = await start('work');
  const read = name => fs.readFileSync(path.join(work.top, name), 'utf8');
  t.deepEqual(['a.bin', 'z.key', 'vendor/library x/code', 'vendor/library x/inner/deep'].map(read), [
    'large',
    'plain',
    'not pushed\n',
    'deep\n',
  ]);
  t.deepEqual(fs.readdirSync(path.join(work.top, 'vendor/unused x')), []);
  t.is(work.git('-C', 'vendor/library x', 'remote', 'get-url', 'origin'), library.top);
  fs.utimesSync(path.join(work.top, 'a.bin'), 1e9, 1e9);
  t.like(await diffOf(desk, 'work', 'uncommitted'), {files: {length: 0}, problem: ''});
  work.write({'a.bin': 'LARGE'});
  t.deepEqual(outline(await diffOf(desk, 'work', 'uncommitted')), ['modified a.bin (In Git LFS)']);
  work.write({'a.bin': 'large'});
  t.false(fs.existsSync(path.join(desk.home, 'hooked')));
  t.regex(await finish('work'), /archived/);
});

test('a partial clone fetches what its worktree needs, and a checkout that fails says so and can be finished', async t => {
  const {desk, shop, start, finish} = await startFinishing(t);
  shop.git('config', 'uploadpack.allowFilter', 'true');
  shop.git('checkout', '-qb', 'old');
  shop.commit({'old.txt': 'old\n'});
  shop.git('checkout', '-q', 'main');
  shop.git('clone', '-q', '--filter=blob:none', `file://${shop.top}`, '../partial');
  const work = await start('work', {cwd: path.join(desk.home, 'partial'), base: 'origin/old'});
  t.is(fs.readFileSync(path.join(work.top, 'old.txt'), 'utf8'), 'old\n');

  shop.commit({'.gitattributes': '* filter=broken\n'});
  for (const [name, value] of Object.entries({smudge: 'false', required: 'true'}))
    shop.git('config', `filter.broken.${name}`, value);
  await start('broken');
  await eventually(
    t,
    async () => (await desk.json('list'))[0]?.summary,
    'git could not check out the worktree; its window shows why',
  );
  t.regex(await finish('broken'), /archived/);
});

test('the base is shown, can be chosen, and is what Branch compares with', async t => {
  const {desk, shop, ainb, branches} = await startFinishing(t);
  shop.git('tag', 'v1');
  shop.git('checkout', '-qb', 'feature');
  shop.commit({'feature.txt': ''});
  t.like(await ainb('new', '--worktree', 'usual'), {stdout: 'usual\n', stderr: 'ainb: usual is cut from feature.\n'});
  openCheckout(desk, path.join(desk.home, 'shop.worktrees/usual')).commit({own: 'own\n'});
  shop.commit({later: ''});
  const diff = await diffOf(desk, 'usual', 'branch');
  t.deepEqual(outline(diff), ['added own +own']);
  t.regex(diff.against, /^the merge base with feature /);
  shop.git('checkout', '-q', 'main');
  const feature = shop.git('rev-parse', 'feature');
  shop.git('branch', '-qD', 'feature');
  t.deepEqual(outline(await diffOf(desk, 'usual', 'branch')), ['added own +own']);
  shop.git('branch', 'feature', feature);
  shop.git('merge', '-q', '--squash', 'feature');
  shop.commit({'on-main': ''});
  shop.git('-C', '../shop.worktrees/usual', 'rebase', '-q', '--onto', 'main', 'feature');
  t.deepEqual(outline(await diffOf(desk, 'usual', 'branch')), ['added own +own']);

  t.like(JSON.parse((await ainb('new', '--worktree', 'tagged', '--base', 'v1', '--json')).stdout), {git: {base: 'v1'}});
  await addConfig(desk, '[projects."~/shop/"]\nbase = "usual"\nsetup = "touch ~/set-up"\n');
  t.is((await ainb('new', '--worktree', 'configured')).stderr, 'ainb: configured is cut from usual.\n');
  await eventually(t, () => fs.existsSync(path.join(desk.home, 'set-up')), true);
  for (const [args, message] of [
    [['--worktree', 'x', '--base', 'mian'], /has no branch, tag or commit called "mian".\nDid you mean main\?/],
    [['--worktree', 'x', '--base=--all'], /has no branch, tag or commit called "--all"/],
    [['--base', 'main'], /A base is for a new worktree/],
  ])
    t.regex((await ainb('new', ...args)).stderr, message);
  t.deepEqual(branches(), ['configured', 'feature', 'main', 'tagged', 'usual']);
});

test('$HOME in the folder is filled in, and any other folder that cannot be meant is refused with its line', async t => {
  const {desk, ainb, branches} = await startFinishing(t);
  const agent = fs.readFileSync(path.join(desk.ainbHome, 'config.toml'), 'utf8');
  const startIn = async folder => {
    writeConfig(desk, `${agent}[worktrees]\nfolder = "${folder}"\n`);
    await succeed(desk, 'machine', 'list');
    return ainb('new', '--worktree', 'work', '--json');
  };
  for (const [folder, message] of [
    ['$HOME/trees/{repo}', /line 4: worktrees.folder must be a path without "\{repo\}"/],
    ['$TREES/{branch}', /line 4: worktrees.folder must be a path without "\$TREES"/],
    ['~root/{branch}', /must be a path without "~root"/],
    ['README.md/{branch}', /~\/shop\/README.md is not a folder/],
    ['.git/{branch}', /inside git's own folder/],
  ]) {
    const {code, stderr} = await startIn(folder);
    t.regex(stderr, message);
    t.deepEqual([code, branches()], [1, ['main']]);
  }
  t.is(
    JSON.parse((await startIn('$HOME/trees/{repository}/{branch}')).stdout).cwd,
    path.join(desk.home, 'trees/shop/work'),
  );
});
