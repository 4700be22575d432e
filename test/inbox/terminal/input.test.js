import test from 'ava';
import fc from 'fast-check';
import {readInput} from '../../../dist/inbox/terminal/input.js';
import {until} from '../../support/poll.js';

const describe = ({kind, name, text, direction, column, row}) =>
  ({key: name, paste: `paste ${text}`, click: `click ${column},${row}`, wheel: `wheel ${direction}`})[kind];
const read = (...chunks) => {
  const inputs = [];
  const push = readInput(input => inputs.push(input));
  for (const chunk of chunks) push(Buffer.from(chunk));
  return inputs;
};

const meanings = Object.entries({
  y: 'y',
  é: 'é',
  '😀': '😀',
  '\r': 'ENTER',
  '\x1bOM': 'ENTER',
  '\n': 'CTRL_J',
  '\x19': 'CTRL_Y',
  '\x7f': 'BACKSPACE',
  '\x1b[A': 'UP',
  '\x1bOB': 'DOWN',
  '\x1b[1;5D': 'CTRL_LEFT',
  '\x1b[Z': 'SHIFT_TAB',
  '\x1b[15~': 'F5',
  '\x1b\r': 'ALT_ENTER',
  '\x1bb': 'ALT_B',
  '\x1b7': 'ALT_7',
  '\x1b[13;2u': 'SHIFT_ENTER',
  '\x1b[27;2;13~': 'SHIFT_ENTER',
  '\x1b[13;66u': 'SHIFT_ENTER',
  '\x1b[13;5u': 'CTRL_ENTER',
  '\x1b[13u': 'ENTER',
  '\x1b[121;5u': 'CTRL_Y',
  '\x1b[27;5;121~': 'CTRL_Y',
  '\x1b[27;5;1085~': 'CTRL_Н',
  '\x1b[27;2;32~': ' ',
  '\x1b[127;2u': 'BACKSPACE',
  '\x1b[89;2u': 'Y',
  '\x1b[121;9u': 'UNKNOWN',
  '\x1b[99999999;5u': 'UNKNOWN',
  '\x1b[?62;4c': 'UNKNOWN',
  '\x1b[3;4y': 'UNKNOWN',
  '\x1b[[A': 'UNKNOWN',
  '\x1b[<0;3;5M': 'click 2,4',
  '\x1b[<65;3;5M': 'wheel 1',
  '\x1b[M #%': 'click 2,4',
  '\x1b[200~y\r\x19\x1b[A\x1b[201~': 'paste y\n\x19\x1b[A',
});

test('keys, clicks and pastes read the same however their bytes are split', t => {
  for (const [bytes, meaning] of meanings) t.deepEqual(read(bytes).map(describe), [meaning]);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...meanings), {minLength: 1}), fc.array(fc.nat()), (sent, places) => {
      const bytes = Buffer.from(sent.map(([each]) => each).join(''));
      const cuts = [0, ...places.map(place => place % bytes.length).sort((a, b) => a - b), bytes.length];
      const chunks = cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
      t.deepEqual(
        read(...chunks).map(describe),
        sent.map(([, meaning]) => meaning),
      );
    }),
    {seed: 26, numRuns: 300},
  );
});

test('no bytes hang or break the reader, and Ctrl-C gets through after any', t => {
  const byte = fc.oneof(fc.constantFrom(0x1b, 0xa9, ...Buffer.from('[O<M;0123]5u~')), fc.integer({min: 0, max: 255}));
  fc.assert(
    fc.property(fc.constantFrom('', '\x1b[200~', '\x1b]52;'), fc.array(byte, {maxLength: 30}), (start, bytes) => {
      t.is(read(start, bytes, '\x03', '\x03').at(-1).name, 'CTRL_C');
    }),
    {seed: 26, numRuns: 1000},
  );
});

test('a lone Escape is a key, and so are two', async t => {
  const inputs = read('\x1b\x1b');
  await until(() => inputs.length === 2);
  t.deepEqual(inputs.map(describe), ['ESCAPE', 'ESCAPE']);
});

test('a key knows what came after it in the same read', t => {
  t.deepEqual(
    read('y\r\r', 'j').map(({followedBy}) => followedBy),
    ['others', 'itself', 'nothing', 'nothing'],
  );
});
