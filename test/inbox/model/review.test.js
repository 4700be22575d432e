import test from 'ava';
import {structuredPatch} from 'diff';
import fc from 'fast-check';
import {fold} from '../../../dist/inbox/model/review/context.js';
import {view} from '../../../dist/inbox/view/view.js';
import {file, giveDiff, openReview} from '../../support/review.js';

const wide = {columns: 198, rows: 47};
const files = [
  file('src/a.ts', [' same', '-const limit = 10;', '+const limit = 20;', ' middle', '+extra', ' end']),
  file('src/b.ts', ['-gone', ' needle']),
];
const cursorLine = inbox => inbox.lines().find(line => /(^|│)> /.test(line));
const textsIn = (inbox, style) =>
  view(inbox.state).flatMap(line => line.filter(part => part.style.includes(style)).map(({text}) => text));
const click = (inbox, text) => {
  const row = inbox.lines().findIndex(line => line.includes(text));
  return inbox.send({kind: 'click', row, column: inbox.lines()[row].indexOf(text)});
};

test('a wide window has the files beside two columns, with each old line beside its new one', t => {
  const inbox = openReview(files, wide);
  t.regex(inbox.text(), /src\/ +│[\s\S]*> {2}M a\.ts +\+1 -1 │/);
  t.regex(inbox.text(), /10 -const limit = 10; +│ +20 \+const limit = 20;/);
  t.regex(inbox.press('s').text(), /10 +-const limit = 10; +\n.* 20 \+const limit = 20;/);
  t.notRegex(openReview(files, {columns: 118}).text(), /limit = 10;.*limit = 20;/);
});

test('only the words that changed are marked', t => {
  const inbox = openReview(files, wide);
  t.deepEqual(textsIn(inbox, 'removedWord'), ['-', '10', '-']);
  t.deepEqual(textsIn(inbox, 'addedWord'), ['+', '20', '+']);
});

test('j goes through the files while their list has the focus, and ] through the changes', t => {
  const inbox = openReview(files, wide);
  t.regex(inbox.press('j').lines()[2], /│ +M src\/b\.ts/);
  t.regex(cursorLine(inbox.press('k', ']')), /> 10 -const/);
  t.regex(cursorLine(inbox.press('l')), /> 20 \+const/);
  t.regex(cursorLine(inbox.press(']')), /\+extra/);
  t.regex(cursorLine(inbox.press(']')), /-gone/);
  t.regex(inbox.press(']').text(), /no later change/);
  t.regex(cursorLine(inbox.press('f')), /^> +M b\.ts/);
});

test('a click goes to a file, a line or a scope', t => {
  const inbox = openReview(files, wide);
  t.regex(cursorLine(click(inbox, '+const')), /> 20 \+const/);
  t.regex(cursorLine(click(inbox, '-const')), /> 10 -const/);
  t.regex(cursorLine(click(inbox, 'M b.ts')), /M src\/b\.ts/);
  t.is(click(inbox, 'Branch').state.mode.scope, 'branch');
});

test('a search marks its matches, goes round, and takes its text as it is', t => {
  const inbox = openReview(files, wide).press('/').type('NEEDLE').wait(400).press('ENTER');
  t.regex(cursorLine(inbox), /needle/);
  t.deepEqual(textsIn(inbox, 'match'), ['needle', 'needle']);
  t.regex(inbox.press('n').text(), /went on from the start/);
  t.regex(inbox.press('/').type('.*(').text(), /Nothing in this diff matches/);
  t.is(inbox.press('ESCAPE').state.mode.kind, 'diff');
});

