import test from 'ava';
import {runGit} from '../../dist/git/run.js';
import {startDesk} from '../support/desk.js';

test("a missing git is named, and a checkout's own program of that name does not stand in", async t => {
  const desk = await startDesk(t);
  desk.write('git', '#!/bin/sh\necho ran\n', {mode: 0o755});
  const [{PATH}, cwd] = [process.env, process.cwd()];
  process.chdir(desk.home);
  process.env.PATH = '.';
  const running = runGit(desk.home, ['status'], {env: {}});
  process.env.PATH = PATH;
  process.chdir(cwd);
  await t.throwsAsync(running, {message: /^git is not installed/});
});
