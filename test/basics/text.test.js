import test from 'ava';
import fc from 'fast-check';
import {nameSession} from '../../dist/basics/names.js';
import {nearMatches, visible} from '../../dist/basics/text.js';
import {parseWhen} from '../../dist/basics/time.js';

test('controls and direction marks are spelled out', t => {
  t.is(visible('a\x1b[2Jb\r\u202ec\x9b\x7f'), 'a^[[2Jb^M<U+202E>c<U+009B><U+007F>');
  t.is(visible('日本語 👩‍💻\nok'), '日本語 👩‍💻\nok');
  fc.assert(
    fc.property(fc.string({unit: 'binary'}), text => {
      t.notRegex(visible(text).replaceAll('\n', ''), /[\p{Cc}\p{Bidi_Control}]/u);
    }),
    {seed: 1},
  );
});

test('names are readable and unique', t => {
  t.is(
    nameSession('Shop', '7f2a91', () => false),
    'shop-7f2a',
  );
  t.is(
    nameSession('my app', '01a2acba-9c2e-7642-aebf-875d7d3416de', () => false),
    'my-app-16de',
  );
  t.is(
    nameSession('shop', '7f2a', name => name === 'shop-7f2a'),
    'shop-7f2a-2',
  );
  t.deepEqual(nearMatches('shop-7f2b', ['api-91c0', 'shop-7f2a']), ['shop-7f2a']);
});

test('times are delays, clock times or dates', t => {
  const now = new Date(2027, 0, 10, 15, 0).getTime();
  t.is(parseWhen('+30m', now), now + 1_800_000);
  t.is(parseWhen(' 1H 30m', now), now + 5_400_000);
  t.is(parseWhen('14:00', now), new Date(2027, 0, 11, 14, 0).getTime());
  t.is(parseWhen('2027-02-01', now), new Date(2027, 1, 1).getTime());
  t.is(parseWhen('2027-02-01T09:00Z', now), Date.UTC(2027, 1, 1, 9));
  for (const bad of ['30', '01/02/2027', '2027-02-31', '25:00', ''])
    t.throws(() => parseWhen(bad, now), {message: /not a time/});
  t.throws(() => parseWhen('2020-01-01', now), {message: /in the past/});
});
