// .ci/run names Node 24, and npm 12 beside it. Otherwise the other Node is a copy of this one, with this npm.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {allowNpm, forbidCompilers, lendSqlite, makeOrigin} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {doMainJob, install} from '../support/package.js';

const findOtherNode = desk => {
  const node = process.env.AINB_TEST_NODE ?? path.join(desk.folder('other'), 'node');
  if (!fs.existsSync(node)) fs.copyFileSync(process.execPath, node);
  return node;
};

/** Only a Node without Node-API 10 may need a compiler, and gets the result of this checkout's one compile. */
const lendIfNeeded = async (desk, node, root) => {
  if (Number((await desk.run(node, ['-p', 'process.versions.napi'])).stdout) < 10) lendSqlite(root);
};

const daemonNode = desk => fs.readlinkSync(`/proc/${desk.daemonPid()}/exe`);

test.serial('a fresh clone does the main job with no compiler, and takes under 20 MB', async t => {
  const desk = await startDesk(t);
  const {origin} = await makeOrigin(desk);
  allowNpm(desk);
  forbidCompilers(desk);
  desk.env.AINB_NODE = findOtherNode(desk);
  await lendIfNeeded(desk, desk.env.AINB_NODE, origin);
  await doMainJob(t, desk, path.join(origin, 'bin/ainb'));
  t.is(daemonNode(desk), fs.realpathSync(desk.env.AINB_NODE));
  t.true(Number.parseInt((await desk.run('du', ['-sm', '--exclude=.git', origin])).stdout, 10) < 20);
});

test.serial('the database outlives a move to another Node and back, and a Node that is replaced in place', async t => {
  const {desk, ainb} = await install(t, 'tarball', true);
  forbidCompilers(desk);
  const [link, other] = [path.join(desk.bin, 'linked-node'), findOtherNode(desk)];
  const moves = [[process.execPath], [other], [process.execPath], [link, process.execPath], [link, other]];
  for (const [index, [node, target]] of moves.entries()) {
    if (target) await desk.run('ln', ['-sf', target, link]);
    t.like(await desk.run(ainb, ['notify', `note ${index}`], {env: {AINB_NODE: node}}), {code: 0});
    t.is((await desk.run(ainb, ['count'], {env: {AINB_NODE: node}})).stdout, `${index + 1}\n`);
    if (!target || process.env.AINB_TEST_NODE) t.is(daemonNode(desk), fs.realpathSync(target ?? node));
  }
  t.deepEqual(desk.sql('PRAGMA integrity_check'), [{integrity_check: 'ok'}]);
});

test.serial("the manual's command installs from a git URL", async t => {
  const desk = await startDesk(t);
  const {origin} = await makeOrigin(desk);
  allowNpm(desk);
  const [node, npm] = [findOtherNode(desk), process.env.AINB_TEST_NPM ?? 'npm'];
  desk.env.PATH = `${path.dirname(node)}:${desk.env.PATH}`;
  const [, flags] = /`npm install (.*?) github:\S+`/.exec(fs.readFileSync(path.join(repo, 'docs/install.md'), 'utf8'));
  const prefix = desk.folder('prefix');
  const {code, stderr} = await desk.run(npm, [
    'install',
    '--prefix',
    prefix,
    ...flags.split(' '),
    `git+file://${origin}`,
  ]);
  t.is(code, 0, stderr);
  await lendIfNeeded(desk, node, path.join(prefix, 'lib/node_modules/ainb-tmux'));
  await doMainJob(t, desk, path.join(prefix, 'bin/ainb'));
});
