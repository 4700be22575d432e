import test from 'ava';
import fc from 'fast-check';
import {wantedOlder} from '../../../dist/inbox/model/conversation.js';
import {conversationName} from '../../../dist/inbox/view/conversation-lines.js';
import {widthOf} from '../../../dist/inbox/view/width.js';
import {Inbox, row} from '../../support/inbox.js';
import {api, file, openReview} from '../../support/review.js';

const files = [file('a.ts', [' same', '-old', '+new']), file('logo.png', [], {hunks: [], note: 'A binary file'})];
const openDiff = (fields = {}, size = {columns: 90}) => openReview(files, size, fields);
const message = (kind, text, cause = '') => ({kind, text, at: null, cause});
const givePage = (inbox, messages, before = null, from = '') =>
  inbox.send({
    kind: 'conversation',
    of: conversationName(inbox.state.mode),
    from,
    page: {messages, before, problem: ''},
  });

test('the diff lists its files, numbers its lines, and says what it cannot show', t => {
  t.regex(openDiff().text(), /M a\.ts {2}\+1 -1[\s\S]* 9 19 {2}same\s+10 +-old\s+20 \+new[\s\S]*A binary file/);
  t.regex(openDiff({files: []}).text(), /Nothing differs from HEAD/);
  t.regex(openDiff({files: [], problem: 'Not a repository.'}).text(), /Not a repository\./);
  t.regex(openDiff().press('TAB').text(), /\[Branch\][\s\S]*Asking git/);
});

test('comments go into the next prompt, each with its file and line', t => {
  const inbox = openDiff().press('ENTER', 'j', 'j', 'j', 'c', 'w', 'h', 'y', 'ENTER', 'j', 'c', 'o', 'k', 'ENTER');
  t.deepEqual(inbox.effects, []);
  t.like(inbox.press('r', 'ENTER').effects, [{text: 'a.ts, removed line 10: why\n> old\n\na.ts:20: ok\n> new'}]);
  t.is(inbox.state.mode.kind, 'diff');
  t.regex(openDiff({folder: '/home/dev'}).press('c').text(), /Comment on \/home\/dev\/a\.ts/);
  t.like(openDiff({folder: '/home/dev'}).press('c', 'x', 'ENTER', 'r', 'ENTER').effects, [
    {text: 'In /home/dev/a.ts: x'},
  ]);
});

test("in the diff, the user's own key for the prompt box goes before the diff's keys", t => {
  const inbox = openDiff();
  inbox.keys = {prompt: ['p']};
  t.regex(inbox.show([api]).lines().at(-1), /p prompt/);
  t.is(inbox.press('p').state.mode.kind, 'compose');
});

test('the conversation opens at its end, names what started each turn, and asks for more only as it is scrolled', t => {
  const replies = Array.from({length: 60}, (_, index) => message('reply', `**reply** ${index}`));
  const last = [message('prompt', 'Read it', 'Woken by mail'), message('tool', 'Bash: ls'), message('prompt', 'Next')];
  const inbox = givePage(new Inbox([api]).press('v'), [...replies, ...last], 'older');
  t.regex(inbox.text(), /reply 59\s+Woken by mail\s+│ Read it\s+• Bash: ls\s+You\s+│ Next/);
  t.is(wantedOlder(inbox.state, inbox.state.mode), null);
  t.is(wantedOlder(inbox.press('g').state, inbox.state.mode), 'older');
  const shown = inbox.lines().slice(2, -2);
  givePage(givePage(inbox, [message('reply', 'oldest')], null, 'older'), [message('reply', 'newest')]);
  t.deepEqual(inbox.lines().slice(2, -2), shown);
  t.regex(inbox.press('g').text(), /oldest/);
});

const call = (text, fields) => ({...message('tool', text), ...fields});

