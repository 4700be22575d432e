import test from 'ava';
import fc from 'fast-check';
import {untouched} from '../../../dist/inbox/sidebar/state.js';
import {surround, update} from '../../../dist/inbox/sidebar/update.js';
import {view} from '../../../dist/inbox/sidebar/view.js';
import {lineWidth, textOf} from '../../../dist/inbox/view/cells.js';
import {row} from '../../support/inbox.js';

const seed = Number(process.env.AINB_SEED ?? 1);
const crowd = Array.from({length: 30}, (_, index) => row(`agent${index}`, index < 2 ? 'blocked' : 'working'));

const open = (rows, size = {}) => {
  const place = {columns: 32, rows: 23, neighbours: ['%1'], isAscii: false, inboxKey: 'I', ...size};
  const first = {...untouched, ...place, socket: '/s', snapshot: {rows, problems: []}, now: 0, isFocused: false};
  const pane = {state: surround(first, {...place, isFocused: true}), left: [], now: 10_000};
  pane.take = (input, gap = 1000) => {
    pane.now += gap;
    const {sidebar, leaving} = update(pane.state, {...input, now: pane.now});
    pane.state = sidebar;
    if (leaving) pane.left.push(leaving.row);
  };
  pane.press = (name, gap) => pane.take({kind: 'key', name, followedBy: 'nothing'}, gap);
  pane.text = () => view(pane.state).map(textOf).join('\n');
  return pane;
};

test('no line of text jumps or moves the selection, at any pace, even if its Enter is held', t => {
  const line = fc.stringMatching(/^[jk]{0,3}[a-il-z ][a-z ]{0,12}$/);
  const property = fc.property(line, fc.integer({min: 1, max: 5000}), (text, gap) => {
    const pane = open(crowd);
    for (const key of [...text, 'ENTER']) pane.press(key, gap);
    for (const repeat of [700, 30, 30, 30]) pane.press('ENTER', repeat);
    t.deepEqual([pane.left, pane.state.selected], [[], 'agent0']);
    pane.press('ENTER');
    t.deepEqual(pane.left, ['agent0']);
  });
  fc.assert(property, {seed});
});

test('Enter jumps if it is read together with its own repeat, but not with other keys', t => {
  const leftAfter = followedBy => {
    const pane = open(crowd);
    pane.take({kind: 'key', name: 'ENTER', followedBy});
    return pane.left;
  };
  t.deepEqual(['itself', 'others'].map(leftAfter), [['agent0'], []]);
});

test('a long list scrolls with the selection and the wheel, and a click takes the row that is shown', t => {
  const pane = open(crowd);
  t.regex(pane.text(), /inbox +↓12 $/);
  pane.press('END');
  t.regex(pane.text(), /agent29.*↑9 $/s);
  pane.take({kind: 'wheel', direction: -1, row: 0});
  pane.press('ENTER');
  t.deepEqual(pane.left, []);
  pane.take({kind: 'click', column: 5, row: 4});
  t.deepEqual(
    pane.left,
    pane
      .text()
      .split('\n')[4]
      .match(/agent\d+/g),
  );
});

test('second lines go to every row if there is room, and else to those that wait', t => {
  const details = rows =>
    open(crowd.slice(0, 5), {rows})
      .text()
      .match(/is (blocked|working)/g)?.length ?? 0;
  t.deepEqual([15, 14, 11].map(details), [5, 2, 0]);
});

test("an offline host's request is not shown as waiting, and the window's own agent is selected first", t => {
  const away = row('api', 'blocked', {isRemote: true, isOffline: true, machine: 'box'});
  const pane = open([away, crowd[2], row('shop', 'idle', {pane: {id: '%1', socket: '/s'}})]);
  t.regex(pane.text(), /^ WORKING 1.*▌○ shop.*OFFLINE 1.*api@box/s);
  t.is(pane.state.selected, 'shop');
});

test('whatever the text and the size, a frame fills its pane exactly and holds no control character', t => {
  const size = fc.record({columns: fc.integer({min: 1, max: 60}), rows: fc.integer({min: 1, max: 40})});
  const property = fc.property(fc.string({unit: 'binary'}), size, (text, {columns, rows}) => {
    const hostile = `\x1b[2J${text}`;
    const lines = view(
      open([row('a', 'blocked', {summary: hostile, label: hostile}), crowd[2]], {columns, rows}).state,
    );
    t.deepEqual(lines.map(lineWidth), Array(rows).fill(columns));
    t.notRegex(lines.map(textOf).join(''), /\p{Cc}/u);
  });
  fc.assert(property, {seed});
});
