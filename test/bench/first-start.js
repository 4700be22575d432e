// It reaches the package registry, so it runs only by name. AINB_TEST_NODE names the Node; by default it is this one.
import path from 'node:path';
import {allowNpm, forbidCompilers, makeOrigin} from '../support/checkout.js';
import {startDesk} from '../support/desk.js';
import {payload} from '../support/recordings.js';
import {untilCounts} from '../support/scenes.js';

async function sample(t) {
  const desk = await startDesk(t);
  const {origin} = await makeOrigin(desk);
  allowNpm(desk, {isCold: true});
  forbidCompilers(desk);
  desk.env.AINB_NODE = process.env.AINB_TEST_NODE ?? process.execPath;
  desk.folder('.codex');
  const tmux = await desk.startTmux({plugin: false});
  const startedAt = performance.now();
  const {code, stderr} = await desk.run(path.join(origin, 'bin/ainb'), ['setup'], {pane: '%0'});
  if (code !== 0) throw new Error(stderr);
  const event = JSON.stringify(payload('codex', 'Stop'));
  await desk.run(path.join(desk.ainbHome, 'hooks/notify.sh'), [event], {env: {AINB_AGENT: 'codex'}});
  await untilCounts(tmux, {unread: 1});
  const seconds = (performance.now() - startedAt) / 1000;
  const {stdout} = await desk.run('du', ['-sk', '--exclude=.git', origin]);
  return {seconds, megabytes: Number.parseInt(stdout, 10) / 1024};
}

export async function measure(t) {
  const samples = [];
  for (let round = 0; round < 5; round++) samples.push(await sample(t));
  return [
    {
      name: '`bin/ainb setup` in a fresh clone to a counted event',
      unit: 's',
      ours: samples.map(({seconds}) => seconds),
    },
    {name: 'The clone afterwards, without .git', unit: 'MB', ours: samples.map(({megabytes}) => megabytes)},
  ];
}
