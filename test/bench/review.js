import fs from 'node:fs';
import {makeRepository} from '../support/git.js';
import {payload} from '../support/recordings.js';
import {openInbox, startScene, untilSelected} from '../support/scenes.js';
import {interleave, nodeStart, timeToScreen} from './tools.js';

export const filesOf = word =>
  Object.fromEntries(
    Array.from({length: 50}, (_, file) => [
      `src/file${file}.ts`,
      Array.from({length: 100}, (_, line) => `export const value${line} = '${word} ${file} ${line}';\n`).join(''),
    ]),
  );

/** Turns of a prompt, a tool call with 20 KB of output, and a reply in markdown. */
const writeTranscript = (file, bytes) => {
  const entry = (type, content) => `${JSON.stringify({type, sessionId: 'api-id', message: {role: type, content}})}\n`;
  const reply = text => entry('assistant', [{type: 'text', text}]);
  const turn = [
    entry('user', 'Run the tests'),
    entry('assistant', [{type: 'tool_use', id: 'call', name: 'Bash', input: {command: 'npm test'}}]),
    entry('user', [{tool_use_id: 'call', type: 'tool_result', content: 'ok '.repeat(7000)}]),
    reply('## Tests\n\n- **All** pass\n- `npm test` took 3 s'),
  ].join('');
  fs.writeFileSync(
    file,
    reply('The first words') + turn.repeat(Math.ceil(bytes / turn.length)) + reply('The last words'),
  );
};

export async function measure(t) {
  const {desk, screen, addAgent} = await startScene(t);
  const checkout = makeRepository(desk, 'api', filesOf('old'));
  checkout.write(filesOf('new'));
  const transcript = desk.write('transcript.jsonl', '');
  writeTranscript(transcript, 200e6);
  await desk.hook(
    'claude',
    payload('claude', 'Stop', {session_id: 'api-id', cwd: checkout.top, transcript_path: transcript}),
  );
  const other = await addAgent('web');
  await other.prompt();
  await openInbox(screen, '50 files +5000 -5000');
  await untilSelected(screen, 'api/main');

  const leave = () => timeToScreen(screen, '[Agents]', () => screen.press('q'));
  const open = async (key, pattern) => {
    const took = await timeToScreen(screen, pattern, () => screen.press(key));
    await leave();
    return took;
  };
  const first = await interleave(
    20,
    {
      floor: () => nodeStart(desk),
      diff: () => open('D', 'src/file0.ts'),
      conversation: () => open('v', 'The last words'),
    },
    60,
  );

  // An open diff marks the reply read after a second, which would change the count during a sample.
  await desk.ainb('read', '--all');
  const timeBadge = async () => {
    const took = await timeToScreen(screen, '📥 1 ', () => void other.ask());
    await timeToScreen(screen, '📥 [I]', () => void other.prompt());
    return took;
  };
  const during = (key, measureIt) => async () => {
    await timeToScreen(screen, /\[(Uncommitted|Conversation)\]/, () => screen.press(key));
    // This search matches nothing, so it reads all of the transcript.
    if (key === 'v') await timeToScreen(screen, 'Searching', () => screen.press('/', '§', 'Enter'));
    const took = await measureIt();
    await timeToScreen(screen, key === 'v' ? 'The last words' : '[Agents]', () => screen.press('Escape'));
    if (key === 'v') await leave();
    return took;
  };
  const timeKey = async () => {
    const took = await timeToScreen(screen, /^.*│ \/§ *│/m, () => screen.press('/'));
    await timeToScreen(screen, 'esc back', () => screen.press('Enter'));
    return took;
  };
  const restingKey = async () => {
    const took = await timeToScreen(screen, /│ \/ *│/, () => screen.press('/'));
    await timeToScreen(screen, 'q quit', () => screen.press('Enter'));
    return took;
  };
  const busy = await interleave(
    20,
    {
      badge: timeBadge,
      diff: during('D', timeBadge),
      search: during('v', timeBadge),
      key: restingKey,
      searchKey: during('v', timeKey),
    },
    300,
  );
  return [
    {name: 'D to the first page of a 10,000-line diff', ours: first.diff, floor: first.floor},
    {name: 'v to the first page of a 200 MB transcript', ours: first.conversation, floor: first.floor},
    {name: 'Hook to badge while that diff is made', ours: busy.diff, floor: busy.badge},
    {name: 'Hook to badge while that transcript is searched', ours: busy.search, floor: busy.badge},
    {name: 'A key while it is searched', ours: busy.searchKey, floor: busy.key},
  ];
}
