import test from 'ava';
import fc from 'fast-check';
import {Inbox, row} from '../../support/inbox.js';

const pane = {id: '%1', label: 'work:1', socket: '/s', path: '/'};
const rows = count => Array.from({length: count}, (_, index) => row(`p${index}`, 'blocked', {pane}));
/** One character for each place in a request, so that a frame shows exactly which places it holds. */
const letterAt = place => String.fromCodePoint(0x4e00 + place);
const bodyOf = lengths => {
  let place = 0;
  return lengths.map(length => Array.from({length}, () => letterAt(place++)).join('')).join('\n');
};

const size = fc.record({columns: fc.integer({min: 20, max: 160}), rows: fc.integer({min: 4, max: 50})});
const happening = fc.oneof(
  {weight: 5, arbitrary: fc.constant({key: 'y'})},
  {weight: 3, arbitrary: fc.constantFrom({key: 'ENTER'}, {key: 'CTRL_Y'})},
  fc.constantFrom('J', 'K', 'o', 'G', 'g', 'PAGE_DOWN', '?').map(key => ({key})),
  fc.integer({min: 1, max: 60}).map(count => ({input: {kind: 'notice', text: 'Allowed it. '.repeat(count)}})),
  size.map(each => ({input: {kind: 'resize', size: each}})),
);
const request = fc.array(fc.integer({min: 1, max: 90}), {minLength: 1, maxLength: 30}).map(bodyOf);
const isAllowed = inbox => inbox.effects.some(({decision}) => decision?.kind === 'allow');

/** What the frames held that stayed on screen for any time at all. */
const undrawn = (inbox, body) => {
  const lasting = inbox.frames.filter(({at}, index) => (inbox.frames[index + 1]?.at ?? inbox.now) > at);
  const painted = new Set(lasting.flatMap(({lines}) => lines.flatMap(line => [...line])));
  return [...body.replaceAll('\n', '')].filter(letter => !painted.has(letter));
};

const open = (count, screen, body, before = () => {}) => {
  const inbox = new Inbox(rows(count), screen);
  before(inbox);
  return inbox.pending('p0', body, {summary: 'Allow Bash:'}).wait(1000);
};

test('whatever the size, notices and keys, all that is allowed was painted', t => {
  let allowed = 0;
  fc.assert(
    fc.property(
      fc.integer({min: 1, max: 12}),
      size,
      request,
      fc.array(happening, {minLength: 2, maxLength: 20, size: 'max'}),
      (count, screen, body, [first, ...rest]) => {
        const inbox = open(count, screen, body, fresh => first.input && fresh.send(first.input));
        for (const {key, input} of rest) {
          if (isAllowed(inbox)) break;
          if (key) inbox.press(key);
          else inbox.send(input).wait(300);
        }
        allowed += Number(isAllowed(inbox));
        return !isAllowed(inbox) || undrawn(inbox, body).length === 0;
      },
    ),
    {seed: 13, numRuns: 300},
  );
  t.true(allowed > 100, `only ${allowed} runs came as far as allowing`);
});

test('on any usable screen, Ctrl-Y alone pages to the end and then allows', t => {
  const usable = size.filter(screen => screen.rows >= 10);
  fc.assert(
    fc.property(usable, request, (screen, body) => {
      const inbox = open(3, screen, body);
      for (let presses = 0; presses < 200 && !isAllowed(inbox); presses++) inbox.press('CTRL_Y');
      t.deepEqual([isAllowed(inbox), undrawn(inbox, body)], [true, []]);
    }),
    {seed: 13, numRuns: 40},
  );
});

test('a screen that is too small to show a request says so, and cannot allow it', t => {
  const inbox = open(1, {columns: 30, rows: 5}, 'make\nmake install\nrm -rf ~').press(...'y'.repeat(20));
  t.regex(inbox.press('CTRL_Y').text(), /Too small/);
  t.deepEqual([inbox.effects, inbox.state.marked], [[], []]);
});

test('a request whose effect on a file has changed must be read again', t => {
  const inbox = open(1, {}, '-one line');
  const {detail} = inbox.state;
  inbox
    .send({kind: 'detail', of: 'p0', detail: {...detail, pending: {...detail.pending, digest: 'other'}}})
    .press('CTRL_Y');
  t.deepEqual(inbox.effects, []);
  t.like(inbox.wait(1500).press('CTRL_Y').effects, [{digest: 'other'}]);
});
