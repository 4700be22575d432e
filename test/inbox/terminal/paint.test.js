import test from 'ava';
import fc from 'fast-check';
import {inkOf} from '../../../dist/inbox/terminal/ink.js';
import {diffFrames, encodeLine, placeCursor} from '../../../dist/inbox/terminal/paint.js';
import {cursor, fitTo, span, textOf} from '../../../dist/inbox/view/cells.js';
import {samples} from '../../support/scripts.js';
import {createTerminal} from '../../support/terminal.js';

const ink = inkOf('terminal');
const columns = 100;
const words = fc
  .array(fc.constantFrom(...Object.values(samples).flatMap(sample => sample.split(' '))), {maxLength: 3})
  .map(some => some.join(' '));

/** This terminal draws many emoji in fewer cells than they are given. */
const draw = async bytes => {
  const terminal = createTerminal(columns, 1);
  await new Promise(resolve => terminal.write(`\x1b[?7l${bytes}`, resolve));
  const {cursorX} = terminal.buffer.active;
  const line = terminal.buffer.active.getLine(0);
  const cells = Array.from({length: columns}, (_, column) => line.getCell(column));
  return {cursorX, cells: cells.map(cell => cell.getChars() || ' '), isReversed: cells.map(cell => !!cell.isInverse())};
};

const painted = line => diffFrames([], [encodeLine(line, ink)]);

test('over any frame, a column reads as its text written plainly, and the next starts in its place', async t => {
  await fc.assert(
    fc.asyncProperty(words, words, words, fc.integer({min: 1, max: 80}), async (old, first, second, width) => {
      const column = fitTo([span(first), span(` ${second}`, '1')], width, '…');
      const line = fitTo([...column, span('|')], columns);
      const before = painted(fitTo([span(`${old}#`.repeat(columns))], columns));
      const {cells} = await draw(before + painted(line));
      t.deepEqual(cells, (await draw(`${textOf(column)}\x1b[${width + 1}G|`)).cells);
    }),
    {seed: 5, numRuns: 150},
  );
});

test('the cursor is where the text before it ends', async t => {
  await fc.assert(
    fc.asyncProperty(words, words, async (before, after) => {
      const line = fitTo([span(` ${before}`), cursor, span(after)], columns);
      const {cursorX, cells} = await draw(painted(line) + placeCursor([line], ink));
      t.is(cursorX, (await draw(` ${before}`)).cursorX);
      t.deepEqual(cells, (await draw(textOf(line))).cells);
    }),
    {seed: 6, numRuns: 100},
  );
});

test('the bar of a selected row has no hole where a text is narrower than its room', async t => {
  const line = fitTo([span('❤\ufe0f ✌ ok')], columns).map(part => ({...part, style: '7'}));
  t.deepEqual((await draw(painted(line))).isReversed, Array(columns).fill(true));
});
