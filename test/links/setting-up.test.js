import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {succeed} from '../support/lifecycle.js';
import {readFiles} from '../support/release.js';
import {serveSsh} from '../support/ssh.js';

const startPair = async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  await serveSsh(near, far, 'devbox');
  return {near, far, setUp: () => near.ainb('machine', 'add', 'devbox', '--setup')};
};

/** As much of another release as the set-up looks at. Like any release, it exits 2 for a command that it does not know. */
const writeRelease = (desk, name, version) => {
  desk.write(`${name}/ainb.tmux`, '');
  desk.write(`${name}/package.json`, {version, license: 'MIT'});
  desk.write(`${name}/bin/ainb`, '#!/bin/sh\necho "There is no command $1." >&2; exit 2\n', {mode: 0o755});
  return path.join(desk.home, name);
};

test('a host keeps an older install of its own, wherever that is, and a later copy', async t => {
  const {far, setUp} = await startPair(t);
  const expectRefusal = async words => {
    const before = readFiles(far);
    const {code, stderr} = await setUp();
    t.is(code, 1);
    t.true(stderr.includes(words), stderr);
    t.deepEqual(readFiles(far), before);
  };
  const clone = writeRelease(far, 'my tools/ainb', '0.2.0');
  const launcher = `#!/bin/sh\nexec '${clone}/bin/ainb' "$@"\n`;
  const pointers = [
    () => far.write(path.join(far.ainbHome, 'bin/ainb'), launcher, {mode: 0o700}),
    () => far.write('.tmux.conf', `run-shell "'~/my tools/ainb/ainb.tmux'"\n`),
    () => far.link('ainb', `${clone}/bin/ainb`) ?? path.join(far.bin, 'ainb'),
  ];
  for (const point of pointers) {
    const pointer = point();
    await expectRefusal(`devbox has its own ainb 0.2.0 in ${clone}, which cannot link`);
    fs.rmSync(pointer);
  }
  const byTpm = writeRelease(far, '.tmux/plugins/ainb-tmux', '0.1.0');
  await expectRefusal(`devbox has its own ainb 0.1.0 in ${byTpm}`);
  fs.rmSync(byTpm, {recursive: true});
  const copy = writeRelease(far, '.agents-in-a-box/plugin', '10.0.0');
  await expectRefusal(`devbox has ainb 10.0.0 in ${copy}, which is later`);
});

test('an install of its own that can link is set up in place of a copy', async t => {
  const {near, far, setUp} = await startPair(t);
  far.write('.tmux.conf', `run-shell ${repo}/ainb.tmux\n`);
  far.folder('.claude');
  t.regex((await setUp()).stdout, /Nothing was copied.*devbox is linked/s);
  t.false(fs.existsSync(path.join(far.ainbHome, 'plugin')));
  t.deepEqual(JSON.parse(fs.readFileSync(path.join(far.ainbHome, 'install.json'))).agents, ['claude']);
  t.regex(await succeed(near, 'machine', 'list'), /online/);
});

test("the attributes that a Mac's tar finds on files do not reach the host's tar", async t => {
  const {near, far, setUp} = await startPair(t);
  far.write('.tmux.conf', `run-shell ${repo}/ainb.tmux\n`);
  // This is the tar of macOS, and it is given one more file, which has an attribute.
  const file = near.write('marked', '');
  await near.run('python3', ['-c', 'import os, sys; os.setxattr(sys.argv[1], "user.provenance", b"1")', file]);
  near.write(path.join(near.bin, 'tar'), `#!/bin/sh\nexec bsdtar "$@" -C '${near.home}' marked\n`, {mode: 0o755});
  const {code, stdout} = await setUp();
  t.is(code, 0);
  t.notRegex(stdout, /tar:/);
});
