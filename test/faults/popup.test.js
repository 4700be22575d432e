import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {patient, size} from '../support/faults.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants, signal} from '../support/processes.js';
import {closeInbox, openInbox, startScene, untilSelected} from '../support/scenes.js';

const startWarm = async t => {
  const scene = await startScene(t);
  for (const project of ['api', 'web']) await (await scene.addAgent(project)).ask();
  const findWarm = () =>
    listDescendants(scene.desk.daemonPid()).find(({command}) => command.startsWith('ainb-inbox'))?.pid;
  const isCold = () => listDescendants(scene.tmux.pid).some(({command}) => command.includes('cold-popup.js'));
  return {...scene, warm: await until(findWarm), findWarm, isCold};
};

test('two clients have the warm inbox open at once, each with its own selection and size', async t => {
  const {tmux, screen, isCold} = await startWarm(t);
  const other = await tmux.attach({session: 'work'});
  await Promise.all([screen, other].map(each => openInbox(each, 'NEEDS YOU')));
  t.false(isCold());
  other.press('j');
  await untilSelected(other, 'web');
  await untilSelected(screen, 'api');
  other.resize(70, 20);
  await until(() =>
    other.lines().some(line => /^ *│ enter jump.*q quit +│$/.test(line.trimEnd()) && line.trimEnd().length <= 70),
  );
  await closeInbox(other);
  await closeInbox(screen);
});

for (const fault of ['SIGKILL', 'SIGSTOP']) {
  test(`after ${fault} of the warm process, events are stored and the open popup goes on by itself`, async t => {
    const {screen, warm, findWarm, isCold, addAgent} = await startWarm(t);
    await openInbox(screen, 'NEEDS YOU');
    signal(warm, fault);
    await (await addAgent('etl')).stop('Still stored');
    await screen.until('📥 3');
    await screen.until('Still stored', patient);
    t.true(isCold());
    await closeInbox(screen);
    await openInbox(screen, 'NEEDS YOU');
    t.not(await until(findWarm), warm);
  });
}

test('a popup opens with the warm process frozen, and closes with the daemon dead', async t => {
  const {desk, screen, warm} = await startWarm(t);
  signal(warm, 'SIGSTOP');
  await openInbox(screen, 'NEEDS YOU');
  signal(warm, 'SIGCONT');
  // A daemon that has died a moment ago too is not restarted, so it stays dead until the next popup.
  desk.write(path.join(desk.ainbHome, 'notify.last-crash'), '');
  signal(desk.daemonPid(), 'SIGKILL');
  await screen.until('Offline');
  await closeInbox(screen);
  t.regex(await openInbox(screen, 'NEEDS YOU'), /2 need you/);
});

const opens = size(60, 1000);

test(`${opens} opens, one of them cut off, leak no descriptor, pipe, process or memory`, async t => {
  const {desk, tmux, screen, warm, findWarm} = await startWarm(t);
  const pids = [warm, desk.daemonPid()];
  const held = () => [
    ...pids.map(pid => fs.readdirSync(`/proc/${pid}/fd`).length),
    fs.readdirSync(path.join(desk.ainbHome, 'replies')).length,
    listDescendants(tmux.pid).length,
  ];
  const megabytes = () =>
    pids.map(pid => Number(/RssAnon:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024);
  const open = async times => {
    const looks = [];
    for (let count = 0; count < times; count++) {
      await openInbox(screen, 'NEEDS YOU').then(() => closeInbox(screen, 'Escape'));
      looks.push(held());
    }
    return looks;
  };
  // A tmux query that is under way holds descriptors too, so the least of all the looks is what stays.
  const before = (await open(opens / 2)).reduce((least, look) => least.map((count, at) => Math.min(count, look[at])));
  const memoryBefore = megabytes();
  await open(opens / 2);
  await openInbox(screen, 'NEEDS YOU');
  await tmux.run('display-popup', '-C', '-c', screen.client);
  await eventually(t, () => held().map((count, at) => Math.max(0, count - before[at])), [0, 0, 0, 0]);
  t.is(findWarm(), warm);
  t.log(
    `private memory in MB, warm process and daemon: ${memoryBefore.map(Math.round)} then ${megabytes().map(Math.round)}`,
  );
  t.true(megabytes().every((now, index) => now < memoryBefore[index] + 20));
});
