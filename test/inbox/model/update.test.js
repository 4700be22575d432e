import test from 'ava';
import {Inbox, row} from '../../support/inbox.js';
import {scenes} from '../../support/typing.js';

const three = () => [
  row('api', 'blocked', {text: 'npm run migrate -- --env staging'}),
  row('web', 'done', {agent: 'codex'}),
  row('etl', 'working'),
];
const asking = (body = 'rm -r build', request = {}, size = {}) =>
  new Inbox(three(), size).pending('api', body, request);

test('it opens on the most urgent item, and a new one does not move the selection', t => {
  const inbox = new Inbox(three());
  t.is(inbox.selected, 'api');
  inbox.press('j').show([row('new', 'blocked'), ...three()]);
  t.is(inbox.selected, 'web');
  t.deepEqual(
    ['G', 'g', 'PAGE_DOWN', 'k', 'PAGE_UP'].map(key => inbox.press(key).selected),
    ['etl', 'new', 'etl', 'web', 'new'],
  );
});

test('the filter finds a word of the pending command, loosely typed names, and an agent', t => {
  const found = filter =>
    new Inbox([...three(), row('x', 'idle', {repository: 'shop', branch: 'fix-auth'})]).press('/', ...filter).selected;
  t.deepEqual(['staging', 'MIGRT', 'fxath', 'codex', 'zzz'].map(found), ['api', 'api', 'x', 'web', '']);
  t.is(new Inbox(three()).press('p', 'p').selected, 'web');
});

test('dismissing names the item, moves on, and can be undone', t => {
  const inbox = new Inbox(three()).press('d');
  t.is(inbox.selected, 'web');
  inbox.press('u', '/', 'w', 'e', 'b', 'ENTER', 'C', 'ENTER');
  t.deepEqual(
    inbox.effects.map(({kind, mark = kind, ids = []}) => [mark, ...ids]),
    [['dismiss', 'api-item'], ['undo'], ['dismiss', 'web-item']],
  );
});

test('y and Enter allow the request on screen, by its id', t => {
  t.deepEqual(asking().wait(1000).press('y', 'ENTER').effects, [
    {kind: 'answer', key: 'api', waitId: 'api-item', digest: 'as-drawn', decision: {kind: 'allow'}},
  ]);
});

test('y does nothing, and says why, for a request that is replaced, answered or out of reach', t => {
  const replaced = () =>
    asking()
      .wait(5000)
      .show([row('api', 'blocked', {id: 'other'})]);
  const cases = [
    [replaced(), /was replaced/],
    [replaced().pending('api', 'rm -rf /', {id: 'other'}).wait(1000), /was replaced/],
    [
      asking()
        .wait(5000)
        .show([row('api', 'working')]),
      /already answered/,
    ],
    [asking('x', {obstacle: 'Not here'}).wait(5000), /Not here; Enter goes there/],
    [asking().wait(5000).send({kind: 'offline', reason: 'Gone.'}), /answer in the pane/],
  ];
  for (const [inbox, reason] of cases) {
    t.regex(inbox.key('y').state.notice, reason);
    t.regex(inbox.key('CTRL_Y').state.notice, reason);
    t.deepEqual([inbox.effects, inbox.state.marked], [[], []]);
  }
});

test('neither a held key nor a paste allows', t => {
  const inbox = asking();
  for (let repeat = 0; repeat < 100; repeat++) inbox.wait(30).key('y');
  t.deepEqual(inbox.wait(1000).send({kind: 'paste', text: 'y'}).wait(1000).effects, []);
});

test('a request that does not fit is paged through, every line of it, before y marks it', t => {
  const lines = Array.from({length: 60}, (_, index) => `step-${index}-end`);
  const inbox = asking(lines.join('\n'), {}, {columns: 60, rows: 15}).wait(1000);
  let seen = inbox.text();
  for (let presses = 0; presses < 30 && inbox.state.marked.length === 0; presses++) seen += inbox.press('y').text();
  t.is(inbox.press('ENTER').effects.length, 1);
  t.deepEqual(
    lines.filter(line => !seen.includes(line)),
    [],
  );
});

test('a denial carries its reason, and is dropped if the request changes while it is typed', t => {
  t.like(asking().wait(1000).press('n', 'n', 'o', 'x', 'BACKSPACE', 'ENTER').effects, [
    {decision: {kind: 'deny', reason: 'no'}},
  ]);
  const late = asking()
    .wait(1000)
    .press('n')
    .show([row('api', 'blocked', {id: 'other'})])
    .press('ENTER');
  t.deepEqual(late.effects, []);
  t.regex(late.text(), /nothing was sent/);
});

test('a question takes one option, several, or free text', t => {
  const options = ['A', 'B', 'C'].map(label => ({label, description: ''}));
  const questions = [false, true, false].map((isMultiple, index) => ({
    id: `q${index}`,
    text: 'Which?',
    options,
    isMultiple,
  }));
  const inbox = asking('Which?', {kind: 'question', questions}).wait(1000);
  inbox.press('y', 'j', 'ENTER', ' ', '3', 'ENTER', '4', 'h', 'i', 'ENTER', 'ENTER');
  t.deepEqual(inbox.effects[0].decision, {kind: 'answers', answers: {q0: ['B'], q1: ['A', 'C'], q2: ['hi']}});
});

test('r prompts only an agent that can take a prompt', t => {
  t.deepEqual(new Inbox(three()).press('j', 'r', 'g', 'o', 'ENTER').effects, [
    {kind: 'prompt', key: 'web', text: 'go', isNow: false},
  ]);
  t.regex(new Inbox(three()).press('G', 'r').text(), /cannot take a prompt/);
});

test('after a jump a popup closes and a dashboard stays', t => {
  const jumped = {kind: 'jumped', key: 'api', outcome: {kind: 'moved', attachCommand: null}};
  t.deepEqual(new Inbox(three()).send(jumped).effects, [{kind: 'quit'}]);
  t.deepEqual(new Inbox(three(), {isPopup: false}).send(jumped).effects, []);
});

test('a reply that is typed where no box opened does not answer the request', t => {
  const inbox = asking().wait(1000).type('rtry any');
  t.deepEqual(
    inbox.effects.filter(({kind}) => kind === 'answer'),
    [],
  );
  t.regex(inbox.state.notice, /looked like typing/);
  t.like(inbox.wait(1000).press('y', 'ENTER').effects.at(-1), {kind: 'answer'});
});

test('text that the daemon refuses comes back in its box', t => {
  const inbox = new Inbox([row('web', 'done')]).press('m', ...'hello', 'ENTER');
  inbox.send({kind: 'refused', effect: inbox.effects[0], text: 'Too many.'});
  t.regex(inbox.text(), /Too many\.[\s\S]*Mail to web: hello/);
});

test("in the Mail view, d dismisses the thread's unread mail", t => {
  const inbox = scenes.mail();
  t.deepEqual(inbox.press('d').effects, [
    {kind: 'mark', mark: 'dismiss', ids: ['m1'], undoLabel: 'Dismissed the mail'},
  ]);
});
