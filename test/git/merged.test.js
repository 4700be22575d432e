import '../support/scratch-home.js';
import test from 'ava';
import fc from 'fast-check';
import {listUnmerged} from '../../dist/git/merged.js';
import {readRepository} from '../../dist/git/repository.js';
import {withShadow} from '../../dist/git/shadow.js';
import {startDesk} from '../support/desk.js';
import {makeRepository} from '../support/git.js';

/** Lines that are far enough apart for edits of two of them to merge. */
const text = lines => lines.map(line => `${line}\n${'.\n'.repeat(4)}`).join('');

const countUnmerged = async ({top, git}) => {
  const [tip, main] = git('rev-parse', 'work', 'main').split('\n');
  const unmerged = await withShadow(await readRepository(top), undefined, shadow =>
    listUnmerged(shadow, tip, [main], [main]),
  );
  return unmerged.length;
};

const landings = {
  squash: git => git('merge', '-q', '--squash', 'work') + git('commit', '-qm', 'squash'),
  pick: git => git('cherry-pick', 'main..work'),
};

test('work that has landed is merged whatever main does next, and is not once the branch has moved on', async t => {
  const desk = await startDesk(t);
  let made = 0;
  const slots = fc.uniqueArray(fc.integer({min: 0, max: 4}), {minLength: 1, maxLength: 3});
  const property = fc.asyncProperty(
    slots,
    fc.constantFrom('squash', 'pick'),
    fc.boolean(),
    async (edited, landing, isRenamed) => {
      const lines = ['a', 'b', 'c', 'd', 'e', 'f'];
      const shop = makeRepository(desk, `shop-${made++}`, {file: text(lines)});
      const edit = (name, slot, line) => {
        const present = shop
          .git('show', `HEAD:${name}`)
          .split('\n')
          .filter(each => each !== '.');
        shop.commit({[name]: text(present.with(slot, line))});
      };
      shop.git('checkout', '-qb', 'work');
      for (const slot of edited) edit('file', slot, `work ${slot}`);
      shop.git('checkout', '-q', 'main');
      const name = isRenamed && landing === 'squash' ? 'renamed' : 'file';
      shop.commit({file: null, [name]: text(lines.with(5, 'main'))});
      t.is(await countUnmerged(shop), edited.length);

      landings[landing](shop.git);
      edit(name, edited[0], 'main again');
      t.is(await countUnmerged(shop), 0);

      shop.git('checkout', '-q', 'work');
      edit('file', edited.at(-1), lines[edited.at(-1)]);
      t.not(await countUnmerged(shop), 0);
    },
  );
  await fc.assert(property, {seed: 11, numRuns: 8, includeErrorInReport: true});
});

test('a branch that was squashed twice, or that had merged main first, is merged', async t => {
  const shop = makeRepository(await startDesk(t), 'shop', {a: text(['a', 'b'])});
  const on = (branch, files) => shop.git('checkout', '-q', branch) + shop.commit(files);
  shop.git('branch', 'work');
  on('work', {b: 'one'});
  on('work', {c: 'one'});
  on('main', {a: text(['main', 'b'])});
  landings.squash(shop.git);
  on('work', {d: 'one'});
  shop.git('merge', '-q', '--no-edit', 'main');
  on('work', {a: text(['main', 'work'])});
  on('main', {other: ''});
  t.not(await countUnmerged(shop), 0);
  landings.squash(shop.git);
  on('main', {d: 'two'});
  t.is(await countUnmerged(shop), 0);
});
