import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {formatSpoolFile} from '../../dist/protocol/spool-file.js';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart, rowCount, writeSocket} from '../support/events.js';
import {until} from '../support/poll.js';
import {closeInbox, openInbox, untilPublished} from '../support/scenes.js';
import {timeToRow} from './hooks.js';
import {timePopup} from './keys.js';
import {inScope, interleave, memoryOf, sized, timeToScreen} from './tools.js';

/** A built checkout of another release, to compare with. */
const earlier = process.env.AINB_BENCH_EARLIER;

/** Spools 1 KB events, a tenth of them turn ends, and times the daemon's draining them while an inbox asks for rows. */
const drain = async (t, sessions, events, checkout = repo) => {
  const desk = await startDesk(t, {env: noAutostart});
  desk.write(path.join(desk.ainbHome, 'config.toml'), `[notifyd]\nmax_rows = ${events}\ntelemetry_megabytes = 0\n`);
  const spool = desk.folder('.agents-in-a-box/spool');
  for (let index = 0; index < events; index++) {
    const [session, turn] = [index % sessions, Math.floor(index / sessions)];
    const body = sized(turn % 10 === 9 ? 'Stop' : 'PostToolUse.Bash', 1024, {
      session_id: `s${session}`,
      cwd: `/src/project${session}x`,
    });
    fs.writeFileSync(path.join(spool, `${index}.0`), formatSpoolFile({agent: 'claude'}, Buffer.from(body)));
  }
  await desk.run('sync');
  await desk.run(path.join(checkout, 'bin/ainb'), ['daemon', 'start']);
  const start = performance.now();
  const waits = [];
  const drained = writeSocket(desk, '{"id":1,"request":"count"}').then(() => performance.now() - start);
  while (!(await Promise.race([drained, delay(50)]))) {
    const askedAt = performance.now();
    await writeSocket(desk, '{"id":1,"request":"subscribe"}');
    waits.push(performance.now() - askedAt);
  }
  await until(() => rowCount(desk) === events);
  return {desk, time: await drained, peak: memoryOf(desk.daemonPid()).peak, waits};
};

const samplersFor = async ({desk}) => {
  const tmux = await desk.startTmux();
  await untilPublished(tmux);
  const screen = await tmux.attach();
  const filter = async (view, text, outcome) => {
    await openInbox(screen, '│> ✓');
    screen.press(...view, '/');
    await screen.until(view.length > 0 ? /│> . \S+ +claude +reply[\s\S]*│ \/ / : '│ / ');
    const time = await timeToScreen(screen, outcome, () => screen.press(`\x1b[200~${text}\x1b[201~`));
    await closeInbox(screen, 'C-c');
    return time;
  };
  return {
    insert: () => timeToRow(desk, sized('PostToolUse.Bash', 1024, {session_id: 's1'}), {AINB_AGENT: 'claude'}),
    popup: () => timePopup(screen),
    filter: () => filter([], 'project17x', /│> ✓ project17x/),
    search: () => filter(['Tab', 'Tab'], 'nowhere', 'Nothing matches'),
  };
};

export async function measure(t) {
  const [runs, earlierTimes] = [[], []];
  for (let round = 0; round < 3; round++) {
    // Only the first round's daemons are used again.
    const run = (...size) => (round === 0 ? drain(t, ...size) : inScope(scope => drain(scope, ...size)));
    runs.push([await run(20, 10_000), await run(200, 100_000)]);
    if (earlier) earlierTimes.push((await inScope(scope => drain(scope, 200, 100_000, earlier))).time);
  }
  const [small, large] = [await samplersFor(runs[0][0]), await samplersFor(runs[0][1])];
  const compare = async (name, key, rounds, pause) => ({
    name: `${name}, 200 sessions and 100,000 rows`,
    ...(await interleave(rounds, {floor: small[key], ours: large[key]}, pause)),
  });
  const drains = field => ({floor: runs.map(([run]) => run[field]), ours: runs.map(([, run]) => run[field])});
  return [
    await compare('Insert', 'insert', 200, 5),
    await compare('Popup', 'popup', 100, 60),
    await compare('Filter', 'filter', 60, 60),
    await compare('History search with no match', 'search', 10, 60),
    {name: 'Draining 100,000 events', ...drains('time')},
    ...(earlier ? [{name: 'The same, over the earlier release', ours: drains('time').ours, floor: earlierTimes}] : []),
    {name: 'Peak memory while draining them', ...drains('peak'), unit: 'MB'},
    {name: "An inbox's wait for its rows meanwhile", ours: runs.flatMap(([, run]) => run.waits)},
  ];
}
