import test from 'ava';
import fc from 'fast-check';
import {summarizeReply} from '../../dist/basics/reply-summary.js';

const opening = "Perfect! I've completed the migration.";
const fence = '```';

test('a closing question or request is the summary', t => {
  const closings = [
    ["I can't continue without it."],
    [
      'The key is missing. Please add it to `.env`. I can’t go on without it.',
      'Please add it to .env. I can’t go on without it.',
    ],
    ['**Should I push this?** 🙂', 'Should I push this?'],
    ['Keep the old table? It takes 2 GB.'],
    ['Let me know which one you prefer.'],
    ['Shall I commit it, or is there anything else?'],
    ['Shall I deploy?\n\nLet me know if you need anything else!', 'Shall I deploy?'],
    ['Which one do you want?\n\n1. **Redis**\n2. SQLite', 'Which one do you want? Redis / SQLite'],
    ['Which one?\n- Redis\n- SQLite\n\nI would take SQLite.', 'Which one? Redis / SQLite'],
    ['Two questions:\n- Which port?\n- Which host?', 'Which port? Which host?'],
    [`Please run this:\n\n${fence}sh\nnpm login\n${fence}`, 'Please run this: npm login'],
    ['Should I push?\n\nI have not touched the docs.', 'Should I push?'],
    ['Is that right?\n\nSources:\n- [a](http://a.test)', 'Is that right?'],
    ['Should I push?\n\nCI is green.\n\n## References\n1. RFC 9110', 'Should I push?'],
    [`Please run:\n${fence}\nnpm login\n${fence}\nIt takes a minute.`, 'Please run: npm login'],
    ['References: shall I update them?'],
    ['Reply with A or B.'],
    ['Say "go" and I will deploy.'],
    ['Run `gh auth login`, then tell me to continue.', 'Run gh auth login, then tell me to continue.'],
    ['The deploy needs your approval.'],
    ['**Blocked:** the API key is missing.', 'Blocked: the API key is missing.'],
    ['Want me to deploy it? (y/n)'],
    ['完成了。要部署吗？', '要部署吗？'],
    ['どちらを使いますか。'],
    ['هل أتابع؟'],
    ['Να συνεχίσω;'],
    ['Ya está. ¿Lo publico?', '¿Lo publico?'],
    ['Bitte gib mir den Schlüssel.'],
  ];
  for (const [closing, summary = closing] of closings) t.is(summarizeReply(`${opening}\n\n${closing}`), summary);
  t.is(summarizeReply(`${opening}\r\n${'More text.\r\n\r\n'.repeat(9000)}Go on?\r\n`), 'Go on?');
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
