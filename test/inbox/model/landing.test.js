import test from 'ava';
import fc from 'fast-check';
import {noLanding} from '../../../dist/core/landing.js';
import {Inbox, row} from '../../support/inbox.js';

const standing = {base: 'main', ahead: 2, behind: 1, isMerged: false, conflicts: []};
const pullRequest = {number: 7, url: 'https://example.com/7', state: 'open', checks: 'failing', review: null};
const agent = (landing, fields) =>
  row('a', 'done', {
    repository: 'shop',
    branch: 'fix',
    worktree: 'fix',
    landing: {...noLanding, standing, ...landing},
    ...fields,
  });

const finish = {title: 'shop/fix', steps: ['Close its pane'], obstacles: ['2 unmerged commits']};
const plan = {
  title: 'shop/fix',
  branch: 'fix',
  digest: 'as-shown',
  ahead: 2,
  files: ['a.js'],
  messages: {files: 'Last step', whole: 'Fix it\n\n- One'},
  check: 'npm test',
  merge: {
    way: 'merge',
    target: 'main',
    targetId: 'old',
    startId: 'old',
    behind: 1,
    conflicts: [],
    warnings: [],
    obstacle: '',
  },
  push: {remote: 'origin', base: 'main', isFollowed: false, warnings: [], obstacle: ''},
};
const size = {columns: 80, rows: 22};
const openMenu = (plans, rows = [agent()]) =>
  new Inbox(rows, size).press('F').send({kind: 'plans', key: 'a', finish, landing: plan, ...plans});

test('a merge shows its steps first, and runs with the way and the message that were chosen', t => {
  const inbox = openMenu().press('ENTER');
  t.regex(
    inbox.text(),
    /Commit 1 file as "Last step": a.js.*Run the check.*npm test.*Merge 3 commits into main.*Finish the agent/s,
  );
  inbox.press('2', '3', '3', '4');
  t.regex(inbox.text(), /Commit message.*Fix it.*- One/s);
  inbox.press('!', 'ENTER');
  t.regex(inbox.text(), /Squash 3 commits into main as "Fix it".*Keep the agent/s);
  t.deepEqual(inbox.deeds, []);
  const job = {
    kind: 'merge',
    digest: 'as-shown',
    targetId: 'old',
    way: 'squash',
    message: 'Fix it\n\n- One!',
    isKept: true,
  };
  t.deepEqual(inbox.press('ENTER').deeds, [{kind: 'job', key: 'a', job}]);
});

test('every menu that finishes an agent says that its draft has not been sent', t => {
  const kinds = [{}, {landing: 'Nothing to land.'}, {landing: 'Nothing to land.', finish: {...finish, obstacles: []}}];
  for (const plans of kinds) {
    const inbox = new Inbox([agent()], size)
      .press('r')
      .wait(1000)
      .type('one more thing')
      .wait(1000)
      .press('ESCAPE', 'F');
    t.regex(inbox.send({kind: 'plans', key: 'a', finish, landing: plan, ...plans}).text(), /has not been sent/);
    t.notRegex(openMenu(plans).text(), /has not been sent/);
  }
});

test('a held Enter stops at the steps of a merge, and a digit alone pushes nothing', t => {
  t.deepEqual(openMenu().hold('ENTER').deeds, []);
  t.deepEqual(openMenu().press('2', '1').deeds, []);
  t.like(openMenu().press('2', '2', 'ENTER').deeds, [{job: {kind: 'pr', isDraft: true, digest: 'as-shown'}}]);
});

test('on a conflict, Enter asks the agent to resolve it, and any other obstacle is named', t => {
  const blocked = merge => openMenu({landing: {...plan, merge: {...plan.merge, ...merge}}});
  const [{name, params}] = blocked({conflicts: ['a.js'], obstacle: 'It conflicts.'}).press('ENTER').deeds;
  t.deepEqual([name, params.isOutside], ['tell', false]);
  t.regex(params.text, /merge main into your branch.*\n> a.js$/);
  const inbox = blocked({obstacle: 'main has diverged.'});
  t.regex(inbox.text(), /Merge it into main \(not now\)\s+main has diverged/);
  t.deepEqual(inbox.press('ENTER', 'ENTER').deeds, []);
});

