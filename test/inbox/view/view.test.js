import test from 'ava';
import fc from 'fast-check';
import {defaultKeys} from '../../../dist/config/inbox-keys.js';
import {bindings} from '../../../dist/inbox/model/keymap.js';
import {inkOf} from '../../../dist/inbox/terminal/ink.js';
import {encodeLine} from '../../../dist/inbox/terminal/paint.js';
import {graphemes, widthOf} from '../../../dist/inbox/view/cells.js';
import {parseScreen} from '../../../dist/inbox/view/preview.js';
import {view} from '../../../dist/inbox/view/view.js';
import {Inbox, row} from '../../support/inbox.js';

const pane = {id: '%1', label: 'work:1', socket: '/s', path: '/'};
const crowd = ['blocked', 'failed', 'done', 'working', 'idle', 'gone'].flatMap(state =>
  [1, 2, 3, 4].map(n => row(`${state}${n}`, state, {pane})),
);

for (const [columns, rows] of [
  [60, 15],
  [49, 9],
  [80, 24],
  [140, 40],
  [250, 70],
]) {
  test(`at ${columns}x${rows} the selected row, its request and the way out are in view`, t => {
    const inbox = new Inbox(crowd, {columns, rows}).pending('blocked1', 'make deploy');
    t.regex(inbox.text(), /> ! blocked1[\s\S]*\? help {2}q quit/);
    t.regex(inbox.text(), /make deploy/);
    t.regex(inbox.press('G').text(), /> – gone4/);
  });
}

test('whatever the text, keys and size, a frame fills its window exactly and holds no control character', t => {
  const text = fc.oneof(
    fc.string({unit: 'grapheme'}),
    fc.constantFrom('日本語のテキスト'.repeat(20), '👩‍💻✅🇯🇵', '\x1b]0;x\x07\r\t\u202e'),
  );
  const keys = fc.array(fc.constantFrom(...Object.values(defaultKeys).flat(), '日'), {maxLength: 8});
  fc.assert(
    fc.property(
      text,
      keys,
      fc.integer({min: 20, max: 250}),
      fc.integer({min: 5, max: 70}),
      (words, pressed, columns, rows) => {
        const inbox = new Inbox(
          [row('a', 'blocked', {summary: words, project: words, prompt: words, pane}), row('b')],
          {columns, rows},
        );
        inbox
          .pending('a', words)
          .send({kind: 'screen', of: 'a', text: words})
          .wait(1000)
          .press(...pressed);
        const lines = inbox.lines();
        t.deepEqual(
          view(inbox.state).map(line => line.reduce((sum, span) => sum + widthOf(span.text), 0)),
          Array(rows).fill(columns),
        );
        t.notRegex(lines.join(''), /[\p{Cc}\p{Bidi_Control}]/u);
      },
    ),
    {seed: 11, numRuns: 150},
  );
});

test('rows are grouped, and each state has a glyph of its own', t => {
  const text = new Inbox(
    crowd.filter(({key}) => key.endsWith('1')),
    {rows: 40},
  ).text();
  t.regex(
    text,
    /NEEDS YOU[\s─]+> ! .*\s+FAILED[\s─]+✗ .*\s+DONE[\s─]+✓ .*\s+WORKING[\s─]+● .*\s+IDLE[\s─]+○ .*\s+GONE[\s─]+– /,
  );
  t.regex(text, /1 needs you · 1 failed · 1 done · 1 working · 1 idle/);
});

test('ASCII mode draws only ASCII', t => {
  t.regex(new Inbox(crowd, {isAscii: true, columns: 60}).pending('blocked1', 'x\n'.repeat(50)).text(), /^[ -~\n]+$/);
});

test('the help lists every key, and fits the popup of a 120x35 terminal', t => {
  const pages = [[], ['TAB', 'TAB']].map(keys => new Inbox([], {columns: 118, rows: 32}).press(...keys, '?').text());
  const text = pages.join('\n');
  t.notRegex(text, /↓ more/);
  t.deepEqual(
    Object.values(bindings).filter(({help}) => !text.includes(help)),
    [],
  );
});

test('empty and error states say what to do next', t => {
  t.regex(new Inbox([]).text(), /Press c to connect/);
  t.regex(new Inbox(crowd).press('/', 'z', 'z').text(), /Esc clears the filter/);
  t.regex(new Inbox(crowd).send({kind: 'offline', reason: 'Stopped.'}).text(), /may be out of date; reconnecting/);
});

test('an empty inbox claims no hooks for an agent that may only be described in config', t => {
  const inbox = new Inbox([]);
  inbox.send({kind: 'snapshot', snapshot: {...inbox.state.snapshot, installed: ['robo']}});
  t.regex(inbox.text(), /ainb is set up for robo\. Start one/);
});

test('the preview keeps colours and nothing else, and NO_COLOR drops those too', t => {
  const [line] = parseScreen('\x1b[1;38;5;31ma\x1b[22;44mb\x1b[0m\x1b]8;;http://x\x1b\\c\x1b[2J\n\n');
  t.deepEqual(line, [
    {text: 'a', style: '1;38;5;31'},
    {text: 'b', style: '38;5;31;44'},
    {text: 'c^[[2J', style: ''},
  ]);
  t.is(encodeLine(line.slice(0, 2), inkOf(null)), '\x1b[0;1ma\x1b[0mb\x1b[0m');
});

test('a row says how many requests wait, and its detail lists the others', t => {
  const text = new Inbox([row('api', 'blocked', {otherWaits: ['Allow Bash: rm -f two']})]).text();
  t.regex(text, /\[1 of 2\] api is blocked[\s\S]*Also asked: Allow Bash: rm -f two/);
});

test('the quick ways to measure text agree with the general ones', t => {
  const letters = Array.from({length: 0xd800}, (_, code) => String.fromCharCode(code)).filter(letter =>
    /[\u0370-\u052f\u3000-\u30ff\u4dff-\u4e20\u9ff0-\u9fff\uac00-\uac20\ud790-\ud7b0]/.test(letter),
  );
  const texts = [...letters, '！', '～'].flatMap(letter => [`${letter}${letter}`, `${letter}\u0301a`]);
  t.deepEqual(
    texts.filter(
      text =>
        // A zero-width space sends a text the general way.
        widthOf(text) !== widthOf(`${text}\u200b`) ||
        graphemes(text).length !== [...new Intl.Segmenter().segment(text)].length,
    ),
    [],
  );
});
