// The state folder that release 0.1 left, and what its own commands printed for it. test/recordings/README.md has how.
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {payload} from '../support/recordings.js';
import {likeRecorded, restoreState} from '../support/released-state.js';

const restore = async t => {
  const desk = await startDesk(t);
  const state = restoreState(desk, '0.1');
  for (const [name, text] of Object.entries(state.files)) desk.write(path.join(desk.ainbHome, name), text);
  return {desk, ...state};
};

test('every row is kept, and each command prints the JSON that it printed then', async t => {
  const {desk, outputs} = await restore(t);
  t.deepEqual(desk.sql('PRAGMA user_version'), [{user_version: 2}]);
  const events = desk.sql('SELECT * FROM notifications ORDER BY id');
  for (const [command, then] of Object.entries(outputs))
    t.deepEqual(likeRecorded(await desk.json(...command.split(' ')), then), then, command);
  t.deepEqual(desk.sql('PRAGMA user_version'), [{user_version: 5}]);
  t.deepEqual(desk.sql('SELECT * FROM notifications ORDER BY id'), events);
});

test('its spool is read, and its waits, notes and mail can be dealt with', async t => {
  const {desk, spool} = await restore(t);
  for (const [name, text] of Object.entries(spool)) desk.write(path.join(desk.ainbHome, 'spool', name), text);
  const summaries = async () => (await desk.json('list')).map(({summary}) => summary).sort();
  const others = [
    'API Error: Request rejected (429) · mock failure',
    'Ended while no daemon ran',
    'Ended, then exited',
  ];
  t.deepEqual(
    await summaries(),
    [...others, 'Allow Bash: npm run migrate', 'Backup finished', 'Ship it?', 'Tests pass'].sort(),
  );

  const fields = {session_id: 'asks', cwd: desk.folder('asks'), tool_input: {command: 'npm run migrate'}};
  await desk.hook('claude', payload('claude', 'PostToolUse.Bash', fields));
  t.like(await desk.json('mail', 'read'), [{body: 'Ship it?'}]);
  t.like(await desk.json('mail', 'read', '--sid', 'works'), [{body: 'To the role'}, {body: 'To the room'}]);
  for (const {id, summary} of await desk.json('list'))
    if (['Backup finished', 'Tests pass'].includes(summary)) await desk.ainb('dismiss', id);
  t.deepEqual(await summaries(), others);
});
