import '../support/scratch-home.js';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {findCollisions} from '../../dist/landing/branches/collisions.js';
import {surveyCheckout} from '../../dist/landing/branches/survey.js';
import {startDesk} from '../support/desk.js';
import {makeRepository, openCheckout} from '../support/git.js';
import {numbered} from '../support/landing.js';

const name = fc.constantFrom('a.js', 'lib/b.js', 'lib/c.js');
const change = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant('edit'),
      name,
      line: fc.constantFrom(2, 3, 20),
      text: fc.constantFrom('x', 'y'),
    }),
  },
  fc.record({kind: fc.constant('delete'), name}),
  fc.record({
    kind: fc.constant('rename'),
    name: fc.oneof(name, fc.constant('lib')),
    to: fc.constantFrom('moved', 'other'),
  }),
  fc.record({
    kind: fc.constant('add'),
    name: fc.constantFrom('new', 'new/inside', 'lib/new.js'),
    text: fc.constantFrom('x', 'y'),
  }),
  fc.constant({kind: 'commit'}),
);
const changes = fc.array(change, {minLength: 1, maxLength: 3});

const apply = (checkout, {kind, name: relative = '', line, text, to}) => {
  const file = path.join(checkout.top, relative);
  try {
    if (kind === 'commit') checkout.commit();
    else if (kind === 'delete') fs.rmSync(file);
    else if (kind === 'rename') fs.renameSync(file, path.join(checkout.top, to));
    else if (kind === 'add') checkout.write({[relative]: `${text}\n`});
    else fs.writeFileSync(file, fs.readFileSync(file, 'utf8').split('\n').with(line, text).join('\n'));
  } catch {
    // An earlier change has taken its file away.
  }
};

test('two checkouts collide exactly when git cannot merge their work', async t => {
  const desk = await startDesk(t);
  const contents = tag => numbered().replaceAll('line', tag);
  const shop = makeRepository(desk, 'shop', {
    'a.js': contents('a'),
    'lib/b.js': contents('bee'),
    'lib/c.js': contents('sea!'),
  });
  const sides = ['one', 'two'].map(branch => {
    shop.git('worktree', 'add', '-q', '-b', branch, `../${branch}`);
    return openCheckout(desk, path.join(desk.home, branch));
  });
  const order = {snapshot: null, mayFilesDiffer: true, needsSnapshot: true, canMerge: true};
  const verdicts = [];
  const agrees = async (...lists) => {
    for (const [index, side] of sides.entries()) {
      side.git('reset', '-q', '--hard', 'main');
      side.git('clean', '-qfd');
      for (const each of lists[index]) apply(side, each);
    }
    const surveys = await Promise.all(sides.map(({top}) => surveyCheckout({...order, top, folder: top})));
    const {collisions} = await findCollisions(surveys[0].repository, surveys, new Map());
    for (const side of sides) apply(side, {kind: 'commit'});
    const {code} = await desk.run('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', 'merge', '-m', 'm', 'two'], {
      cwd: sides[0].top,
    });
    verdicts.push(code !== 0);
    return sides.every(({top}) => collisions.get(top).size > 0 === (code !== 0));
  };
  await fc.assert(fc.asyncProperty(changes, changes, agrees), {seed: 30, numRuns: process.env.AINB_SOAK ? 600 : 30});
  t.deepEqual([...new Set(verdicts)].sort(), [false, true]);
});
