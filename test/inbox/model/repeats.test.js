import test from 'ava';
import fc from 'fast-check';
import {row} from '../../support/inbox.js';
import {Requests, scene, scenes} from '../../support/typing.js';

const keyboard = fc.record({
  delay: fc.integer({min: 250, max: 700}),
  gap: fc.integer({min: 0, max: 95}),
  more: fc.integer({min: 1, max: 30}),
});
const outcomeOf = ({deeds, selected, state}) => ({
  deeds,
  selected,
  marked: state.marked.map(({key}) => key),
  mode: state.mode.kind,
  text: state.mode.text,
});

test('a key that is held does just what one press does', t => {
  const before = fc.constantFrom(
    [],
    ['y'],
    ['y', 'y'],
    ['x'],
    ['N'],
    ['O'],
    ['C'],
    ['n'],
    ['Y'],
    ['r', ...'go'],
    ['RIGHT', 'RIGHT'],
  );
  const key = fc.constantFrom(...'ydsuUM*xrnNbCi', 'CTRL_Y', 'ENTER');
  fc.assert(
    fc.property(scene, before, key, keyboard, (name, earlier, held, repeats) => {
      const open = () =>
        scenes[name]()
          .press(...earlier)
          .wait(1000);
      // A box is meant to repeat what is typed in it.
      fc.pre(held === 'ENTER' || open().state.mode.kind !== 'compose');
      t.deepEqual(outcomeOf(open().hold(held, repeats)), outcomeOf(open().press(held)));
    }),
    {seed: Number(process.env.AINB_SEED ?? 26), numRuns: 250},
  );
});

test('a first repeat with no second, which looks like a press, does nothing that cannot be taken back', t => {
  const gone = {
    kind: 'jumped',
    key: 'p0',
    outcome: {kind: 'gone', panes: [], bypassFlags: [], omittedFlags: [], notes: []},
  };
  fc.assert(
    fc.property(fc.integer({min: 0, max: 700}), delay => {
      t.deepEqual(new Requests(3).hold('CTRL_Y', {delay, more: 0}).allowed, ['p0']);
      t.like(new Requests(3).press('y').hold('ENTER', {delay, more: 0}).effects, {length: 1});
      t.deepEqual(new Requests(1).key('ENTER').send(gone).wait(delay).key('ENTER').effects, [
        {kind: 'jump', key: 'p0'},
      ]);
      t.deepEqual(scenes.request().type('npm test').hold('ENTER', {delay, more: 0}).effects, []);
    }),
    {seed: 26, numRuns: 50},
  );
});

test('a held Ctrl-Y does not allow the next request of the same agent, whenever that comes', t => {
  const inbox = new Requests(1)
    .key('CTRL_Y')
    .wait(100)
    .show([row('p0', 'blocked', {id: 'next'})])
    .wait(560);
  for (let repeat = 0; repeat < 100; repeat++) inbox.key('CTRL_Y').wait(33);
  t.deepEqual([inbox.effects.length, inbox.marked], [1, []]);
});

test('repeats that a stall has held up do not count, however late they come', t => {
  for (const key of ['CTRL_Y', 'd', 'y'])
    t.deepEqual(
      outcomeOf(new Requests(3).key(key).wait(3000).type([key, key, key], [0])),
      outcomeOf(new Requests(3).press(key)),
    );
});

test('a repeat that comes a little late does not count either', t => {
  t.is(new Requests(3).type('ddddd', [500, 30, 30, 200]).deeds.length, 1);
});

test('moves and Backspace repeat, and Enter may follow the one that ends a filter', t => {
  t.is(new Requests(9).hold('j', {more: 4}).selected, 'p6');
  t.is(
    scenes
      .result()
      .press('r', ...'abcdef')
      .hold('BACKSPACE', {more: 2}).state.mode.text,
    'ab',
  );
  t.deepEqual(new Requests(3).type('/p2\n\n', [150]).effects, [{kind: 'jump', key: 'p2'}]);
});