test('a comment is shown on its line until it is sent, and follows that line when it moves', t => {
  const inbox = openReview(files, {columns: 118}).press(']', 'j', 'c').type('Why 20?').wait(400).press('ENTER');
  t.regex(inbox.text(), /M a\.ts +•[\s\S]*limit = 20; +\n.*Your comment +\n.*▌ Why 20\?/);
  const moved = giveDiff(inbox, [file('src/a.ts', [' same', '+other', '+const limit = 20;'])]).text();
  t.regex(moved, /\+other +\n.*limit = 20; +\n.*Your comment/);
  t.regex(giveDiff(inbox, [file('src/a.ts', [' same', '+other'])]).text(), /not here +\n.*Why 20\?[\s\S]*same/);
  giveDiff(inbox, files).press('r', 'ENTER');
  inbox.send({kind: 'prompted', key: 'api', text: inbox.effects.at(-1).text, notice: ''});
  t.notRegex(inbox.text(), /Your comment|•/);
});

const numbered = (from, to) => Array.from({length: to - from}, (_, index) => ` line ${from + index}`);
const hunk = (start, lines) => ({hunks: [{oldStart: start, newStart: start, heading: '', lines}]});
const whole = change => file('a', [], hunk(1, [...numbered(1, 40), '-old', change, ...numbered(41, 80)]));
const folded = file('a', [], hunk(37, [...numbered(37, 40), '-old', '+new', ...numbered(41, 44)]));

test('the cursor stays on a gap while Enter unfolds it, and goes to the gap that hides its line', t => {
  const inbox = openReview([folded], wide).press('f', 'j');
  const lineAfter = key => {
    const asked = inbox.press(key).effects.at(-1);
    return cursorLine(inbox.send({kind: 'context', asked, whole: whole('+new')}));
  };
  t.regex(lineAfter('ENTER'), /24 unchanged lines/);
  t.regex(lineAfter('ENTER'), /line 1\b/);
  t.regex(lineAfter('-'), /24 unchanged lines/);
});

test('more context keeps the cursor on its line, and is refused if the changes are no longer the same', t => {
  const inbox = openReview([folded], wide);
  t.regex(inbox.text(), /36 unchanged lines/);
  const [asked] = inbox.press(']', '+').effects;
  t.regex(inbox.send({kind: 'context', asked, whole: whole('+newer')}).text(), /has changed since/);
  t.notRegex(inbox.text(), /newer/);
  inbox.send({kind: 'context', asked, whole: whole('+new')});
  t.regex(cursorLine(inbox), /> 40 -old/);
  t.regex(inbox.press('g').text(), /24 unchanged lines[\s\S]*25 {2}line 25[\s\S]*55 {2}line 55/);
});

test('cutting a whole file to size gives the hunks that a diff with that context has', t => {
  const lines = fc.array(fc.constantFrom('same', 'same', 'same', 'same', 'old', 'new'), {minLength: 1, maxLength: 60});
  const property = fc.property(lines, fc.integer({min: 1, max: 6}), (kinds, context) => {
    const [before, after] = ['new', 'old'].map(
      lacks => `first\n${kinds.map((kind, index) => (kind === lacks ? '' : `${kind} ${index}\n`)).join('')}`,
    );
    const hunksWith = amount =>
      structuredPatch('a', 'a', before, after, '', '', {context: amount}).hunks.map(({oldStart, newStart, lines}) => ({
        oldStart,
        newStart,
        heading: '',
        lines,
      }));
    t.deepEqual(
      hunksWith(1000).flatMap(hunk => fold(hunk, context)),
      hunksWith(context),
    );
  });
  fc.assert(property, {seed: 32, numRuns: 200});
});

test('a viewed file has a tick, and m marks a file only if all that is new in it is shown', t => {
  const unviewed = lines =>
    giveDiff(openReview(files, wide), [file('src/a.ts', lines, {version: 'v1'})], {kind: 'unviewed'});
  const inbox = unviewed(['+extra']);
  t.regex(inbox.text(), /M a\.ts +\+1 -1 │.*\n +M b\.ts +✓ \+1 -1/);
  t.like(inbox.press('m').effects, [{name: 'mark-viewed', params: {files: [{path: 'src/a.ts', version: 'v1'}]}}]);
  const unseen = unviewed(['+extra', '+committed earlier']).press('m');
  t.deepEqual(unseen.effects, []);
  t.is(unseen.state.mode.scope, 'unreviewed');
  t.notRegex(giveDiff(openReview(files, wide), [], {kind: 'unviewed', problem: 'Too long.'}).text(), /✓/);
});

