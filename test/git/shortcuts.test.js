// What is read or written without starting git must be what git would have given.
import '../support/scratch-home.js';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {mayHaveFilter} from '../../dist/git/attributes.js';
import {parseIndex, readIndex} from '../../dist/git/index-file.js';
import {recallRepository} from '../../dist/git/recall.js';
import {readRepository} from '../../dist/git/repository.js';
import {withShadow} from '../../dist/git/shadow.js';
import {storeTree} from '../../dist/git/trees.js';
import {startDesk} from '../support/desk.js';
import {makeRepository} from '../support/git.js';
import {until} from '../support/poll.js';

const inShadow = async ({top}, use) => withShadow(await readRepository(top), undefined, use);

const part = fc.constantFrom('a', 'a.b', 'a-', 'a0', 'B', 'a b', '\xe9', 'long'.repeat(9), 'q"\n');
const file = fc.record({
  name: fc.array(part, {minLength: 1, maxLength: 3}).map(parts => parts.join('/')),
  mode: fc.constantFrom('100644', '100755', '120000', '160000'),
  digit: fc.constantFrom(...'123abc'),
});

for (const [format, idLength] of [
  ['sha1', 40],
  ['sha256', 64],
])
  test(`with ${format}, an index is read as git reads it, and its tree gets git's id`, async t => {
    const desk = await startDesk(t);
    const shop = makeRepository(desk, 'shop', null, `--object-format=${format}`);
    const git = (args, input) => execFileSync('git', args, {cwd: shop.top, env: desk.env, input}).toString('latin1');
    const check = async (files, version) => {
      const lines = files.map(({name, mode, digit}) => `${mode} ${digit.repeat(idLength)}\t${name}\0`);
      fs.rmSync(path.join(shop.top, '.git/index'), {force: true});
      git(['update-index', `--index-version=${version}`, '-z', '--index-info'], Buffer.from(lines.join(''), 'latin1'));
      const [, first] = /\t([ -~]+)\0/.exec(git(['ls-files', '-sz'])) ?? [];
      if (first && version === 3) git(['update-index', '--skip-worktree', '--', first]);
      const tree = git(['write-tree', '--missing-ok']).trim();
      const listed = [...git(['ls-files', '-sz']).matchAll(/(\d+) (\w+) 0\t([^\0]+)\0/g)];
      const entries = listed.map(([, mode, id, name]) => [name, {mode, id}]);
      const parsed = parseIndex(fs.readFileSync(path.join(shop.top, '.git/index')), idLength / 2);
      t.is(parsed === null, version === 4);
      await inShadow(shop, async shadow => {
        t.deepEqual([...(await readIndex(shadow))], entries);
        t.is(storeTree(shadow, entries.map(([name, entry]) => ({name, ...entry})).reverse()), tree);
      });
    };
    const property = fc.asyncProperty(fc.array(file, {minLength: 1, maxLength: 12}), fc.constantFrom(2, 3, 4), check);
    await fc.assert(property, {seed: 1, numRuns: 30});
  });

test('an index that is split or cut short is left to git', async t => {
  const shop = makeRepository(await startDesk(t), 'shop', {a: '', b: ''});
  const read = () => fs.readFileSync(path.join(shop.top, '.git/index'));
  t.is(parseIndex(read(), 20).size, 2);
  for (const length of [0, 11, 40, 100, read().length - 1]) t.is(parseIndex(read().subarray(0, length), 20), null);
  shop.git('update-index', '--split-index');
  t.is(parseIndex(read(), 20), null);
  t.deepEqual([...(await inShadow(shop, readIndex)).keys()], ['a', 'b']);
});

test.serial('a filter is suspected wherever git could find one, and nowhere else', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {'src/deep/a': '', 'docs/.gitattributes': '* filter=crypt\n'});
  const suspects = name => inShadow(shop, async shadow => mayHaveFilter(shadow, [name], await readIndex(shadow)));
  const usersFile = path.join(os.homedir(), '.config/git/attributes');
  for (const place of [
    '.gitattributes',
    'src/.gitattributes',
    'src/deep/.gitattributes',
    '.git/info/attributes',
    usersFile,
  ]) {
    const written = desk.write(path.resolve(shop.top, place), '* text=auto\n');
    t.false(await suspects('src/deep/a'), place);
    desk.write(written, '* filter=crypt\n');
    t.true(await suspects('src/deep/a'), place);
    fs.rmSync(written);
  }
  shop.write({'docs/.gitattributes': null});
  t.true(await suspects('docs/secret'));
});

test.serial('a repository is remembered until its commit or one of its settings changes', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: ''});
  const included = desk.write('included', '');
  shop.git('config', 'include.path', included);
  for (const change of [
    () => shop.commit({a: 'two'}),
    () => shop.git('checkout', '-qb', 'other', 'HEAD^'),
    () => [shop.git('pack-refs', '--all'), shop.git('update-ref', 'refs/heads/other', 'main')],
    () => shop.git('checkout', '-qf', '--detach', 'main^'),
    () => shop.git('config', 'core.autocrlf', 'true'),
    () => desk.write(included, '[core]\neol = crlf\n'),
    () => desk.write(path.join(os.homedir(), '.gitconfig'), '[core]\ncheckstat = minimal\n'),
  ]) {
    const remembered = await until(async () => {
      const first = await recallRepository(shop.top);
      return first === (await recallRepository(shop.top)) && first;
    });
    change();
    const recalled = await recallRepository(shop.top);
    t.notDeepEqual(recalled, remembered, `${change}`);
    t.deepEqual(recalled, await readRepository(shop.top), `${change}`);
  }
});
