// The 20 machines are 20 real daemons on this computer, each with its own home, and one redis-server on loopback.
// Each gets 50 working sessions through its socket. Hooks fire on two of them, and one of those has the client.
import {asLines, envelope, scriptAgent, writeSocket} from '../support/events.js';
import {until} from '../support/poll.js';
import {joinRelay, request, startMachine, startRedis} from '../support/relay.js';
import {startScene, untilCounts} from '../support/scenes.js';

const machines = 20;
const sessions = 50;
const samples = 30;
const defaults = {heartbeat_secs: undefined};

const addSessions = desk => {
  const prompts = Array.from({length: sessions}, (_, index) =>
    envelope({
      raw_event: 'UserPromptSubmit',
      session_id: `${index}-session`,
      payload: {prompt: 'Move the sessions to the new token table, and migrate staging'},
    }),
  );
  return writeSocket(desk, asLines(...prompts));
};

const whenBadgeShows = screen =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No badge:\n${screen.text()}`)), 20_000);
    const watcher = screen.onData(() => {
      if (!/📥 +1/.test(screen.statusLine())) return;
      resolve(performance.now());
      clearTimeout(timer);
      watcher.dispose();
    });
  });

export async function measure(t) {
  const redis = await startRedis(t);
  const {desk, tmux, screen} = await startScene(t);
  const desks = [await joinRelay(desk, redis, 'machine0', defaults)];
  while (desks.length < machines) desks.push(await startMachine(t, redis, `machine${desks.length}`, defaults));
  for (const each of desks) await addSessions(each);
  const working = machines * sessions;
  const untilAllAtRest = async () => {
    await untilCounts(tmux, {working});
    await screen.untilGone(/📥 +1/);
    for (const each of desks) await until(async () => (await request(each, 'status')).counts.working === working);
  };

  const sample = async source => {
    const agent = scriptAgent(source, {id: '0-session'});
    await untilAllAtRest();
    const shown = whenBadgeShows(screen);
    const startedAt = performance.now();
    await agent.ask();
    const elapsed = (await shown) - startedAt;
    await agent.prompt();
    return elapsed;
  };

  const ours = [];
  const floor = [];
  while (ours.length < samples) {
    ours.push(await sample(desks[1]));
    floor.push(await sample(desk));
  }
  return [{name: `Hook to another machine's badge, ${machines} machines of ${sessions} sessions`, ours, floor}];
}
