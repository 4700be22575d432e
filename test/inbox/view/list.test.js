import test from 'ava';
import fc from 'fast-check';
import {noFacts} from '../../../dist/core/facts.js';
import {fitTo, span, textOf} from '../../../dist/inbox/view/cells.js';
import {keepDifference} from '../../../dist/inbox/view/paths.js';
import {Inbox, row} from '../../support/inbox.js';

const worktree = (branch, fields) =>
  row(branch, 'done', {repository: 'billing-api', branch, summary: 'Done', ...fields});
const namesIn = inbox => inbox.lines().flatMap(line => /^. [✓○●!] (\S+)/.exec(line)?.[1] ?? []);

test('names that are cut keep the part in which they differ', t => {
  for (const branches of [
    ['feature/tax-rules', 'feature/invoices', 'feature/refunds'],
    ['feature/PROJ-1234-migrate-the-ledger', 'feature/PROJ-1235-migrate-the-ledger', 'fix'],
    ['PROJ-1234-login-form', 'PROJ-1234-login-tests', 'PROJ-1299-login-form', 'PROJ-1299-login-tests'],
    [
      'averylongbranchnamewithoutbreaks1',
      'averylongbranchnamewithoutbreaks2',
      '機能/請求書の移行その一',
      '機能/請求書の移行その二',
    ],
  ])
    for (const columns of [48, 78]) {
      const names = namesIn(
        new Inbox(
          branches.map(each => worktree(each)),
          {columns},
        ),
      );
      t.is(new Set(names).size, branches.length, names.join(' '));
    }
});

test('names that differ in up to three places stay different in 14 cells or more', t => {
  const choices = [
    ['acme-platform-api', 'acme-platform-web', 'billing', '請求システム'],
    ['/feature/', '/fix/', '/dependabot/npm_and_yarn/'],
    ['PROJ-1234-', 'PROJ-1299-', 'PROJ-2234-', ''],
    ['login', 'logout', 'ログイン', 'ログアウト', 'averylongwordwithoutbreaks'],
    ['', '-form', '-tests', '-v2', '-v2-tests'],
  ];
  const parts = fc.tuple(...choices.map(each => fc.shuffledSubarray(each, {minLength: 2, maxLength: 3})));
  const varied = fc.subarray([...choices.keys()], {minLength: 1, maxLength: 3});
  const check = (words, places, width) => {
    const names = words.reduce(
      (starts, each, place) =>
        starts.flatMap(start => each.slice(0, places.includes(place) ? 3 : 1).map(word => start + word)),
      [''],
    );
    const shown = names.map(name => textOf(fitTo([span(keepDifference(name, names, width, '…'))], width, '…')));
    t.is(new Set(shown).size, names.length, shown.join('\n'));
  };
  fc.assert(fc.property(parts, varied, fc.integer({min: 14, max: 40}), check), {seed: 7, numRuns: 300});
});

test('Agents, Mail and History give an agent one name, and tell two in one checkout apart', t => {
  const rows = ['7f2a', '9c01'].map(id => worktree('main', {key: id, sessionId: id, name: `api-${id}`}));
  const inbox = new Inbox(rows, {columns: 120});
  const mail = {id: 'm', thread: 'm', from: 'api-9c01', to: 'me', kind: 'ask', body: 'x', ts: 0};
  const event = {
    id: 'e',
    ts: 0,
    agent: 'claude',
    session_id: '9c01',
    cwd: '/',
    project: 'p',
    raw_event: 'Stop',
    summary: '',
  };
  t.regex(inbox.text(), /main 7f2a[\s\S]*billing-api\/main 9c01/);
  t.regex(
    inbox
      .press('TAB')
      .send({kind: 'mail', mails: [mail]})
      .lines()[1],
    /billing-api\/main 9c01/,
  );
  t.regex(
    inbox
      .press('TAB')
      .send({kind: 'history', events: [event]})
      .lines()[1],
    /billing-api\/main 9c01/,
  );
});

test("a name given in the agent, in the inbox or to a window is shown and found; the agent's own title is found", t => {
  const rows = [
    worktree('a', {facts: {...noFacts, title: 'ledger', isTitleChosen: true}}),
    worktree('b', {label: 'payouts', facts: {...noFacts, title: 'Fix zebra'}}),
    worktree('c', {pane: {id: '%1', label: 'work:1', windowName: 'hotfix'}}),
  ];
  t.regex(new Inbox(rows, {columns: 78}).text(), /ledger.*\n.*payouts.*\n.*hotfix/);
  t.deepEqual(
    ['ledger', 'payouts', 'zebra', 'hotfix'].map(word => new Inbox(rows).press('/', ...word).selected),
    ['a', 'b', 'b', 'c'],
  );
});

test('a pinned row comes first in its group, and never above one that needs the user', t => {
  const rows = [
    row('a', 'blocked'),
    row('b', 'done'),
    row('c', 'done', {isPinned: true}),
    row('d', 'working'),
    row('e', 'idle', {isPinned: true}),
  ];
  t.deepEqual(namesIn(new Inbox(rows, {rows: 40})), [...'acbed']);
});

