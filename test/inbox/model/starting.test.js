import test from 'ava';
import {noFacts} from '../../../dist/core/facts.js';
import {Inbox, row} from '../../support/inbox.js';

const open = (rows = []) => {
  const inbox = new Inbox(rows);
  inbox.offers = {
    installed: ['codex', 'claude'],
    folders: [{path: '/home/dev/shop', isRepository: true, base: 'main'}],
  };
  return inbox.show(rows);
};

test('a refused start brings its box back, and Esc leads back to the prompt, which is kept', t => {
  const inbox = open().press('N', 'ENTER', '2', 'ENTER').type('Fix the cart').wait(400).press('ENTER', 'ENTER');
  t.deepEqual(inbox.effects, [
    {kind: 'start', cwd: '/home/dev/shop', agent: 'claude', prompt: 'Fix the cart', branch: 'fix-cart', base: 'main'},
  ]);
  inbox.send({kind: 'refused', effect: inbox.effects[0], text: 'The branch exists.'});
  t.regex(inbox.text(), /The branch exists[\s\S]*New branch from main: fix-cart/);
  inbox.press('ESCAPE', 'ESCAPE', 'N', '2').type('code/api/').wait(400).press('ENTER', 'ENTER', '2', 'ENTER');
  t.deepEqual(inbox.effects[1], {
    kind: 'start',
    cwd: '/home/dev/code/api',
    agent: 'codex',
    prompt: 'Fix the cart',
    branch: '',
    base: '',
  });
});

test('the base is shown, also for a folder that was typed, and another can be picked', t => {
  const inbox = open().press('N', 'ENTER', 'ENTER');
  t.regex(inbox.text(), /on a new branch from main/);
  inbox
    .press('3')
    .send({kind: 'bases', of: ':/home/dev/shop', offer: {base: 'main', branches: ['main', 'origin/1.x']}});
  inbox.press('DOWN', 'DOWN', 'ENTER');
  t.regex(inbox.text(), /in a new worktree of shop from origin\/1.x/);
  t.like(inbox.type('Backport').wait(400).press('ENTER', 'ENTER').effects, [{base: 'origin/1.x', branch: 'backport'}]);

  const typed = open().press('N', '2').type('api').wait(400).press('ENTER', 'ENTER', 'ENTER');
  typed.send({kind: 'bases', of: ':/home/dev/api', offer: {base: 'trunk', branches: []}});
  t.regex(typed.text(), /in a new worktree of api from trunk/);
});

test('the selection goes to the new agent, and stays on it when it connects', t => {
  const inbox = open([row('old', 'blocked')]).press('N', 'ENTER', 'ENTER', '2', 'ENTER');
  const standIn = row('stand-in', 'working', {name: 'new', isStandIn: true});
  inbox.show([row('old', 'blocked'), standIn]).send({kind: 'started', prompt: '', row: standIn});
  t.is(inbox.selected, 'stand-in');
  t.is(inbox.show([row('own', 'blocked', {name: 'new'}), row('old', 'blocked')]).selected, 'own');
});

test('typed text starts, finishes, restores and continues nothing', t => {
  const limited = row('a', 'failed', {canPrompt: true, facts: {...noFacts, limit: {percent: 100, resetsAt: 9e9}}});
  for (const text of ['N\n\n\n\n\n', 'N111\n\n', 'Fine\n', 'F\n', 'O\n', 'O1\n', 'Look\n', 'L\n']) {
    const inbox = open([limited, row('b', 'gone', {isLost: true})])
      .type(text)
      .wait(2000);
    t.deepEqual(inbox.deeds, [], text);
  }
  t.like(open([limited]).press('L', 'ENTER').effects, [{name: 'continue-after-limit', params: {key: 'a'}}]);
});

test('a plan to finish that comes after the user has moved on opens no menu', t => {
  const inbox = open([row('a', 'done'), row('b', 'done')]).press('F', 'j');
  inbox.send({kind: 'plans', key: 'a', finish: {title: 'a', steps: [], obstacles: []}, landing: ''}).press('ENTER');
  t.deepEqual(
    inbox.effects.map(({kind}) => kind),
    ['plan-finish', 'jump'],
  );
});
