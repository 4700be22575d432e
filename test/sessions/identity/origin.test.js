import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {findAgent} from '../../../dist/agents/index.js';
import {findCandidates} from '../../../dist/sessions/identity/origin.js';
import {repo, startDesk} from '../../support/desk.js';
import {noAutostart} from '../../support/events.js';
import {payload} from '../../support/recordings.js';
import {newSession} from '../../support/replay.js';

/** Spools a whole session of Gemini CLI while no daemon runs. Each hook's parent has exited by the time that one does. */
const spoolRun = async (desk, id, secondsToExit) => {
  const spool = desk.folder('.agents-in-a-box/spool');
  const startedAt = Date.now() / 1000 - 100 + fs.readdirSync(spool).length * 5;
  for (const [name, after] of [
    ['BeforeAgent', 0],
    ['AfterAgent', 1],
    ['SessionEnd', 1 + secondsToExit],
  ]) {
    const earlier = fs.readdirSync(spool);
    const input = JSON.stringify(payload('gemini', name, {session_id: id, cwd: desk.home}));
    await desk.run('sh', ['-c', 'AINB_AGENT=gemini "$0"; :', path.join(repo, 'hooks/notify.sh')], {input});
    const file = fs.readdirSync(spool).find(each => !earlier.includes(each));
    fs.utimesSync(path.join(spool, file), startedAt + after, startedAt + after);
  }
};

test("runs that ended while no daemon ran share one item, and a person's session keeps its own", async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await spoolRun(desk, 'person', 10);
  for (const id of ['first', 'second', 'third']) await spoolRun(desk, id, 0.1);
  t.deepEqual((await desk.json('list')).map(({session_id}) => session_id).sort(), ['person', 'third']);
});

test("a process with no readable folder may show a shared server's session, unless it has exited", t => {
  const agents = [spawnSync('true').pid, process.pid].map(pid => ({pid, agent: 'codex', cwd: null, args: []}));
  const candidates = findCandidates(newSession({agent: 'codex'}), findAgent('codex'), {agents, others: () => []});
  t.deepEqual(candidates, [agents[1]]);
});