test('whatever the keys and size, the cursor is on screen', t => {
  const many = ['a', 'dir/b', 'dir/c'].map(path =>
    file(
      path,
      Array.from({length: 40}, (_, line) => `${'- +'[line % 3]}${'word '.repeat(line)}`),
    ),
  );
  const keys = fc.array(fc.constantFrom(...'jkGgJKnpfshl[]', 'PAGE_DOWN', 'PAGE_UP'), {maxLength: 8});
  const size = fc.record({columns: fc.integer({min: 40, max: 220}), rows: fc.integer({min: 10, max: 50})});
  const property = fc.property(keys, size, size, (pressed, first, second) => {
    const inbox = openReview(many, first).press(...pressed);
    t.truthy(cursorLine(inbox), inbox.text());
    t.truthy(cursorLine(inbox.send({kind: 'resize', size: second})), inbox.text());
  });
  fc.assert(property, {seed: 32, numRuns: 60});
});

test('a comment that is closed with Esc comes back on its line', t => {
  const inbox = openReview(files).press(']', 'c').type('half a').wait(400).press('ESCAPE');
  t.is(inbox.press('j', 'c').state.mode.text, '');
  t.is(inbox.press('ESCAPE', 'k', 'c').state.mode.text, 'half a');
});

test('a comment that is closed with Esc outlasts the diff, and is not sent by itself', t => {
  const inbox = openReview(files).press(']', 'c').type('half a').wait(400).press('ESCAPE', 'q', 'r');
  t.is(inbox.state.mode.text, '');
  t.is(inbox.press('UP').state.mode.text, 'src/a.ts, removed line 10: half a\n> const limit = 10;');
});

test('a command that is typed into the diff by mistake leaves the cursor and the draft as they were', t => {
  for (const command of ['cd ..', 'rm -rf node_modules', 'git status', 'find .', 'ls -la', 'npm test']) {
    const inbox = openReview(files).press(']', 'j', 'c').type('Why?').wait(400).press('ENTER').wait(3000);
    const before = inbox.state;
    inbox.type(`${command}\n`, [110]).wait(2000);
    if (inbox.state.mode.kind === 'compose') inbox.press('ESCAPE');
    t.deepEqual(
      [inbox.state.drafts.unsent, inbox.state.mode.cursor],
      [before.drafts.unsent, before.mode.cursor],
      command,
    );
    t.deepEqual(inbox.deeds, [], command);
  }
});

test('a long line is cut around its change or its match, and a change of blanks is marked', t => {
  const long = `${'alpha '.repeat(150)}NEEDLE ${'omega '.repeat(150)}`;
  const inbox = openReview([file('a', [`-${long}OLD`, `+${long}NEW`])], {columns: 80, rows: 40});
  t.regex(inbox.text(), /OLD[\s\S]*cut; [\s\S]*NEW/);
  t.regex(inbox.press('/').type('needle').text(), /NEEDLE[\s\S]*1 of 2 matching lines/);
  t.deepEqual(textsIn(openReview([file('a', ['-\treturn', '+    return'])]), 'addedWord'), ['+', '    ']);
});

test('files whose long paths end in the same way can be told apart', t => {
  const many = [1, 2, 3].map(n =>
    file(`packages/service-${n}/src/main/java/com/example/handlers/AuthenticationRequestHandler.java`, ['+x']),
  );
  t.regex(openReview(many, {columns: 78}).text(), /service-1….*Handler\.java.*\n.*service-2…/);
  t.regex(openReview(many, {columns: 118}).text(), /^ {2}service-2….*handlers\/ │/m);
});
