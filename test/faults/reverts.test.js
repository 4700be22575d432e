import fs from 'node:fs';
import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {noAutostart} from '../support/events.js';
import {mountSmallDisk, noRoom, size} from '../support/faults.js';
import {addTurnTaker, describeFiles, makeShop} from '../support/history.js';
import {startDaemonToKill} from '../support/killed-daemon.js';
import {numbered} from '../support/landing.js';
import {request} from '../support/socket.js';

/** It takes 8 pages of a disk. */
const large = word => `${word.padEnd(15)}\n`.repeat(2048);

/** A turn that overwrites uncommitted work, and a later edit of the user's. Either way, a large file must be written. */
const addTurn = async (t, desk, shop) => {
  const agent = await addTurnTaker(desk, shop);
  shop.write({'draft.md': 'mine\n', 'prices.txt': large('mine'), 'cart.js': numbered({20: 'later'})});
  const reverted = describeFiles(shop.top);
  shop.write({'cart.js': numbered()});
  await agent.turn('Tidy up', {
    'cart.js': numbered({3: 'agent'}),
    'draft.md': null,
    'new/file.js': 'new\n',
    'prices.txt': large('agent'),
  });
  shop.write({'cart.js': numbered({3: 'agent', 20: 'later'})});
  const changed = describeFiles(shop.top);
  const readFiles = () => describeFiles(shop.top);
  return {
    agent,
    reverted,
    changed,
    readFiles,
    /** Without a process for the command. */
    async revert(isUndo) {
      const order = {key: agent.key, isUndo, who: {}};
      const {digest} = await request(desk, 'plan-revert', order);
      await request(desk, 'revert', {...order, digest});
    },
    /** Each file is whole, in one version or the other. Returns whether there are some of each. */
    checkWhole() {
      const now = readFiles();
      const names = Object.keys({...reverted, ...changed});
      for (const name of names) t.true([reverted[name], changed[name]].includes(now[name]), name);
      return [reverted, changed].every(files => names.some(name => files[name] !== now[name]));
    },
  };
};

const listInside = folder => fs.readdirSync(folder).map(name => path.join(folder, name));

const ways = [
  ['a revert', false],
  ['the undoing of a revert', true],
];

for (const [way, isUndo] of ways)
  test(`a kill -9 of the daemon at any step of ${way} leaves whole files, and it can go on or go back`, async t => {
    const desk = await startDesk(t, {env: noAutostart});
    const {killAt} = await startDaemonToKill(desk);
    const shop = makeShop(desk);
    const {agent, reverted, changed, readFiles, revert, checkWhole} = await addTurn(t, desk, shop);
    const folders = [shop.top, ...size([], [path.join(desk.ainbHome, 'changes/history/reverts')])];
    let halfDone = 0;
    // One after the other, since a revert that goes on has no steps left in its journal.
    for (const folder of folders)
      for (let step = size(2, 1), isKilled = true; isKilled; step += size(2, 1)) {
        if (isUndo) await revert(false);
        let result;
        isKilled = await killAt(step, [folder], async () => {
          result = await desk.ainb('revert', agent.name, ...(isUndo ? ['--undo'] : []));
        });
        t.is(result.code, isKilled ? 1 : 0);
        if (isKilled) t.regex(result.stderr, /^ainb: The daemon closed the connection\.\nTry again/m);
        const isHalfDone = checkWhole();
        if (isHalfDone && ++halfDone % 2 === 1 && !isUndo) {
          await revert(false);
          t.deepEqual(readFiles(), reverted, `step ${step}`);
        }
        if (!isDeepStrictEqual(readFiles(), changed)) await revert(true);
        t.deepEqual(readFiles(), changed, `step ${step}`);
      }
    t.true(halfDone > 1);
  });

for (const [disk, folder] of [
  ["the checkout's disk", 'shop'],
  ['the state disk', '.agents-in-a-box'],
])
  test(`a revert or its undoing that runs out of room on ${disk} says so, and ends well once there is room`, async t => {
    const desk = await startDesk(t);
    const {fill, free} = mountSmallDisk(desk, desk.folder(folder));
    const shop = makeShop(desk);
    const {agent, reverted, changed, readFiles, revert, checkWhole} = await addTurn(t, desk, shop);
    for (let pages = 0, hasFailed = true; hasFailed; pages += size(20, 2)) {
      hasFailed = false;
      for (const [, isUndo] of ways) {
        fill(pages);
        const {code, stderr} = await desk.ainb('revert', agent.name, ...(isUndo ? ['--undo'] : []));
        free();
        if (pages === 0) t.is(code, 1);
        if (code !== 0) {
          hasFailed = true;
          t.regex(stderr, noRoom);
          checkWhole();
          await revert(isUndo);
        }
        t.deepEqual(readFiles(), isUndo ? changed : reverted, stderr);
      }
      t.true(pages < 200);
    }
    // A revert that could not keep its copies has left none.
    const [journals] = listInside(path.join(desk.ainbHome, 'changes/history/reverts'));
    for (const journal of listInside(journals)) t.true(fs.existsSync(path.join(journal, 'undone.json')), journal);
  });
