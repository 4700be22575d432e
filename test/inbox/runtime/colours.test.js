import test from 'ava';
import fc from 'fast-check';
import {Colours} from '../../../dist/inbox/runtime/colours.js';
import {textOf} from '../../../dist/inbox/view/cells.js';
import {createSource, linesOf, wrapCode} from '../../../dist/inbox/view/code.js';

const createPainter = t => {
  let onMore;
  const colours = new Colours(() => onMore());
  t.teardown(() => colours.close());
  /** The frame as it is drawn at once, and when its colours have come. */
  return async frame => {
    const first = colours.paint(frame);
    await new Promise(resolve => {
      onMore = resolve;
    });
    return [first, colours.paint(frame)];
  };
};
const frameOf = (name, text, width) => linesOf(createSource(name, [text])).flatMap(line => wrapCode(line, width));

test('code is drawn plain at once, and then in the colours of its language, across lines too', async t => {
  const paint = createPainter(t);
  const frame = frameOf('src/a.ts', 'const a = "<b>&";\n/* one\ntwo */', 80);
  const [first, later] = await paint(frame);
  t.deepEqual(first, frame);
  const styled = later.flat().filter(({style}) => style !== ';');
  t.deepEqual(
    styled.map(({text, style}) => `${style}${text}`),
    ['35;const', '32;"<b>&"', '2;3;/* one', '2;3;two */'],
  );
});

test('colour changes no character, whatever the text, the language and the width', async t => {
  const paint = createPainter(t);
  const parts = fc.constantFrom(
    '<span class="x">',
    '&amp;',
    '"',
    "'",
    '\n',
    '\t',
    '\x1b[2J',
    '日本👩‍💻',
    'if (a) {',
    '# ',
    '`${',
    ' ',
  );
  const names = fc.constantFrom('a.ts', 'bash', 'a.md', 'a.html', 'a.py', 'constructor', 'a.unknown');
  let run = 0;
  const property = fc.asyncProperty(
    fc.array(parts),
    names,
    fc.integer({min: 2, max: 40}),
    async (words, name, width) => {
      const frame = frameOf(name, `${run++} ${words.join('')}`, width);
      const [, later] = await paint(frame);
      t.deepEqual(later.map(textOf), frame.map(textOf));
      t.notRegex(later.map(textOf).join(''), /\p{Cc}/u);
    },
  );
  await fc.assert(property, {seed: 32, numRuns: 60});
});
