import test from 'ava';
import fc from 'fast-check';
import {glyphsOf} from '../../../dist/inbox/view/glyphs.js';
import {renderMarkdown} from '../../../dist/inbox/view/markdown.js';
import {widthOf} from '../../../dist/inbox/view/width.js';

const draw = (text, width = 40) => renderMarkdown(text, width, glyphsOf({settings: {}}));
const plain = (text, width) =>
  draw(text, width).map(line =>
    line
      .map(span => span.text)
      .join('')
      .trimEnd(),
  );

test('headings, lists, quotes and code are drawn without their marks', t => {
  const text = '# Plan\nUse **one** `a<b`.\n\n1. First\n   - [x] inner\n2. Second\n\n> Note\n\n```sh\nls *\n```';
  t.deepEqual(plain(text), [
    ...['Plan', '', 'Use one a<b.', '', '1. First', '   • [x] inner', '2. Second'],
    ...['', '│ Note', '', '  sh', '  ls *'],
  ]);
  t.deepEqual(
    draw('**one** `two`')[0].map(({style}) => style),
    ['1', '', '36'],
  );
  t.deepEqual(plain(text.replaceAll('\n', '\r\n')), plain(text));
});

test('paths, commands and the numbers of a list stay as they were written', t => {
  for (const text of [
    'Delete pkg/__init__.py, __main__.py and src/__tests__/, and the __init__ method',
    'rm -r build/*/cache/*.o',
    'rm -r */build/*',
    'rm *.o core*',
    'rm *_old tmp_*',
    'rm .*rc.*',
    'Ignore **/node_modules/** and *test*.js',
    'find . -name "*cache*" -exec rm {} \\;',
    'C:\\Users\\me\\.ssh, \\\\server\\_share and [it](C:\\me\\.ssh)',
    'handlers[name](event) gives 2*3*4',
    '3. three\n5. five\n9. nine',
  ])
    t.is(plain(text, 100).join('\n'), text);
  t.deepEqual(plain('**Delete pkg/__init__.py**'), ['Delete pkg/__init__.py']);
});

test('ordinary emphasis is drawn, also beside punctuation and around a path', t => {
  for (const text of [
    '(**a**), *b*. _c_: __d e__',
    '***a*** **b:** "**c**"',
    '**.env** **src/** **/api/a**',
    'は**重要**です',
  ])
    t.deepEqual(plain(text), [text.replace(/[*_]/g, '')]);
  t.like(draw('*one* **two**')[0], [{style: '3'}, {style: ''}, {style: '1'}]);
});

test('a table is aligned, wraps its cells, and becomes a list where it cannot fit', t => {
  const table = '| Name | Rows |\n|---|--:|\n| 注文 | 5 |\n| the archived orders | 18204 |';
  t.deepEqual(plain(table), [
    'Name                │  Rows',
    '─'.repeat(27),
    '注文                │     5',
    'the archived orders │ 18204',
  ]);
  t.deepEqual(plain(table, 22).slice(3), ['the archived   │ 18204', 'orders         │']);
  t.deepEqual(plain(table, 12).slice(0, 2), ['Name: 注文', 'Rows: 5']);
});

test('nothing is hidden: not an address, a comment, a title or a spare cell', t => {
  for (const text of [
    '[docs](http://x/secret)',
    '[docs](http://x "secret")',
    '<!-- secret -->',
    '[ref]: secret',
    '![secret](a.png)',
    '| a |\n|---|\n| b | secret |',
    '``` secret\nx\n```',
  ])
    t.regex(plain(text).join(' '), /secret/, text);
});

test('any markdown fits its width, keeps every word, and holds no control character', t => {
  const marks = ['\n', '\n\n', '# ', '- ', '  ', '1. ', '> ', '```', '`', '**', '_', '|', '\n|-|-|\n', '[', '](', ')'];
  const hostile = ['\x1b]8;;http://x\x07', '\x1b[2J', '\r', '\t', '\u202e', '<b>', '&#27;', '\\', ' ', '日本語'];
  const text = fc.array(fc.constantFrom(...marks, ...hostile, 'Ж', 'Ж'), {maxLength: 40, size: 'max'});
  fc.assert(
    fc.property(text, fc.integer({min: 12, max: 100}), (parts, width) => {
      const lines = plain(parts.join(''), width);
      t.deepEqual(
        lines.filter(line => widthOf(line) > width),
        [],
      );
      t.notRegex(lines.join(''), /[\p{Cc}\p{Bidi_Control}]/u);
      t.true(lines.join('').split('Ж').length > parts.filter(part => part === 'Ж').length);
    }),
    {seed: 16, numRuns: 600},
  );
});

test('text that would stall or overflow the parser is shown as it was written', t => {
  for (const text of ['1. '.repeat(5000), `${'*a '.repeat(2600)}\n#x`.repeat(10)])
    t.is(plain(text).join('').replace(/\s/g, ''), text.replace(/\s/g, ''));
});
