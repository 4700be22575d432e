import test from 'ava';
import {retellConversation} from '../../dist/lifecycle/retell.js';
import {readPage} from '../../dist/reports/conversation.js';
import {startDesk} from '../support/desk.js';
import {claudeEntry, recordedTranscript, sessionWith} from '../support/transcripts.js';

const readPages = async (session, search = '') => {
  const pages = [await readPage(session, '', search, true)];
  while (pages[0].before !== null) pages.unshift(await readPage(session, pages[0].before, search, true));
  return pages;
};
const readCalls = async (session, search) =>
  (await readPages(session, search)).flatMap(({messages}) => messages).filter(({kind}) => kind === 'tool');
const endOf = ({failure, output}) => [failure, output];
const numbered = (count, make) => Array.from({length: count}, (_, index) => make(index));

const call = id => ({type: 'tool_use', id, name: 'Bash', input: {command: `run ${id}`}});
const calls = (...ids) => claudeEntry('assistant', ids.map(call));
const result = (id, content, isError = false) =>
  claudeEntry('user', [{tool_use_id: id, type: 'tool_result', content, is_error: isError}]);
const outputOf = async (t, content) =>
  (await readCalls(sessionWith(await startDesk(t), 'claude', [calls('a'), result('a', content)])))[0].output;

const recorded = {
  claude: {},
  // It does not say that reading a picture has failed, and it may swap a command's two streams.
  codex: {printed: 'oops\nred', isMissingMarked: false},
  gemini: {},
  opencode: {file: 'results.sql'},
  copilot: {},
  pi: {asks: false},
  qwen: {},
  kimi: {},
};

for (const [agent, how] of Object.entries(recorded)) {
  const {file = 'results.jsonl', printed = 'red\noops', isMissingMarked = true, asks = true} = how;
  test(`${agent}: a real transcript gives each call's failure and output`, async t => {
    const all = await readCalls(sessionWith(await startDesk(t), agent, recordedTranscript(agent, file)));
    const [bad, good, quiet, quietlyBad, read, missing, long, slow, ...denied] = all;
    t.deepEqual([bad, good, quiet, quietlyBad, slow].map(endOf), [
      ['exit 3', printed],
      [undefined, 'fine'],
      [undefined, undefined],
      ['exit 1', undefined],
      ['exit 4', 'early\nlate'],
    ]);
    // The file holds the words "Exit code 3".
    t.is(read.failure, undefined);
    t.is(missing.failure, isMissingMarked ? 'failed' : undefined);
    t.regex(missing.output, /not exist|not found|no such file/i);
    t.like(long, {text: 'Bash: sh long.sh', failure: 'exit 2'});
    t.deepEqual(
      denied.map(({text, failure}) => [text, failure]),
      asks ? [['Bash: touch denied', 'denied']] : [],
    );
    t.false(all.some(each => 'callId' in each));
  });
}

for (const agent of ['claude', 'opencode', 'pi', 'kimi'])
  test(`${agent}: a command that Esc stopped is cancelled`, async t => {
    const transcript = recordedTranscript(agent, agent === 'opencode' ? 'cancelled.sql' : 'cancelled.jsonl');
    const [stopped] = await readCalls(sessionWith(await startDesk(t), agent, transcript));
    t.like(stopped, {text: 'Bash: sh hang.sh', failure: 'cancelled'});
  });

test('gemini: a status that a command prints is its output, and an entry too large to read keeps its result', async t => {
  const desk = await startDesk(t);
  const entries = (said, resultDisplay) => {
    const toolCall = {id: 'a', name: 'run_shell_command', args: {command: 'run'}};
    const response = {output: `Output: ${said}\nProcess Group PGID: 7`};
    const parts = [{functionResponse: {id: 'a', name: toolCall.name, response}}];
    const reply = {id: 'r', type: 'gemini', content: '', toolCalls: [toolCall]};
    const ended = {...reply, toolCalls: [{...toolCall, result: parts, resultDisplay}]};
    return [reply, ended, {id: 'u', type: 'user', content: parts}];
  };
  const read = async (...given) => (await readCalls(sessionWith(desk, 'gemini', entries(...given)))).map(endOf);
  const printed = 'tried\nExit Code: 1';
  const screen = ['tried  ', 'Exit Code: 1  ', ' '].map(text => [{text}]);
  t.deepEqual(await read(printed, screen), [[undefined, printed]]);
  t.deepEqual(await read(`${printed}\nExit Code: 1`, screen), [['exit 1', printed]]);
  t.deepEqual(await read(printed, Array(100_000).fill([{text: 'tried'}])), [['exit 1', 'tried']]);
});

