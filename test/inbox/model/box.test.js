import test from 'ava';
import {Inbox, row} from '../../support/inbox.js';

const busy = (fields = {}) =>
  row('api', 'working', {canQueue: true, canSteer: true, canInterrupt: true, turnId: 't1', ...fields});
const queued = ['first', 'second'].map(text => ({id: `${text}-id`, text, queuedAt: 0}));
const taken = (inbox, text) => inbox.send({kind: 'prompted', key: 'api', text, notice: 'Sent.'});

test('Enter queues a prompt of several lines, and after Tab sends it now', t => {
  const inbox = new Inbox([busy()]).press('r', 'a', 'NEW_LINE', 'b');
  t.regex(inbox.text(), /after this turn ─\n a +\n b +\n enter queue {2}tab send now/);
  t.like(inbox.press('ENTER').effects, [{kind: 'prompt', text: 'a\nb', isNow: false}]);
  t.like(new Inbox([busy()]).press('r', 'a', 'TAB', 'ENTER').effects, [{isNow: true}]);
});

test('what an agent cannot do is not offered, and its key says why', t => {
  const inbox = new Inbox([row('api', 'working')]);
  t.notRegex(inbox.lines().at(-1), /prompt|interrupt|diff|chat|allow/);
  t.regex(inbox.press('x').text(), /cannot be interrupted/);
  t.regex(inbox.press('v').text(), /no conversation/);
  const limited = new Inbox([busy({canSteer: false})]).press('r', 'a', 'TAB');
  t.notRegex(limited.text(), /tab send now/);
  t.like(limited.press('ENTER').effects, [{isNow: false}]);
});

test('a draft outlives Esc and a refusal, and goes only once the daemon has taken it', t => {
  const inbox = new Inbox([busy()]).press('r', 'h', 'i', 'ESCAPE');
  t.regex(inbox.text(), /\[draft\]/);
  inbox.press('r', '!', 'ENTER');
  t.deepEqual(inbox.state.drafts.unsent, {api: 'hi!'});
  t.regex(inbox.send({kind: 'refused', effect: inbox.effects[0], text: 'No.'}).text(), / hi!/);
  t.deepEqual(taken(inbox.press('ENTER'), 'hi!').state.drafts, {unsent: {}, sent: ['hi!']});
});

test('up recalls earlier prompts, and down brings back what was typed', t => {
  const inbox = taken(taken(new Inbox([busy()]), 'old'), 'two\nlines').press('r', 'x');
  const after = key => inbox.press(key).state.mode.text;
  t.deepEqual(['UP', 'UP', 'UP', 'UP'].map(after), ['two\nlines', 'two\nlines', 'old', 'old']);
  t.deepEqual(inbox.state.drafts.unsent, {api: 'x'});
  t.deepEqual(['DOWN', 'DOWN'].map(after), ['two\nlines', 'x']);
});

test('the wheel recalls nothing, and a draft that an edited prompt displaces stays in the history', t => {
  const inbox = taken(new Inbox([busy()]), 'old').press('r', 'x');
  t.is(inbox.send({kind: 'wheel', row: 8, direction: -1}).state.mode.text, 'x');
  t.deepEqual(inbox.press('UP', '!', 'ESCAPE').state.drafts, {unsent: {api: 'old!'}, sent: ['old', 'x']});
});

test('a box that is opened before the daemon has replied does not keep the prompt that was sent', t => {
  const inbox = taken(new Inbox([busy()]).press('r', 'a', 'ENTER', 'r', 'b'), 'a');
  t.deepEqual([inbox.state.mode.text, inbox.state.drafts.unsent], ['b', {api: 'b'}]);
});

test('the draft of a session that has been replaced comes back with Up', t => {
  const inbox = new Inbox([busy()]).press('r', 'x', 'ESCAPE').show([row('next', 'done')]);
  t.regex(inbox.text(), /Up brings the draft back/);
  t.is(inbox.press('r', 'UP').state.mode.text, 'x');
});

test('a queued prompt is shown, edited and removed', t => {
  const inbox = new Inbox([busy({queued})]);
  t.regex(inbox.text(), /\[2 queued\][\s\S]*Queued: second/);
  const held = [
    {...queued[0], isHeld: true},
    {...queued[1], sentAt: 1},
  ];
  t.regex(new Inbox([busy({queued: held})]).text(), /\[1 unsent\][\s\S]*Not sent \(Q sends.*first\s+Sending: second/);
  inbox.press('Q', '2', '!', 'ENTER', 'Q', 'ENTER', 'CTRL_U', 'ENTER');
  t.deepEqual(inbox.effects, [
    {kind: 'request', name: 'edit-queued', params: {key: 'api', promptId: 'second-id', text: 'second!'}},
    {kind: 'request', name: 'edit-queued', params: {key: 'api', promptId: 'first-id', text: ''}},
  ]);
});

test('if a queued prompt goes while it is edited, the text stays, and Enter asks before it sends it again', t => {
  const inbox = new Inbox([busy({queued: [queued[0]]})]).press('Q', '!').show([busy()]).press('?', 'ENTER');
  t.deepEqual(inbox.effects, []);
  t.regex(inbox.text(), /first!\?[\s\S]*has gone already/);
  t.like(inbox.press('ENTER').effects, [{kind: 'prompt', text: 'first!?'}]);
});

test('x asks first, and names the turn that it asked about', t => {
  const inbox = new Inbox([busy()]).press('x');
  t.deepEqual(inbox.effects, []);
  t.deepEqual(inbox.show([busy({turnId: 't2'})]).press('ENTER').effects, [
    {kind: 'request', name: 'interrupt', params: {key: 'api', turnId: 't1'}},
  ]);
  t.deepEqual(new Inbox([busy()]).press('x').type('hello\n').wait(2000).effects, []);
});
