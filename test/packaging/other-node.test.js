import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {doMainJob, install} from '../support/package.js';

// .ci/run names Node 24, for which SQLite must be rebuilt. Otherwise it is a copy of this Node.
test('the package goes on working after a change of Node', async t => {
  const {desk, ainb} = await install(t, 'tarball', true);
  await desk.run(ainb, ['--version']);
  const node = process.env.AINB_TEST_NODE ?? path.join(desk.folder('other'), 'node');
  if (!fs.existsSync(node)) fs.copyFileSync(process.execPath, node);
  // With no optimising, SQLite compiles in a fraction of the time.
  Object.assign(desk.env, {
    AINB_NODE: node,
    npm_config_nodedir: path.dirname(path.dirname(node)),
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
  });
  await doMainJob(t, desk, ainb);
  t.is(fs.readlinkSync(`/proc/${desk.daemonPid()}/exe`), fs.realpathSync(node));
});
