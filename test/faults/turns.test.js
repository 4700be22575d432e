import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {noAutostart} from '../support/events.js';
import {mountSmallDisk, noRoom, size} from '../support/faults.js';
import {makeRepository, outline} from '../support/git.js';
import {addTurnTaker, describeFiles, describeGitFolder, makeShop, untilClockMoves} from '../support/history.js';
import {startDaemonToKill} from '../support/killed-daemon.js';
import {signal} from '../support/processes.js';

/** Turn N adds a file of its own, and rewrites a draft that is never committed. */
const workOf = number => ({[`file${number}`]: `${number}\n`, draft: `${number}\n`});
const diffOf = number => [`modified draft -${number - 1} +${number}`, `added file${number} +${number}`];

const readTurn = async (agent, turn) => {
  const diff = await agent.diff('turn', {turn});
  return diff.problem || outline(diff);
};

const startToKill = async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const {killAt} = await startDaemonToKill(desk);
  const shop = makeShop(desk);
  shop.write({draft: '0\n'});
  return {desk, killAt, shop, agent: await addTurnTaker(desk, shop)};
};

test("a kill -9 of the daemon at any step of a turn's snapshots loses no turn, and changes none", async t => {
  const {desk, killAt, shop, agent} = await startToKill(t);
  const gitFolder = describeGitFolder(shop);
  const folders = [path.join(desk.ainbHome, 'changes')];
  const killDuring = (step, fire) =>
    killAt(step, folders, () =>
      fire()
        .then(agent.settle)
        .catch(() => {}),
    );
  let number = 0;
  for (let isKilled = true; isKilled; ) {
    const step = ++number;
    await untilClockMoves(desk);
    const isStartKilled = await killDuring(step, () => agent.prompt(`Task ${number}`));
    await agent.settle();
    await untilClockMoves(desk);
    shop.write(workOf(number));
    await untilClockMoves(desk);
    isKilled = (await killDuring(step, agent.stop)) || isStartKilled;
    await agent.settle();
  }
  t.true(number > 4);
  const numbers = Array.from({length: number}, (_, index) => index + 1);
  t.deepEqual(
    (await agent.turns()).map(({prompt}) => prompt),
    numbers.map(each => `Task ${each}`),
  );
  for (const each of numbers) t.deepEqual(await readTurn(agent, each), diffOf(each));
  t.deepEqual(describeGitFolder(shop), gitFolder);
});

test('a turn that follows at once is not taken for the rest of the one whose end a killed daemon had not noted', async t => {
  const {desk, killAt, shop, agent} = await startToKill(t);
  await agent.begin('Task 1');
  shop.write(workOf(1));
  await untilClockMoves(desk);
  const daemon = desk.daemonPid();
  const isKilled = await killAt(1, [path.join(desk.ainbHome, 'changes')], async () => {
    signal(daemon, 'SIGSTOP');
    await agent.stop('Done 1');
    await agent.prompt('Task 2');
    await agent.prompt('And be quick');
    signal(daemon, 'SIGCONT');
    await agent.settle().catch(() => {});
  });
  t.true(isKilled);
  await agent.settle();
  await untilClockMoves(desk);
  shop.write(workOf(2));
  await agent.stop('Done 2');
  t.deepEqual(
    (await agent.turns()).map(({prompt, reply}) => `${prompt}: ${reply}`),
    ['Task 1: Done 1', 'Task 2: Done 2'],
  );
  t.deepEqual([await readTurn(agent, 1), await readTurn(agent, 2)], [diffOf(1), diffOf(2)]);
});

test('on a full disk a turn is right or says why not, earlier turns stay, and the next is whole', async t => {
  const desk = await startDesk(t);
  const {fill, free} = mountSmallDisk(desk, desk.folder('.agents-in-a-box/changes'));
  const shop = makeShop(desk);
  shop.write({draft: '0\n'});
  const agent = await addTurnTaker(desk, shop);
  const whole = new Map();
  let [number, spoiled] = [0, 0];
  const takeTurn = async (atStart, atEnd) => {
    const prompt = `Task ${++number}`;
    await untilClockMoves(desk);
    if (atStart !== null) fill(atStart);
    await agent.begin(prompt);
    if (atStart !== null) free();
    shop.write(workOf(number));
    const files = describeFiles(shop.top);
    if (atEnd !== null) fill(atEnd);
    await agent.stop();
    await agent.settle();
    if (atEnd !== null) free();
    t.deepEqual(describeFiles(shop.top), files);
    const turn = (await agent.turns()).find(each => each.prompt === prompt);
    t.truthy(turn, `${prompt}, with ${atStart} and ${atEnd} pages`);
    const shown = await readTurn(agent, turn.number);
    if (typeof shown !== 'string') return void whole.set(turn.number, diffOf(number));
    t.regex(shown, noRoom);
    t.not(atStart ?? atEnd, null);
    spoiled++;
  };
  for (let pages = 0; pages <= 12; pages += size(4, 1)) {
    await takeTurn(pages, null);
    await takeTurn(null, pages);
    await takeTurn(null, null);
  }
  t.true(spoiled > 0);
  for (const [turn, diff] of whole) t.deepEqual(await readTurn(agent, turn), diff);
});

const agentCount = size(20, 200);

test(`when ${agentCount} agents begin and end their turns at once, every snapshot is taken`, async t => {
  const desk = await startDesk(t);
  const agents = [];
  for (let index = 0; index < agentCount; index++) {
    const checkout = makeRepository(desk, `p${index}`, {draft: '0\n'});
    agents.push({checkout, ...(await addTurnTaker(desk, checkout, {id: `s${index}`}))});
  }
  for (const number of [1, 2]) {
    await untilClockMoves(desk);
    await Promise.all(agents.map(agent => agent.turn(`Task ${number}`, workOf(number))));
  }
  for (const agent of agents) t.deepEqual([await readTurn(agent, 1), await readTurn(agent, 2)], [diffOf(1), diffOf(2)]);
  t.deepEqual(fs.readdirSync(path.join(desk.ainbHome, 'changes/scratch')), []);
});