test('calls that ran side by side get their own results, wherever a page ends', async t => {
  const desk = await startDesk(t);
  const ids = numbered(120, index => `c${index}`);
  const results = ids.map((id, index) => result(id, `${index % 2 ? 'Exit code 2\n' : ''}of ${id}`, index % 2 === 1));
  const replies = numbered(60, index => claudeEntry('assistant', `n${index}`));
  const entries = [...ids.map(id => calls(id)), ...replies, ...results.reverse(), calls('open')];
  const session = sessionWith(desk, 'claude', entries);
  t.is((await readPages(session)).length, 4);
  t.deepEqual((await readCalls(session)).map(endOf), [
    ...ids.map((id, index) => [index % 2 ? 'exit 2' : undefined, `of ${id}`]),
    [undefined, undefined],
  ]);
});

test('an id that is used again belongs to the nearest call, and results with no call keep `before` short', async t => {
  const desk = await startDesk(t);
  const replies = numbered(60, index => claudeEntry('assistant', `n${index}`));
  const strays = numbered(3000, index => result(`stray${index}`, 'x'));
  const again = [calls('a'), calls('a'), result('a', 'one', true), calls('a'), ...replies, result('a', 'two')];
  const session = sessionWith(desk, 'claude', [...again, ...strays]);
  t.deepEqual((await readCalls(session)).map(endOf), [
    [undefined, undefined],
    ['failed', 'one'],
    [undefined, 'two'],
  ]);
  t.true((await readPages(session)).every(({before}) => (before ?? '').length < 8192));
});

test('an output loses its terminal codes, and a long one its middle', async t => {
  const coloured = '\x1b[38:5:1mred\x1b[0m\r\n10%\r\x1b[K100%\n\x1b]8;;http://a\x07link\x1b]8;;\x1b\\\x1b(B\n';
  t.is(await outputOf(t, coloured), 'red\n100%\nlink');
  t.is(await outputOf(t, [{type: 'text', text: 'see'}, {type: 'image'}]), 'see\n[image]');

  for (const whole of [numbered(9000, index => `line ${index}`).join('\n'), `a${'😀'.repeat(9000)}b`]) {
    const output = await outputOf(t, whole);
    const [, start, count, end] = /^(.+)\n\[([\d,]+) characters left out\]\n(.+)$/s.exec(output);
    t.true(output.length <= 8000 && output.length > 7500 && output.isWellFormed());
    t.true(whole.startsWith(start) && whole.endsWith(end));
    t.is(start.length + Number(count.replace(',', '')) + end.length, whole.length);
  }
  t.regex(await outputOf(t, 'x'.repeat(1e6)), /^x{3950}\n\[The rest is left out\]$/);
});

test('a page stays small, however many calls one entry makes', async t => {
  const ids = numbered(900, index => `c${index}`);
  const rows = ids.map(id => {
    const state = {status: 'completed', input: {command: id}, output: '\x01'.repeat(8000), metadata: {exit: 1}};
    return `INSERT INTO part VALUES ('${id}', 'm', 0, '${JSON.stringify({type: 'tool', tool: 'bash', state})}');`;
  });
  const sql = `CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, time_created, data);
    BEGIN; INSERT INTO message VALUES ('m', 'ses_a', 0, '{"role":"assistant"}'); ${rows.join('')} COMMIT;`;
  const page = await readPage(sessionWith(await startDesk(t), 'opencode', sql), '', '', true);
  t.is(page.messages.filter(({failure}) => failure === 'exit 1').length, 900);
  t.true(Buffer.byteLength(JSON.stringify(page)) < 16 * 1024 * 1024);
});

test('outputs are neither searched nor retold', async t => {
  const entries = [claudeEntry('user', 'go'), calls('a'), result('a', 'Exit code 1\nneedle', true)];
  const session = sessionWith(await startDesk(t), 'claude', entries);
  t.deepEqual(await readCalls(session, 'needle'), []);
  t.deepEqual((await readCalls(session, 'run a')).map(endOf), [['exit 1', 'needle']]);
  const retold = retellConversation((await readPages(session))[0].messages, '', false);
  t.regex(retold, /run a/);
  t.notRegex(retold, /needle/);
});