test('a working row says what it does and has changed, and its detail what it uses', t => {
  const facts = {
    ...noFacts,
    model: 'opus',
    contextPercent: 41.6,
    costUsd: 1.5,
    limit: {percent: 80, resetsAt: 8_200_000},
  };
  const fields = {
    facts,
    activity: {text: 'Bash: npm test', since: 988_000},
    changes: {files: 3, added: 40, removed: 12},
  };
  const inbox = new Inbox([row('api', 'working', fields)]);
  t.regex(inbox.lines()[2], /Bash: npm test \(12s\).*3 files \+40 -12/);
  t.regex(inbox.text(), /opus · context 42% · \$1\.50 · limit 80%, resets \d\d:\d\d \(in 2h\)/);
  t.notRegex(inbox.wait(8_000_000).send({kind: 'tick'}).text(), /limit/);
});

test("a pending edit's lines are numbered, and a request shows what was said before it", t => {
  const inbox = new Inbox([row('api', 'blocked')]).pending('api', '@@ -9,3 +19,3 @@\n one\n-two\n+2\n three', {
    isDiff: true,
  });
  inbox.send({kind: 'said-before', of: 'api-item', text: 'I will **fix** it.'});
  t.regex(inbox.text(), /19 {2}one\s+▌ 10 -two\s+▌ 20 \+2\s+▌ 21 {2}three\s+It said just before:\s+│ I will fix it\./);
});

test('on a narrow screen, y, n and the count of hidden lines stay', t => {
  for (const columns of [38, 48, 78])
    t.regex(
      new Inbox([row('api', 'blocked')], {columns}).pending('api', 'x\n'.repeat(50)).text(),
      /\d+ more lines[\s\S]*y allow {2}n deny.*q quit/,
    );
});

test("the user's own keys act, and the help bar, the help and the advice follow them", t => {
  const inbox = new Inbox([]);
  inbox.keys = {dismiss: ['e'], allow: ['d'], pin: ['s']};
  inbox.show([row('api', 'blocked')]).pending('api', 'ls');
  t.regex(inbox.lines().at(-1), /d allow.*e dismiss/);
  t.notRegex(inbox.lines().at(-1), /snooze/);
  t.regex(inbox.press('d').text(), /enter confirm.*d mark/);
  t.deepEqual(inbox.wait(1000).press('y').wait(1500).type('deed\n').wait(1500).deeds, []);
  t.deepEqual(
    inbox.press('d', 'ENTER', 'e').deeds.map(({kind}) => kind),
    ['answer', 'mark'],
  );
  t.regex(inbox.press('?').text(), / e +Dismiss the item/);
});

const pane = {id: '%1', label: 'work:1', socket: '/s', path: '/', windowName: ''};
const fifteen = ['blocked', 'failed', 'done', 'working', 'idle'].flatMap(state =>
  ['api', 'web', 'etl'].map(repository => row(`${repository}-${state}`, state, {repository, branch: state, pane})),
);

test('fifteen agents all fit the popup of a 120x35 terminal, before any of the live pane', t => {
  const inbox = new Inbox(fifteen, {columns: 118, rows: 32}).pending('api-blocked', 'ls');
  inbox.send({kind: 'screen', of: 'api-blocked', text: 'some output\n'.repeat(40)});
  t.is(inbox.lines().filter(line => /^. [!✗✓●○] /.test(line)).length, 15);
  t.regex(inbox.text(), /─ live ─+\n some output/);
});

test('the live pane is left out while it is blank, or says only what the row says', t => {
  for (const text of ['\n\n', '> api-done is done\n$ '])
    for (const columns of [100, 200])
      t.notRegex(new Inbox([fifteen[6]], {columns}).send({kind: 'screen', of: 'api-done', text}).text(), /live/);
});

test('w groups by project, the most urgent first, and typed text that starts with w does not', t => {
  const rows = [fifteen[1], fifteen[6], fifteen[13]];
  const inbox = new Inbox(rows).press('w');
  t.regex(inbox.text(), /web ─+ 1 needs you · 1 idle\s+> ! blocked.*\n {2}○ idle.*\s+api ─+ 1 done\s+✓ done/);
  t.regex(inbox.press('w').text(), /NEEDS YOU/);
  t.false(new Inbox(rows).type('while true').state.isByProject);
});

test('a risky request is marked in its row and above its text, and no other is called safe', t => {
  const [risky, other] = [row('a', 'blocked'), row('b', 'blocked')];
  risky.wait.risks = ['deletes', 'sudo'];
  const inbox = new Inbox([risky, other]).pending('a', 'sudo rm x');
  t.regex(
    inbox.text(),
    /! a +▲ deletes, sudo +a is blocked.*\n {2}! b +b is blocked[\s\S]*▲ This deletes, and runs as another user\./,
  );
  t.notRegex(inbox.press('j').pending('b', 'ls').text(), /safe|▲ This/i);
  t.regex(new Inbox([risky], {columns: 48}).text(), /! a +▲ +a is/);
});

test('the column of agents is there only if they differ', t => {
  t.notRegex(new Inbox([row('a'), row('b')]).lines()[2], /claude/);
  t.regex(new Inbox([row('a'), row('b', 'idle', {agent: 'codex'})]).lines()[2], /claude/);
});
