import test from 'ava';
import fc from 'fast-check';
import {visible} from '../../../dist/basics/text.js';
import {editField, layOutField, moveRow} from '../../../dist/inbox/model/field.js';
import {graphemes, lineWidth, textOf, widthOf, wrap, wrapStyled} from '../../../dist/inbox/view/cells.js';
import {parseScreen} from '../../../dist/inbox/view/preview.js';
import {samples} from '../../support/scripts.js';

test('a text is as wide as the tmux that gives it most', t => {
  const widths = {कि: 2, क्षि: 3, น้ำ: 2, ﾃﾞ: 2, '\u1112\u1161\u11ab': 2, '❤\ufe0f': 2, '✅\ufe0f': 2, '✌': 2};
  const sequences = {'👍🏽': 4, '👩\u200d💻': 4, '🇯🇵': 2, '🇯': 2, 'a\u0897': 2, 'a\u{e0100}': 1};
  for (const [text, width] of Object.entries({...widths, ...sequences})) t.is(widthOf(text), width, text);
});

test('wrapped lines fit, and keep every character whole', t => {
  const letters = [...new Set(Object.values(samples).join('')), 'क्ष्म्य'.repeat(3), '\u{e0100}'.repeat(40)];
  const texts = fc.array(fc.constantFrom(...letters), {maxLength: 60, size: 'max'}).map(some => some.join(''));
  fc.assert(
    fc.property(texts, fc.integer({min: 2, max: 30}), (text, width) => {
      const lines = wrap(text, width);
      t.is(lines.map(textOf).join(''), visible(text));
      t.false(lines.some(line => lineWidth(line) > width || !textOf(line).isWellFormed()));
    }),
    {seed: 7, numRuns: 300},
  );
});

test('a format character stays where a script is written with it, and is spelled out elsewhere', t => {
  for (const sample of Object.values(samples)) t.is(visible(sample), sample);
  t.is(visible('r\u200cm a\u200b'), 'r<U+200C>m a<U+200B>');
  t.is(visible('م\u202eی\u200fم\u061c\u200c'), 'م<U+202E>ی<U+200F>م<U+061C><U+200C>');
  t.is(visible('🏴\u{e0072}\u{e006d}\u{e007f}'), '🏴<U+E0072><U+E006D><U+E007F>');
  t.is(visible(`${samples.flags}\u{e0061}`), `${samples.flags}<U+E0061>`);
});

test('a change of style beside a non-joiner does not have it spelled out', t => {
  const parts = [
    {text: 'API\u200c', style: '1'},
    {text: 'ها', style: ''},
  ];
  t.deepEqual(wrapStyled(parts, 20), [parts]);
  t.deepEqual(parseScreen('\x1b[1mAPI\u200c\x1b[0mها'), [parts]);
});

test('the preview takes a tab to the next stop', t => {
  t.is(textOf(parseScreen('कि\t\x1b[1mb\tc')[0]), 'कि      b       c');
});

test('the cursor moves over whole letters and words, and keeps its column', t => {
  const after = (text, cursor, name) => editField({text, cursor, cut: ''}, {name, isText: false}).cursor;
  t.deepEqual(graphemes('ශ්\u200dරී ල'), ['ශ්\u200dරී', ' ', 'ල']);
  t.is(after(samples.persian, 0, 'ALT_F'), samples.persian.indexOf(' '));
  t.is(after(samples.persian, samples.persian.indexOf(' '), 'ALT_B'), 0);
  t.is(after('❤\ufe0fok', 4, 'ALT_B'), 2);
  t.is(layOutField({text: 'API\u200cها', cursor: 4}, 20).offset, 4);
  t.is(moveRow({text: 'API\u200cها\nabcd', cursor: 11}, -1, 20).cursor, 5);
  t.is(moveRow({text: 'किताब\nab', cursor: 8}, -1, 20).cursor, 2);
});
