import test from 'ava';
import fc from 'fast-check';
import {Inbox, row} from '../../support/inbox.js';

const widerAllows = [
  {id: 'session', label: 'For this session', effects: ['Bash(touch:*)']},
  {id: 'saved', label: 'For good', effects: Array.from({length: 30}, (_, index) => `rule-${index}-end`)},
];
const asking = (body = 'touch a', size = {}, request = {}) =>
  new Inbox([row('api', 'blocked')], size).pending('api', body, {widerAllows, ...request}).wait(1000);
const pressUntilSent = (inbox, key) => {
  for (let presses = 0; presses < 100 && inbox.effects.length === 0; presses++) inbox.press(key);
  return inbox.frames.flatMap(({lines}) => lines).join('\n');
};

test('Y spells out each way, and Enter takes the narrowest, bound to the request as drawn', t => {
  const inbox = asking();
  t.regex(inbox.lines().at(-1), /Y allow more/);
  t.regex(inbox.press('Y').text(), /touch a[\s\S]*> 1\. For this session\s+Bash\(touch:\*\)/);
  t.deepEqual(inbox.press('ENTER').effects, [
    {kind: 'answer', key: 'api', waitId: 'api-item', digest: 'as-drawn', decision: {kind: 'allow', wider: 'session'}},
  ]);
  const none = asking('x', {}, {widerAllows: []});
  t.notRegex(none.lines().at(-1), /allow more/);
  t.regex(none.press('Y').text(), /no wider way/);
});

test('all of the request, and all of the chosen way, is drawn before it is sent', t => {
  const steps = Array.from({length: 40}, (_, index) => `step-${index}-end`);
  const inbox = asking(steps.join('\n'), {columns: 50, rows: 14});
  for (let presses = 0; presses < 30 && inbox.state.mode.kind !== 'wider'; presses++) inbox.press('Y');
  const painted = pressUntilSent(inbox.press('2'), 'ENTER');
  t.like(inbox.effects, [{decision: {wider: 'saved'}}]);
  t.deepEqual(
    [...steps, ...widerAllows[1].effects].filter(line => !painted.includes(line)),
    [],
  );
});

test('the list closes, with nothing sent, if the request changes under it', t => {
  const replaced = asking()
    .press('Y')
    .show([row('api', 'blocked', {id: 'other'})]);
  t.regex(replaced.text(), /nothing was sent/);
  const late = asking().press('Y').pending('api', 'rm a', {id: 'api-item', digest: 'other', widerAllows}).key('ENTER');
  t.deepEqual([...replaced.effects, ...late.effects.filter(({kind}) => kind === 'answer')], []);
});

test('no typing takes a way, whether it opened the list or came after', t => {
  const line = fc.constantFrom('Y\n', 'Yes\n', 'Yj\n', 'Y2\n', 'Yes, do it\n', 'Y\n\n');
  fc.assert(
    fc.property(line, fc.integer({min: 0, max: 370}), (typed, gap) => {
      t.deepEqual(asking().type(typed, [gap]).wait(2000).deeds, []);
    }),
    {seed: 16, numRuns: 100},
  );
  t.deepEqual(asking().press('Y').type('ls\n').wait(2000).effects, []);
});

test('a plan is drawn as markdown, and what was seen of it at another width does not count', t => {
  const steps = Array.from({length: 30}, (_, index) => `- **step-${index}-end** ${'and more '.repeat(8)}`);
  const inbox = asking(steps.join('\n'), {columns: 100, rows: 16}, {kind: 'plan', summary: 'Approve plan'});
  t.regex(inbox.press('y', 'y').text(), /• step-\d+-end/);
  inbox.send({kind: 'resize', size: {columns: 50, rows: 16}}).wait(1000).frames = inbox.frames.slice(-1);
  const painted = pressUntilSent(inbox, 'CTRL_Y');
  t.is(inbox.effects.length, 1);
  t.is(new Set(painted.match(/step-\d+-end/g)).size, 30);
});

test('the arrows and Enter alone reach allow, and the same rules hold there', t => {
  t.regex(asking().press('好').text(), /The right key lists the actions/);
  const marked = asking().press('RIGHT', 'DOWN', 'ENTER');
  t.deepEqual(marked.effects, []);
  t.like(marked.press('ENTER').effects, [{decision: {kind: 'allow'}}]);
  t.deepEqual(asking().press('RIGHT', 'DOWN').type('да\n').wait(2000).effects, []);
  t.deepEqual(asking('x\n'.repeat(80)).press('RIGHT', 'DOWN', 'ENTER', 'ENTER').effects, []);
  const paged = asking('x\n'.repeat(80)).press('RIGHT', 'DOWN');
  for (let page = 0; page < 20 && paged.state.marked.length === 0; page++) paged.press('ENTER');
  t.like(paged.press('ENTER').effects, [{decision: {kind: 'allow'}}]);
  t.like(asking().press('ｙ', 'ENTER').effects, [{decision: {kind: 'allow'}}]);
});

test('a form goes back to an earlier question, and is reviewed before it is sent', t => {
  const options = ['A', 'B'].map(label => ({label, description: ''}));
  const questions = ['q0', 'q1', 'q2'].map(id => ({id, text: `Which ${id}?`, options, isMultiple: false}));
  const inbox = asking('Which?', {}, {kind: 'question', questions}).press('y', '2', 'ENTER', 'LEFT');
  t.regex(inbox.text(), /Which q0\?[\s\S]*> 2\. B/);
  t.regex(inbox.press('ENTER', 'ENTER', 'ENTER').text(), /> 1\. Send them[\s\S]*Which q0\?\s+B/);
  t.deepEqual(inbox.press('3', 'ENTER', '2', 'ENTER').effects, []);
  t.deepEqual(inbox.press('ENTER').effects[0].decision.answers, {q0: ['B'], q1: ['B'], q2: ['A']});
});

test('ticks are kept on going back a question', t => {
  const options = ['A', 'B', 'C'].map(label => ({label, description: ''}));
  const questions = ['q0', 'q1'].map(id => ({id, text: `Which ${id}?`, options, isMultiple: true}));
  const inbox = asking('Which?', {}, {kind: 'question', questions}).press('y', '2', 'ENTER', '1', '3', 'LEFT');
  t.regex(inbox.text(), /Which q0\?[\s\S]*\[ \] A[\s\S]*\[x\] B[\s\S]*\[ \] C/);
  inbox.press('ENTER', 'ENTER', 'ENTER');
  t.deepEqual(inbox.effects[0].decision.answers, {q0: ['B'], q1: ['A', 'C']});
});

test('a double Enter does not skip the review, and a newer request does not throw the answers away', t => {
  const options = ['A', 'B'].map(label => ({label, description: ''}));
  const questions = ['q0', 'q1'].map(id => ({id, text: `Which ${id}?`, options, isMultiple: false}));
  const inbox = asking('Which?', {}, {kind: 'question', questions}).press('y', 'ENTER');
  t.deepEqual(inbox.key('ENTER').wait(40).press('ENTER').effects, []);
  inbox.show([row('api', 'blocked', {id: 'newer', otherWaits: ['Which?']})]).pending('api', 'ls', {id: 'newer'});
  t.like(inbox.press('ENTER').effects, [{waitId: 'api-item', decision: {answers: {q0: ['A'], q1: ['A']}}}]);
});

test('a digit past the last way does not select the widest', t => {
  t.is(asking().press('Y', '9').state.mode.cursor, 0);
});
