import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {diffScopes} from '../../dist/core/changes.js';
import {startDesk} from '../support/desk.js';
import {makeRepository, openCheckout, outline, startSessionIn} from '../support/git.js';
import {request} from '../support/socket.js';

const describeTree = folder =>
  fs.readdirSync(folder, {recursive: true}).map(name => {
    const {size, ctimeMs} = fs.lstatSync(path.join(folder, name));
    return `${name} ${size} ${ctimeMs}`;
  });

/** A program that leaves a mark, and otherwise does as a filter that changes nothing. */
const makeWitness = desk => {
  const mark = path.join(desk.home, 'ran');
  return {mark, program: desk.write('witness', `#!/bin/sh\necho "$0 $*" >>'${mark}'\nexec cat\n`, {mode: 0o755})};
};

test('git runs nothing that a config names, heeds no setting for diffs, and writes nothing in the repository', async t => {
  const desk = await startDesk(t);
  const {mark, program} = makeWitness(desk);
  const library = makeRepository(desk, 'library', {code: 'one\n', '.gitattributes': '* filter=own\n'});
  const shop = makeRepository(desk, 'shop', {
    'src/é': 'a\n',
    stored: 'stored\n',
    '.gitattributes': '* diff=own\nstored filter=own\n',
  });
  shop.git('submodule', '-q', 'add', library.top, 'library');
  shop.commit();
  const submodule = openCheckout(desk, path.join(shop.top, 'library'));
  const pinned = submodule.git('rev-parse', 'HEAD');
  submodule.commit({code: 'two\n'});
  const moved = submodule.git('rev-parse', 'HEAD');
  const named = [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.own.command',
    'diff.own.textconv',
    'filter.own.clean',
    'filter.own.smudge',
  ];
  for (const checkout of [shop, submodule]) for (const name of named) checkout.git('config', name, program);
  fs.symlinkSync(program, path.join(shop.top, '.git/hooks/post-index-change'));
  desk.write(
    '.gitconfig',
    `[diff]\nnoprefix\nrelative\ncontext=0\nrenames=false\nsubmodule=diff\n[color]\nui=always
     [core]\nquotepath=false\nexcludesFile=~/ignored\n[filter "own"]\nprocess=${program}\n`,
  );
  desk.write('ignored', '*.swp\n');
  desk.write('shop/.git/info/exclude', 'private\n');
  // The repository already has the object for the copy.
  shop.write({copy: 'stored\n', 'a.swp': '', private: '', 'library/code': 'seven\n'});
  const before = describeTree(path.join(shop.top, '.git'));

  const agent = await startSessionIn(desk, path.join(shop.top, 'src'));
  await agent.beginTurn();
  shop.write({'src/é': 'a\nb\n', stored: 'changed\n'});
  const [added, edited] = ['added copy +stored', 'modified src/é +b'];
  const inside = '(A submodule. 1 file changed inside: code)';
  const uncopied = 'modified stored (No copy is kept)';
  const sinceCommit = [
    added,
    `modified library -Subproject commit ${pinned} +Subproject commit ${moved} ${inside}`,
    edited,
    'modified stored -stored +changed (Compared without its filter, own)',
  ];
  const expected = {turn: [edited, uncopied], unreviewed: [added, `modified library ${inside}`, edited, uncopied]};
  for (const scope of diffScopes) {
    const diff = await agent.diff(scope);
    t.deepEqual(outline(diff), expected[scope] ?? sinceCommit);
    t.deepEqual(diff.files.at(-2).hunks[0].lines, [' a', '+b']);
  }
  await request(desk, 'rows');
  t.false(fs.existsSync(mark));
  t.deepEqual(describeTree(path.join(shop.top, '.git')), before);
  await desk.run('git', ['status'], {cwd: shop.top});
  t.true(fs.existsSync(mark));
});

test('a partial clone fetches nothing, lists its files, and says why they have no lines', async t => {
  const desk = await startDesk(t);
  const {mark, program} = makeWitness(desk);
  const origin = makeRepository(desk, 'origin', {a: 'on main\n'});
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('checkout', '-qb', 'feature');
  origin.commit({a: 'on the branch\n'});
  origin.git('clone', '-q', '--filter=blob:none', `file://${origin.top}`, '../shop');
  const shop = openCheckout(desk, path.join(desk.home, 'shop'));
  shop.git('remote', 'set-head', 'origin', 'main');
  shop.git('config', 'remote.origin.uploadpack', program);
  const agent = await startSessionIn(desk, shop.top);
  const diff = await agent.diff('branch');
  t.deepEqual(outline(diff), ['modified a']);
  t.regex(
    diff.problem,
    /^No lines are shown: this partial clone has not fetched the old files\. `git diff \w+` fetches them/,
  );
  t.false(fs.existsSync(mark));
});

test('where the home folder is the checkout, our own files are not its changes', async t => {
  const desk = await startDesk(t);
  const home = makeRepository(desk, '.', {'.profile': 'a\n'});
  const agent = await startSessionIn(desk, home.top, 'home');
  await agent.beginTurn();
  home.write({'.profile': 'b\n'});
  for (const scope of diffScopes) t.deepEqual(outline(await agent.diff(scope)), ['modified .profile -a +b']);
});
