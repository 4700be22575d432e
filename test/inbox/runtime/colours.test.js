import {mock} from 'node:test';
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
const isColoured = ({style}) => style !== ';';
const frameOf = (name, text, width) => linesOf(createSource(name, [text])).flatMap(line => wrapCode(line, width));

test('code is drawn plain at once, and then in the colours of its language, across lines too', async t => {
  const paint = createPainter(t);
  const frame = frameOf('src/a.ts', 'const a = "<b>&";\n/* one\ntwo */', 80);
  const [first, later] = await paint(frame);
  t.deepEqual(first, frame);
  const styled = later.flat().filter(isColoured);
  t.deepEqual(
    styled.map(({text, style}) => `${style}${text}`),
    ['35;const', '32;"<b>&"', '2;3;/* one', '2;3;two */'],
  );
});

/** Colours one line, while an hour passes in which the process uses `cpuMs` of CPU time. */
const paintAfterAnHour = async (t, cpuMs) => {
  t.teardown(() => mock.reset());
  mock.timers.enable({apis: ['setInterval']});
  const frame = frameOf('a.ts', 'const a = 1;', 80);
  const painted = createPainter(t)(frame);
  const {user, system} = process.cpuUsage();
  mock.method(process, 'cpuUsage', () => ({user: user + cpuMs * 1000, system}));
  mock.timers.tick(3_600_000);
  const [, later] = await painted;
  return later.flat().filter(isColoured);
};

test.serial('code is coloured however long a busy machine makes it wait', async t => {
  t.is((await paintAfterAnHour(t, 0))[0]?.text, 'const');
});

test.serial('a text that takes too much CPU time stays plain', async t => {
  t.deepEqual(await paintAfterAnHour(t, 6000), []);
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
  let [run, coloured] = [0, 0];
  const property = fc.asyncProperty(
    fc.array(parts),
    names,
    fc.integer({min: 2, max: 40}),
    async (words, name, width) => {
      const frame = frameOf(name, `${run++} ${words.join('')}`, width);
      const [, later] = await paint(frame);
      t.deepEqual(later.map(textOf), frame.map(textOf));
      t.notRegex(later.map(textOf).join(''), /\p{Cc}/u);
      if (later.flat().some(({style}) => /^3\d;/.test(style))) coloured++;
    },
  );
  await fc.assert(property, {seed: 32, numRuns: 60});
  t.true(coloured >= 10, `${coloured} of the texts were coloured`);
});
