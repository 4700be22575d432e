import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import {withIdentity, withTurn} from '../../dist/core/session.js';
import {hasConversation, readPage} from '../../dist/reports/conversation.js';
import {readSaidBefore} from '../../dist/reports/said-before.js';
import {startDesk} from '../support/desk.js';
import {asLines} from '../support/events.js';
import {newSession} from '../support/replay.js';
import {claudeEntry, recordedTranscript, sessionWith} from '../support/transcripts.js';

const readPages = async (session, search = '') => {
  const pages = [await readPage(session, '', search)];
  while (pages[0].before !== null) pages.unshift(await readPage(session, pages[0].before, search));
  return pages;
};
const messagesOf = pages => pages.flatMap(({messages}) => messages);
const linesOf = pages => messagesOf(pages).map(({kind, text, cause}) => `${kind}: ${text}${cause && ` (${cause})`}`);
const numbered = (count, make) => Array.from({length: count}, (_, index) => make(index));

const recorded = {
  claude: {prompt: 'task1', after: ['prompt: ! echo hi', 'reply: Mock reply.', 'prompt: /compact']},
  codex: {prompt: 'task2', write: 'Edit'},
  gemini: {prompt: 'task3'},
  copilot: {prompt: 'task4'},
  opencode: {prompt: 'task5'},
};

for (const [agent, {prompt, write = 'Write', after = []}] of Object.entries(recorded)) {
  test(`${agent}: a real transcript gives what was said, and nothing that was injected`, async t => {
    const pages = await readPages(sessionWith(await startDesk(t), agent));
    t.deepEqual(linesOf(pages), [
      'prompt: hello there',
      'reply: Mock reply.',
      `prompt: ${prompt}`,
      'reply: I will touch a file.',
      'tool: Bash: touch one',
      'reply: Now **writing**.',
      `tool: ${write}: a.txt`,
      'reply: All done é.',
      'prompt: last one',
      'reply: Mock reply.',
      ...after,
    ]);
    t.true(messagesOf(pages).every(({at}) => new Date(at).getUTCFullYear() === 2026));
  });

  test(`${agent}: another form gets a plain message`, async t => {
    const other = agent === 'opencode' ? 'CREATE TABLE talk (words TEXT)' : [{type: 'talk', words: 'hello'}];
    t.regex((await readPage(sessionWith(await startDesk(t), agent, other), '', '')).problem, /does not know/);
  });

  if (agent === 'opencode') continue;
  test(`${agent}: a field of any other type spoils no other entry`, async t => {
    const desk = await startDesk(t);
    const transcript = recordedTranscript(agent);
    const whole = linesOf(await readPages(sessionWith(desk, agent)));
    const entries = transcript
      .trim()
      .split('\n')
      .map(line => JSON.parse(line));
    const spoil = (value, [choice, ...path], other) => {
      const keys = typeof value === 'object' && value ? Object.keys(value) : [];
      if (choice === undefined || keys.length === 0) return other;
      const key = keys[choice % keys.length];
      return Object.assign(structuredClone(value), {[key]: spoil(value[key], path, other)});
    };
    const spoilt = fc.tuple(fc.constantFrom(...entries), fc.array(fc.nat(), {maxLength: 5}), fc.jsonValue());
    await fc.assert(
      fc.asyncProperty(fc.array(spoilt, {size: 'medium'}), async list => {
        const lines = asLines(...list.map(each => spoil(...each)));
        const pages = await readPages(sessionWith(desk, agent, lines + transcript));
        t.deepEqual(linesOf(pages).slice(-whole.length), whole);
        t.true(pages.every(({problem}) => problem === ''));
      }),
      {seed: 5, numRuns: 30},
    );
  });
}

test('claude: each prompt says what started it', async t => {
  const session = sessionWith(await startDesk(t), 'claude', recordedTranscript('claude', 'causes.jsonl'));
  t.deepEqual(
    linesOf(await readPages(session)).filter(line => /^prompt: (?!task|hello)/.test(line)),
    [
      `prompt: Background command "sleep 1" completed (exit code 0) (Started by a background task's report)`,
      'prompt: typed mid turn',
      'prompt: /greet Bob',
      'prompt: check the build (Started on a schedule)',
    ],
  );
});

const geminiCopies = index => {
  const reply = {id: `${index}`, type: 'gemini', content: `n${index}`};
  return [{...reply, content: 'early'}, {$set: {}}, {id: `i${index}`, type: 'info', content: ''}, reply];
};
// Several messages share each time.
const opencodeRows = index =>
  `INSERT INTO message VALUES ('m${1000 + index}', 'ses_a', ${Math.floor(index / 7)}, '{"role":"assistant"}');
   INSERT INTO part VALUES ('p', 'm${1000 + index}', 0, '{"type":"text","text":"n${index}"}');`;
const longTranscripts = {
  claude: numbered(120, index => claudeEntry('assistant', `n${index}`)),
  gemini: numbered(120, geminiCopies).flat(),
  opencode: `CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, time_created, data); BEGIN; ${numbered(120, opencodeRows).join('')} COMMIT;`,
};

