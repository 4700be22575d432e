// 20 agents in worktrees of one repository of 20,000 files, beside a desk whose 20 agents are in no repository.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {wrapGit} from '../support/git.js';
import {numbered, startShopScene} from '../support/landing.js';
import {until} from '../support/poll.js';
import {closeInbox, openInbox, startScene} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {cpuMs, interleave, timeToScreen} from './tools.js';

const agentCount = 20;
const quietMs = 60_000;

const timeFirstFrame = async screen => {
  const took = await timeToScreen(screen, /│> ✓/, () => screen.prefix('I'));
  await closeInbox(screen, 'Escape');
  return took;
};

const startLargeShop = async t => {
  const scene = await startShopScene(t, {cols: 160, rows: 60});
  const {desk, shop} = scene;
  wrapGit(desk, `echo "$*" >>${desk.home}/git.log; exec "$git" "$@"`);
  shop.git('config', 'gc.auto', '0');
  shop.commit(
    Object.fromEntries(Array.from({length: 20_000}, (_, file) => [`src/${file % 400}/file${file}.js`, `${file}\n`])),
  );
  const agents = [];
  for (let index = 0; index < agentCount; index++) {
    const agent = await scene.addAgent(`task${index}`);
    agent.commit({[`src/${index}/file${index}.js`]: 'changed\n'});
    // Every pair has a file in common, and so must really be merged.
    agent.write({'shared.js': numbered(), [`new${index}.js`]: 'new\n'});
    agents.push(agent);
  }
  shop.commit({'README.md': 'The base has moved.\n'});
  return {...scene, agents};
};

export async function measure(t) {
  const {desk, screen, agents} = await startLargeShop(t);
  const plain = await startScene(t, {cols: 160, rows: 60});
  for (let index = 0; index < agentCount; index++) await (await plain.addAgent(`project${index}`)).stop();
  const gitRuns = () => fs.readFileSync(path.join(desk.home, 'git.log'), 'utf8').split('\n');
  const untilQuiet = () =>
    until(async () => {
      const before = gitRuns().length;
      await delay(2000);
      return gitRuns().length === before;
    });

  await desk.ainb('daemon', 'stop');
  await desk.ainb('daemon', 'start');
  const startedAt = performance.now();
  await until(async () => (await request(desk, 'rows')).every(({landing}) => landing.collisions), {timeout: 120_000});
  const coldMs = performance.now() - startedAt;
  await untilQuiet();
  const frames = await interleave(
    60,
    {large: () => timeFirstFrame(screen), plain: () => timeFirstFrame(plain.screen)},
    200,
  );

  const watchQuiet = async () => {
    const [runs, cpu] = [gitRuns().length, cpuMs(desk.daemonPid())];
    await delay(quietMs);
    const latest = gitRuns().slice(runs - 1, -1);
    const ofLanding = latest.filter(line => /merge-(tree|base)|rev-list|write-tree|diff-tree/.test(line));
    return {all: latest.length, ofLanding: ofLanding.length, share: ((cpuMs(desk.daemonPid()) - cpu) / quietMs) * 100};
  };
  await untilQuiet();
  const closed = await watchQuiet();
  await openInbox(screen, 'shop/task0');
  await delay(5000);
  const open = await watchQuiet();

  const endTurn = async (agent, text, pattern) => {
    await agent.prompt();
    agent.write({'shared.js': numbered(text && {3: text})});
    return timeToScreen(screen, pattern, () => void agent.stop());
  };
  const collisions = [];
  for (const agent of agents.slice(0, 10)) {
    collisions.push(await endTurn(agent, 'mine', 'collides'));
    await endTurn(agent, '', /^(?![\s\S]*collides)/);
  }
  return [
    {name: 'prefix+I to the first frame, over that with no repository', ours: frames.large, floor: frames.plain},
    {name: "A turn's end to `collides` on its row", ours: collisions},
    {name: 'A new daemon to knowing all 190 pairs', ours: [coldMs]},
    {name: 'A quiet minute, inbox closed: runs of git', ours: [closed.all], unit: 'runs'},
    {name: "The same: the daemon's CPU", ours: [closed.share], unit: '%'},
    {name: 'A quiet minute, inbox open: runs of git that compare or merge', ours: [open.ofLanding], unit: 'runs'},
    {name: 'The same: runs of git that count uncommitted files', ours: [open.all - open.ofLanding], unit: 'runs'},
  ];
}
