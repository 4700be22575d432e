import test from 'ava';
import fc from 'fast-check';
import {noFacts} from '../../../dist/core/facts.js';
import {widthOf} from '../../../dist/inbox/view/width.js';
import {Inbox, row} from '../../support/inbox.js';

const launchOffers = {
  claude: {takesModel: true, models: ['opus', 'sonnet'], modes: [{id: 'plan', label: 'It only plans'}]},
  codex: {takesModel: true, models: [], modes: []},
};
const folder = name => ({path: `/home/dev/${name}`, isRepository: true, base: 'main'});

const open = (rows = [], offers = {}, size = {}) => {
  const inbox = new Inbox(rows, size);
  inbox.offers = {installed: ['codex', 'claude'], folders: [folder('shop'), folder('blog')], launchOffers, ...offers};
  return inbox.show(rows);
};
const write = (inbox, text) => inbox.type(text).wait(400);
const defaults = {kind: 'start', cwd: '/home/dev/shop', agent: 'codex', base: 'main', model: '', mode: ''};

test('a prompt and Enter are enough, and a refused start brings the form back as it was', t => {
  const inbox = write(open().press('N'), 'Fix the cart');
  t.regex(inbox.text(), /Project +~\/shop\s+Agents +codex[\s\S]*Base +main\s+Branch +fix-cart\s+Model +default/);
  t.deepEqual(inbox.press('ENTER').effects, [
    {...defaults, prompt: 'Fix the cart', branch: 'fix-cart', isBranchSuggested: true},
  ]);
  inbox.send({kind: 'refused', effect: inbox.effects[0], text: 'No such base.'});
  t.regex(inbox.text(), /Fix the cart[\s\S]*No such base/);
  t.regex(inbox.press('TAB', 'ESCAPE', 'N').text(), /Fix the cart/);
});

test("the project is the selected row's, and a branch that is taken gets a number", t => {
  const inbox = write(open([row('a', 'done', {repository: 'blog'})]).press('N'), 'Fix the cart');
  inbox.send({kind: 'bases', of: ':/home/dev/blog', offer: {base: 'trunk', branches: [], taken: ['fix-cart']}});
  t.regex(inbox.text(), /Project +~\/blog[\s\S]*Base +trunk\s+Branch +fix-cart-2/);
});

test('each field can be changed, and Enter in one only leads back to the prompt', t => {
  const inbox = write(write(open().press('N'), 'Backport').press('TAB'), '~/co');
  inbox.send({kind: 'completions', of: ':~/co', folders: [folder('code')]}).press('TAB', 'TAB');
  write(inbox, 'cl').press('TAB', 'TAB', 'TAB');
  inbox.send({
    kind: 'bases',
    of: ':/home/dev/code',
    offer: {base: 'main', branches: ['main', 'origin/1.x'], taken: []},
  });
  write(inbox.press('DOWN', 'DOWN', 'TAB'), 'mine').press('TAB', 'UP', 'TAB', 'RIGHT');
  t.regex(inbox.text(), /\(\*\) plan +It only plans/);
  t.deepEqual(inbox.press('ENTER').effects, []);
  t.deepEqual(inbox.press('ENTER').effects, [
    {
      ...{kind: 'start', cwd: '/home/dev/code', agent: 'claude', prompt: 'Backport'},
      ...{base: 'origin/1.x', branch: 'mine', isBranchSuggested: false, model: 'sonnet', mode: 'plan'},
    },
  ]);
});

test('a comma makes a race, the folder itself has no branch, and a machine has its own projects', t => {
  const form = offers => write(open([], offers).press('N'), 'Go on');
  t.like(write(form().press('TAB', 'TAB'), ', cla').press('ENTER', 'ENTER').effects, [
    {agent: 'codex, claude', branch: 'go'},
  ]);
  t.like(form().press('TAB', 'TAB', 'TAB', 'RIGHT', 'ENTER', 'ENTER').effects, [{branch: '', base: ''}]);
  const hosts = [{machine: 'box', installed: ['pi'], folders: [{...folder('x'), path: '/srv/x'}], userHome: '/root'}];
  t.like(form({hosts}).press('TAB', 'RIGHT', 'ENTER', 'ENTER').effects, [{machine: 'box', cwd: '/srv/x', agent: 'pi'}]);
});

