import test from 'ava';
import fc from 'fast-check';
import {questionRequest} from '../../../dist/agents/requests.js';
import {decisionOf, findFault, fitRequest, isWorthAReply} from '../../../dist/alerts/phone/rules.js';
import {visible} from '../../../dist/basics/text.js';

const minute = 60_000;

test('a request is shown whole or not at all', t => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', ': ', '\n', '\x1b', '\u202e', 'x'.repeat(90)),
    maxLength: 12,
  });
  let fitting = 0;
  const check = (summary, body) => {
    const shown = fitRequest({kind: 'permission', summary, body, questions: []}).text ?? null;
    fitting += shown === null ? 0 : 1;
    return shown === null || (shown.length <= 400 && shown.includes(visible(summary)) && shown.includes(visible(body)));
  };
  fc.assert(fc.property(text, text, check), {seed: 1, numRuns: 300});
  t.true(fitting > 50 && fitting < 300);
  t.truthy(fitRequest({kind: 'plan', summary: 'Approve', body: '', questions: []}).obstacle);
});

test('a command that has a description is shown once', t => {
  const command = 'echo a: b\nb\nc\nd';
  const request = {kind: 'permission', summary: `Allow Bash: ${command}`, body: `${command}\ndescription: Test`};
  t.is(fitRequest({...request, questions: []}).text, `Allow Bash: ${command}\ndescription: Test`);
});

test("a question's buttons look unlike, and each gives the option that is shown in its place", t => {
  const words = fc.string({unit: fc.constantFrom('a', 'b', ' ', '\n', '\u202e', 'x'.repeat(31)), maxLength: 3});
  const options = fc.array(fc.record({label: words, description: words}), {maxLength: 4});
  const asked = fc.array(fc.record({question: fc.constant('Which?'), multiSelect: fc.boolean(), options}), {
    minLength: 1,
    maxLength: 2,
  });
  let fitting = 0;
  const check = questions => {
    const {text, choices} = fitRequest(questionRequest({questions}));
    if (!choices) return true;
    const [{options, multiSelect}] = questions;
    fitting++;
    t.deepEqual(
      choices.map(({decision}) => decision.answers),
      options.map(({label}) => ({'Which?': [label]})),
    );
    const labels = new Set(choices.map(({label}) => label).filter(label => /^\S.*$/.test(label)));
    const isWhole = options.every(({label, description}) =>
      [label, description].every(part => text.includes(visible(part))),
    );
    return questions.length === 1 && !multiSelect && options.length <= 3 && labels.size === options.length && isWhole;
  };
  fc.assert(fc.property(asked, check), {seed: 1, numRuns: 1000});
  t.true(fitting > 50);
});

test('buttons that release 0.2 stored still decide', t => {
  const stored = {allow: 'digest-a', deny: 'digest-d'};
  t.deepEqual(
    ['digest-a', 'digest-d', 'other'].map(token => decisionOf(stored, token)?.kind),
    ['allow', 'deny', undefined],
  );
});

test('only the first press decides, while both it and its buttons are fresh', t => {
  const pair = {offeredAt: 0, presses: []};
  t.is(findFault(pair, 29 * minute, 29.5 * minute), '');
  t.regex(findFault(pair, 31 * minute, 31 * minute), /last 30 minutes/);
  t.regex(findFault(pair, -minute, -minute), /last 30 minutes/);
  t.regex(findFault(pair, minute, 3 * minute), /took over a minute/);
  t.regex(findFault({...pair, wasPublic: true}, 1, 1), /anyone could read/);
  t.regex(findFault({...pair, presses: ['a']}, 1, 1), /pressed before/);
  const replies = [['a'], ['b'], ['b', 'c', 'd', 'e']].map(presses => isWorthAReply({presses}, 'a'));
  t.deepEqual(replies, [false, true, false]);
});