for (const [agent, transcript] of Object.entries(longTranscripts)) {
  test(`${agent}: pages neither lose nor repeat a message, and a search ignores case`, async t => {
    const session = sessionWith(await startDesk(t), agent, transcript);
    const pages = await readPages(session);
    t.deepEqual(
      pages.map(({messages}) => messages.length),
      [20, 50, 50],
    );
    t.deepEqual(
      linesOf(pages),
      numbered(120, index => `reply: n${index}`),
    );
    t.deepEqual(linesOf(await readPages(session, 'N77')), ['reply: n77']);
    t.deepEqual(await readPages(session, 'n.'), [{messages: [], before: null, problem: ''}]);
  });
}

test('lines of many MB keep their messages, and a search goes on over several pages', async t => {
  const picture = {type: 'image', source: {data: 'A'.repeat(5e6)}};
  const write = {type: 'tool_use', name: 'Write', input: {content: 'say "hi"\n'.repeat(5e5), file_path: '/big.txt'}};
  const entries = asLines(
    claudeEntry('user', 'Ärger'),
    claudeEntry('user', [picture, {type: 'text', text: 'see this'}]),
    claudeEntry('user', [{tool_use_id: 'a', type: 'tool_result', content: 'x'.repeat(34e6)}]),
    claudeEntry('assistant', [write]),
  );
  const halfWritten = JSON.stringify(claudeEntry('assistant', 'y'.repeat(5e6))).slice(0, -9);
  const session = sessionWith(await startDesk(t), 'claude', entries + halfWritten);
  t.deepEqual(linesOf(await readPages(session)), [
    'prompt: Ärger',
    'prompt: [image]\nsee this',
    'tool: Write: /big.txt',
  ]);
  const pages = await readPages(session, 'äRG');
  t.deepEqual(linesOf(pages), ['prompt: Ärger']);
  t.like(pages.at(-1), {messages: {length: 0}, problem: ''});
});

test('a file that is empty, missing, a pipe or no text gets a plain message', async t => {
  const session = sessionWith(await startDesk(t), 'claude', '');
  const file = session.identity.transcript;
  const problem = async (of = session) => (await readPage(of, '', '')).problem;
  t.is(await problem(), 'Nothing has been said yet.');
  fs.writeFileSync(file, Buffer.alloc(100_000, '\n\0\xff', 'latin1'));
  t.regex(await problem(), /does not know/);
  fs.rmSync(file);
  t.regex(await problem(), /transcript\.jsonl is missing/);
  execFileSync('mkfifo', [file]);
  t.regex(await problem(), /not a regular file/);
  t.regex(await problem(newSession()), /has not said where/);
  t.deepEqual([session, newSession(), withIdentity(session, {agent: 'robo'})].map(hasConversation), [
    true,
    false,
    false,
  ]);
});

test('the last words before a request are those of this turn, and not those of a subagent', async t => {
  const desk = await startDesk(t);
  const call = claudeEntry('assistant', [{type: 'tool_use', name: 'Bash', input: {command: 'ls'}}]);
  const [prompt, reply] = [claudeEntry('user', 'go'), claudeEntry('assistant', 'Looking.')];
  const saidBefore = (entries, waits = [{actor: '', kind: 'permission', since: 0}]) =>
    readSaidBefore(withTurn(sessionWith(desk, 'claude', entries), {waits}));
  t.is(await saidBefore([prompt, reply, ...numbered(70, () => call)]), 'Looking.');
  t.is(await saidBefore([prompt, reply, prompt, call]), '');
  t.is(await saidBefore([prompt, reply, call], [{actor: 'a1', kind: 'permission', since: 0}]), '');
  t.is(await saidBefore([prompt, reply], []), '');
});

/** Each turn is [its name, the name of the turn that it follows]. */
const branched = turns =>
  turns.flatMap(([name, parent]) => [
    {...claudeEntry('user', `ask ${name}`), uuid: `ask ${name}`, parentUuid: parent === null ? null : `end ${parent}`},
    {...claudeEntry('assistant', `reply ${name}`), uuid: `reply ${name}`, parentUuid: `ask ${name}`},
    {type: 'system', sessionId: 's', uuid: `end ${name}`, parentUuid: `reply ${name}`},
  ]);

test('however a conversation was rewound, its pages hold exactly the turns that lead to the last', async t => {
  const desk = await startDesk(t);
  const stepsBack = fc.array(fc.oneof({arbitrary: fc.constant(0), weight: 12}, {arbitrary: fc.nat(4), weight: 1}), {
    minLength: 1,
    maxLength: 90,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(stepsBack, async steps => {
      const kept = [];
      const turns = steps.map((back, name) => {
        kept.length = Math.max(0, kept.length - back);
        const parent = kept.at(-1) ?? null;
        kept.push(name);
        return [name, parent];
      });
      const lines = linesOf(await readPages(sessionWith(desk, 'claude', branched(turns))));
      t.deepEqual(
        lines,
        kept.flatMap(name => [`prompt: ask ${name}`, `reply: reply ${name}`]),
      );
    }),
    {seed: 7, numRuns: 20},
  );
});

test('a prompt whose parent is not in the log hides nothing', async t => {
  const session = sessionWith(
    await startDesk(t),
    'claude',
    branched([
      ['a', null],
      ['b', 'missing'],
    ]),
  );
  t.is(messagesOf(await readPages(session)).length, 4);
});