test('the agents keep their places, whichever was used last', t => {
  for (const installed of [
    ['codex', 'claude'],
    ['claude', 'codex'],
  ])
    t.regex(open([], {installed}).press('N', 'TAB', 'TAB').text(), /│ claude\s+│ codex/);
});

test('a form with no prompt or no project says so, and starts nothing', t => {
  const empty = open().press('N', 'ENTER');
  t.deepEqual(empty.effects, []);
  t.like(empty.press('ENTER').effects, [{prompt: '', branch: 'codex'}]);
  const nowhere = write(open([], {folders: []}).press('N'), 'Fix it').press('ENTER');
  t.regex(nowhere.text(), /> Project[\s\S]*Give the project's folder/);
  t.deepEqual(nowhere.effects, []);
});

test('whatever the keys and size, the form fills the window, and keeps the prompt', t => {
  const keys = fc.array(
    fc.constantFrom('TAB', 'SHIFT_TAB', 'UP', 'DOWN', 'LEFT', 'RIGHT', 'BACKSPACE', ',', '~', '日'),
    {maxLength: 12},
  );
  const size = fc.record({columns: fc.integer({min: 20, max: 200}), rows: fc.integer({min: 5, max: 60})});
  const property = fc.property(keys, size, (pressed, window) => {
    const inbox = write(open([], {}, window).press('N'), 'Keep me').press('TAB');
    for (const key of pressed) if (inbox.state.mode.purpose.form.focus !== 'prompt') inbox.press(key);
    t.deepEqual(inbox.lines().map(widthOf), Array(window.rows).fill(window.columns));
    t.is(inbox.press('ESCAPE', 'N').state.mode.text, 'Keep me');
    t.deepEqual(inbox.effects, []);
  });
  fc.assert(property, {seed: 32, numRuns: 60});
});

test('the selection goes to the new agent, and stays on it when it connects', t => {
  const inbox = write(open([row('old', 'blocked')]).press('N'), 'Go on').press('ENTER');
  const standIn = row('stand-in', 'working', {name: 'new', isStandIn: true});
  inbox.show([row('old', 'blocked'), standIn]).send({kind: 'started', prompt: '', row: standIn});
  t.is(inbox.selected, 'stand-in');
  t.is(inbox.show([row('own', 'blocked', {name: 'new'}), row('old', 'blocked')]).selected, 'own');
});

test('after a crash the user picks which agents come back, and sees which were in mid-turn', t => {
  const lost = (key, lostWhile) => row(key, 'gone', {isLost: true, lostWhile});
  const menu = () => open([lost('a', ''), lost('b', 'working'), lost('c', '')]).press('O');
  t.regex(menu().text(), /4\. \[x] b +\(was in mid-turn\)\s+5\. \[x] a +\n/);
  t.like(menu().press('ENTER').effects, [{kind: 'restore', keys: ['b', 'a', 'c']}]);
  t.deepEqual(menu().press('5', '1', 'ENTER').effects[0].keys, ['b', 'c']);
  t.deepEqual(menu().press('3', '1', 'ENTER').effects, []);
});

test('typed text starts, finishes, restores and continues nothing', t => {
  const limited = row('a', 'failed', {canPrompt: true, facts: {...noFacts, limit: {percent: 100, resetsAt: 9e9}}});
  for (const text of [
    'N\n\n\n\n\n',
    'N111\n\n',
    'No, not now\n',
    'NODE_ENV=test\tnpm\n\n',
    'Fine\n',
    'F\n',
    'O\n',
    'O1\n',
    'Look\n',
    'L\n',
  ]) {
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

test('text that is typed on a choice changes nothing', t => {
  const inbox = write(open([], {installed: ['claude']}).press('N'), 'Go on').press('SHIFT_TAB');
  t.like(write(inbox, 'and add some tests').press('ENTER', 'ENTER').effects, [{mode: ''}]);
});
