import test from 'ava';
import fc from 'fast-check';
import {summarizeReply} from '../../dist/basics/reply-summary.js';

const opening = "Perfect! I've completed the migration.";
const subject = "I've completed the migration.";
const fence = '```';

test('a closing question or request is the summary', t => {
  const closings = [
    ["I can't continue without it.", `${subject} I can't continue without it.`],
    [
      'The key is missing. Please add it to `.env`. I can’t go on without it.',
      'The key is missing. Please add it to .env. I can’t go on without it.',
    ],
    ['**Should I push this?** 🙂', `${subject} Should I push this?`],
    ['Keep the old table? It takes 2 GB.'],
    ['Let me know which one you prefer.', `${subject} Let me know which one you prefer.`],
    ['Shall I commit, or is there anything else?'],
    ['Shall I deploy?\n\nLet me know if you need anything else!', 'Shall I deploy?'],
    ['Which one do you want?\n\n1. **Redis**\n2. SQLite', 'Which one do you want? Redis / SQLite'],
    ['Which one?\n- Redis\n- SQLite\n\nI would take SQLite.', 'Which one? Redis / SQLite'],
    ['Two questions:\n- Which port?\n- Which host?', 'Which port? Which host?'],
    [`Please run this:\n\n${fence}sh\nnpm login\n${fence}`, 'Please run this: npm login'],
    ['Should I push?\n\nI have not touched the docs.', 'Should I push?'],
    ['Is that right?\n\nSources:\n- [a](http://a.test)', `${subject} Is that right?`],
    ['Should I push?\n\nCI is green.\n\n## References\n1. RFC 9110', 'Should I push?'],
    [`Please run:\n${fence}\nnpm login\n${fence}\nIt takes a minute.`, 'Please run: npm login'],
    ['References: shall I update the list?'],
    ['Reply with A or B.'],
    ['Say "go" and I will deploy.'],
    ['Run `gh auth login`, then tell me to continue.', 'Run gh auth login, then tell me to continue.'],
    ['The deploy needs your approval.'],
    ['**Blocked:** the API key is missing.', 'Blocked: the API key is missing.'],
    ['Want me to deploy it? (y/n)', `${subject} Want me to deploy it? (y/n)`],
    ['完成了。要部署吗？', '要部署吗？'],
    ['どちらを使いますか。'],
    ['هل أتابع؟'],
    ['Να συνεχίσω;'],
    ['Ya está. ¿Lo publico?', '¿Lo publico?'],
    ['Bitte gib mir den Schlüssel.'],
  ];
  for (const [closing, summary = closing] of closings) t.is(summarizeReply(`${opening}\n\n${closing}`), summary);
  t.is(summarizeReply(`${opening}\r\n${'More text.\r\n\r\n'.repeat(9000)}Go on?\r\n`), 'More text. Go on?');
});

test('a question that leans on the sentence before it keeps that sentence', t => {
  for (const [reply, summary = reply] of [
    ['One test fails. Should I update it?'],
    ['I ran the suite. One **test** fails.\n\nShould I update it?', 'One test fails. Should I update it?'],
    ['Two files are unused. Delete them? They are large.'],
    ['This drops the table. Proceed?'],
    ['Step 2 of 5 is done. Want me to continue?'],
    ['Both Redis and SQLite would do. Which one?'],
    ['I would pin the version. Does that work for you?'],
    ['I would pin the version. Sound good?'],
    ['Results:\n- lint passes\n- one test fails\n\nShould I fix that?', 'one test fails. Should I fix that?'],
    [`One test fails:\n${fence}\nnot ok\n${fence}\nUpdate it?`, 'One test fails. Update it?'],
    ['The port is taken. Should I free it?\n1. Yes\n2. No', 'The port is taken. Should I free it? Yes / No'],
    ['One test fails. Should I update it?\n\nI left the docs alone.', 'One test fails. Should I update it?'],
    ['Should I update it?'],
    ['The fix is in. Done! Shall I push it?', 'The fix is in. Shall I push it?'],
    ['I ran lint. Should I update the tests that fail?', 'Should I update the tests that fail?'],
    ['I ran lint. Which port should I use?', 'Which port should I use?'],
    ['I ran lint. Shall I continue with the docs?', 'Shall I continue with the docs?'],
  ])
    t.is(summarizeReply(reply), summary);
});

test('the sentence before a question is cut, and never the question', t => {
  for (let words = 0; words <= 55; words++) {
    const asked = `Should I update it${' soon'.repeat(words)}?`;
    const summary = summarizeReply(`The test ${'that is long '.repeat(40)}fails. ${asked}`);
    t.true(summary.endsWith(asked) && summary.length <= 300, summary);
    if (words <= 40) t.regex(summary, /^The test that is long .*… Should/);
  }
});

test('after any other closing, the summary is the opening', t => {
  const closings = [
    'Let me know if you need anything else.',
    'Is there anything else I can help with?',
    'If you want more tests, please let me know.',
    'Please note that it is slow.',
    'It now asks "Are you sure?"',
    'The type is `string?`',
    'Why did it fail? The index was stale.',
    '## What changed?\n- The index',
    `${fence}sql\nSELECT * FROM t WHERE id = ?\n${fence}`,
    '## Should I use it?\n\nOnly for tests.',
    `Should I push?\n\n${'I did, and went on to the next task. '.repeat(9)}`,
    'The deploy no longer needs your approval.',
    'Blocked requests now reply with 403.',
    'Blocked: none.',
    'Sources:\n- [Is it safe?](http://a.test)\n- Why use it?',
    'You asked: is it safe?\n\nIt is.',
  ];
  for (const closing of closings) t.true(summarizeReply(`${opening}\n\n${closing}`).startsWith(opening), closing);
});

test('the opening loses its markdown marks, and nothing else', t => {
  t.is(
    summarizeReply('## Summary\n\n- **Fixed** `a_*b*` in [the docs](https://x.test/a_(b))\n---\n> _All_ ~~done~~'),
    'Summary: Fixed a_*b* in the docs All done',
  );
  for (const plain of ['snake_case_name and __init__.py', 'src/**/*.ts and *.js', '2 * 3 * 4 > #5', '---', ''])
    t.is(summarizeReply(plain), plain);
  for (const path of ['the __init__ method', '\\\\server\\_share', 'find -name "*cache*"'])
    t.is(summarizeReply(path), path);
});

test('any reply gives one short, safe line', t => {
  const unit = fc.constantFrom(...'*_`[]()#>|-?。 \n\r\x1b\u202ea1.'.split(''), '👩', fence, 'Please ', '\n\n');
  fc.assert(
    fc.property(fc.string({unit, size: 'large'}), reply => {
      const summary = summarizeReply(reply);
      t.notRegex(summary, /[\p{Cc}\p{Cs}\p{Bidi_Control}]/u);
      t.is(summary === '', reply.trim() === '');
      t.true(summary.replaceAll(/\^.|<U\+\w+>/g, '.').length <= 301);
    }),
    {seed: 2, numRuns: 300},
  );
});
