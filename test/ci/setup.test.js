import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';

for (const installer of ['apt-get', 'brew']) {
  test(`npm test names the packages that it lacks before it calls ${installer}`, async t => {
    const desk = await startDesk(t, {tmuxPath: ''});
    for (const name of ['dirname', 'uname', 'env'])
      desk.link(name, (await desk.run('sh', ['-c', `command -v ${name}`])).stdout.trim());
    const program = (name, body) => desk.write(path.join(desk.bin, name), `#!/bin/sh\n${body}\n`, {mode: 0o755});
    program('id', 'echo 501');
    for (const name of [installer, 'sudo']) program(name, `echo "called ${name}"; exit 1`);
    const {stdout} = await desk.run('/bin/sh', [path.join(repo, 'test/setup.sh')], {env: {PATH: desk.bin}});
    t.regex(stdout, /^The tests need .*(sudo apt-get|Homebrew) will now install: tmux git .*\ncalled (sudo|brew)\n$/);
  });
}