test('a merged pull request offers to finish, unless the agent has done more since', t => {
  const rows = [agent({pullRequest: {...pullRequest, state: 'merged'}})];
  t.regex(new Inbox(rows, size).text(), /#7 merged.*F finishes the agent.*F finish/s);
  const clean = {finish: {...finish, obstacles: []}, landing: {...plan, files: []}};
  t.deepEqual(openMenu(clean, rows).press('ENTER').deeds, [{kind: 'finish', key: 'a', isDiscarding: false}]);
  t.regex(openMenu({}, rows).text(), /1\. Merge it into main/);
  const occupied = {...clean, finish: {...finish, obstacles: ['1 program still running there']}};
  t.regex(openMenu(occupied, rows).text(), /#7 is merged\. Finish.*1 program.*> 1\. Leave it/s);
});

test("t on a pull request's note shows the text, and sends it to that pull request's agent", t => {
  const note = row('note', 'done', {kind: 'note', sessionId: 'pr-1', cwd: '/home/dev/a', canPrompt: false});
  const text = Array.from({length: 40}, (_, line) => `log ${line}\x1b[2J`).join('\n');
  const briefs = [{label: 'Hand it the log', text, isOutside: true}];
  const inbox = new Inbox([note, agent({pullRequest})], size).press('t').send({kind: 'briefs', key: 'a', briefs});
  t.regex(inbox.text(), /goes as outside text.*\| log 0\^\[.*more lines.*\| log 39.*1\. Send it/s);
  t.regex(inbox.press('2').text(), /log 12/);
  t.like(inbox.press('ESCAPE', 'ENTER').deeds, [{name: 'tell', params: {key: 'a', text, isOutside: true}}]);
});

test('T, ! and e act after a pause, and never as the start of typed text', t => {
  t.deepEqual(
    new Inbox([agent()]).press('T', '!', 'e').deeds.map(({name, job}) => job?.kind ?? name),
    ['check', 'shell', 'editor'],
  );
  const word = fc.tuple(fc.constantFrom('T', '!', 'e'), fc.stringMatching(/^[a-zT! ]{1,12}$/));
  const isHarmless = ([first, rest], gap) => {
    const {deeds} = new Inbox([agent()]).type(`${first}${rest}\n`, [gap]).wait(2000);
    return deeds.every(({kind, name}) => kind !== 'job' && name !== 'check');
  };
  fc.assert(fc.property(word, fc.integer({min: 0, max: 300}), isHarmless), {seed: 30});
  const slowly = new Inbox([agent()]).type('Thu', [600]);
  t.like(slowly.effects, [{name: 'check'}, {kind: 'take-back', act: {reverse: {name: 'stop-check'}}}]);
  t.deepEqual(new Inbox([agent()]).key('e').wait(100).key('ESCAPE').wait(1000).deeds, []);
});

test('a command of the user takes its key, and needs Enter if that is a letter', t => {
  const inbox = new Inbox([agent()]);
  inbox.offers.commands = [
    {name: 'lazygit', key: 'CTRL_G', run: 'lazygit'},
    {name: 'deploy', key: 'd', run: 'make deploy'},
  ];
  t.like(inbox.show([agent()]).press('CTRL_G', 'd').deeds, [{kind: 'job', job: {kind: 'command', run: 'lazygit'}}]);
  t.is(inbox.deeds.length, 1);
  t.is(inbox.press('ENTER').deeds[1].job.run, 'make deploy');
  t.regex(inbox.press('?', 'G').text(), /ctrl-g +Run lazygit/);
});

test('the Enter that ends a job does not jump when it repeats', t => {
  t.deepEqual(new Inbox([agent()]).send({kind: 'returned'}).wait(300).key('ENTER').deeds, []);
});

test('a row is not tagged as merged while it has uncommitted files', t => {
  const listed = files => {
    const changes = {files, added: files, removed: 0};
    return new Inbox([agent({standing: {...standing, isMerged: true}}, {changes})], size).text().match(/> .*/)[0];
  };
  t.regex(listed(0), /merged/);
  t.notRegex(listed(1), /merged/);
});

test('a narrow row keeps its weightiest tags, and the detail has the rest', t => {
  const collisions = [{title: 'shop/other', names: ['other'], files: ['b.js']}];
  const check = {hasPassed: true, at: 0, isStale: true};
  const rows = [agent({standing: {...standing, conflicts: ['a.js']}, collisions, check, pullRequest})];
  t.regex(new Inbox(rows, {columns: 160}).text(), /conflicts collides #7 ✗ check stale ↑2 ↓1/);
  t.regex(new Inbox(rows, {columns: 160, isAscii: true}).text(), /#7 x check stale \^2 v1/);
  t.regex(
    new Inbox(rows, {columns: 50}).text(),
    / conflicts +\d+m.*Conflicts with main in a.js.*Collides with shop\/other in b.js/s,
  );
});