test('a failed command is marked, and Enter opens the output of the one that is chosen', t => {
  const output = ['first line', ...Array(5).fill('more'), 'Error: \x1b[2Jboom'].join('\n');
  const calls = [
    call('Bash: ls', {output: 'a.txt'}),
    call('Bash: npm test', {failure: 'exit 1', output}),
    call('Bash: pwd', {output: '/home'}),
  ];
  const inbox = givePage(new Inbox([api]).press('v'), [message('prompt', 'Test it'), ...calls]);
  t.regex(inbox.text(), /• Bash: ls\s+> +✗ Bash: npm test {2}exit 1[\s\S]*│ Error: \^\[\[2Jboom\s+• Bash: pwd/);
  t.notRegex(inbox.text(), /first line/);
  t.regex(inbox.press('ENTER').text(), /exit 1: Bash: npm test.*\s+first line/);
  t.regex(inbox.press('ESCAPE', '[', 'ENTER').text(), /Bash: ls.*\s+a\.txt/);
  t.regex(inbox.press('ESCAPE', ']', ']', 'ENTER').text(), /Bash: pwd.*\s+\/home/);
});

test('v on an event in History opens its conversation at that turn, however far back that is', t => {
  const turn = number => [
    {...message('prompt', `question ${number}`), at: number * 10_000},
    {...message('reply', `${'filler\n'.repeat(30)}answer ${number}`), at: number * 10_000 + 500},
  ];
  const event = {
    id: 'e',
    ts: 20_600,
    agent: 'claude',
    session_id: 'old',
    cwd: '/',
    project: 'p',
    what: 'reply',
    summary: '',
  };
  const inbox = new Inbox([])
    .press('TAB', 'TAB')
    .send({kind: 'history', events: [event]})
    .press('v');
  givePage(inbox, [4, 5, 6, 7].flatMap(turn), 'older');
  t.is(wantedOlder(inbox.state, inbox.state.mode), 'older');
  givePage(inbox, [1, 2, 3].flatMap(turn), null, 'older');
  t.regex(inbox.lines().at(-3), /answer 2/);
  t.regex(inbox.press('>').lines().at(-3), /answer 3/);
});

test('a reply that was read in the conversation or the diff is marked read, and no other', t => {
  const talk = () => givePage(new Inbox([api]).key('v'), [message('reply', 'Done.')]);
  const later = inbox => inbox.wait(1500).send({kind: 'tick'}).send({kind: 'tick'}).effects;
  for (const inbox of [talk(), openDiff()])
    t.deepEqual(
      later(inbox).map(({mark, ids}) => [mark, ids]),
      [['read', ['api-item']]],
    );
  t.deepEqual(later(talk().wait(100).type('alue of x')), []);
  t.deepEqual(later(talk().wait(300).key('ESCAPE')), []);
  t.deepEqual(later(new Inbox([api]).key('v')), []);
  t.deepEqual(later(talk().show([row('api', 'done', {id: 'newer', hasConversation: true})])), []);
  t.deepEqual(later(talk().show([row('api', 'blocked', {hasConversation: true})])), []);
});

test('a search shows its match even in a long message, and n goes to the one before', t => {
  const inbox = new Inbox([api]).press('v', '/', 'a', '(', 'ENTER');
  givePage(inbox, [message('reply', `first A(\n${'x\n'.repeat(60)}second a(\n${'x\n'.repeat(60)}`)]);
  t.regex(inbox.text(), /1 message[\s\S]*second a\(/);
  t.regex(inbox.press('n').text(), /first A\(/);
  t.regex(inbox.press('n').text(), /No earlier match/);
});

test('whatever the text, keys and size, both fill the window, hold no control character, and take no typed line', t => {
  const text = fc.constantFrom(
    '日本語'.repeat(90),
    '\x1b]8;;http://x\x07a\r\t\u202e',
    'x'.repeat(5000),
    '',
    '# a\n|b|\n|-|',
  );
  const keys = fc.array(fc.constantFrom(...'jkGgJKnpfcr/s[]hl?', 'ENTER', 'PAGE_DOWN', 'NEW_LINE'), {maxLength: 10});
  const size = fc.record({columns: fc.integer({min: 20, max: 200}), rows: fc.integer({min: 5, max: 60})});
  fc.assert(
    fc.property(text, keys, size, (words, pressed, window) => {
      const diff = openDiff({files: [file(words, [`+${words}`, ` ${words}`], {note: words.slice(0, 50)})]}, window);
      const talk = givePage(
        new Inbox([api], window).press('v'),
        ['prompt', 'reply', 'tool'].map(kind => message(kind, words, words)),
      );
      for (const inbox of [diff, talk]) {
        const lines = inbox.type(pressed, [50]).wait(2000).lines();
        t.deepEqual(
          lines.map(line => widthOf(line)),
          Array(window.rows).fill(window.columns),
        );
        t.notRegex(lines.join(''), /[\p{Cc}\p{Bidi_Control}]/u);
        t.deepEqual(inbox.effects, []);
      }
    }),
    {seed: 16, numRuns: 100},
  );
});

test('a search goes to a phrase that the end of a line cuts in two', t => {
  const inbox = new Inbox([api], {columns: 81}).press('v', '/').type('connection refused').press('ENTER');
  const text = `${'word '.repeat(13)}connection refused here${'\n\nmore'.repeat(40)}`;
  t.regex(givePage(inbox, [message('reply', text)]).text(), /word connection +\n +refused here/);
});
