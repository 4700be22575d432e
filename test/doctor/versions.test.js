import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {agents} from '../../dist/agents/index.js';
import {startDesk} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {repo} from '../support/repo.js';

test("each agent's tested version is the one that the tests pin, and that the manual gives", t => {
  const read = file => fs.readFileSync(path.join(repo, file), 'utf8');
  const pinned = ['.', 'node-24'].flatMap(folder =>
    Object.entries(JSON.parse(read(`test/agent-clis/${folder}/package.json`)).dependencies),
  );
  const versions = agents.map(({testedVersion}) => testedVersion);
  t.deepEqual(
    versions,
    agents.map(({id}) => pinned.find(([name]) => new RegExp(`(^|/)${id}(-|$)`).test(name))[1]),
  );
  t.deepEqual(/^\| Version tested .*/m.exec(read('docs/agents.md'))[0].match(/[\d.]+/g), versions);
});

test('doctor warns of a version that is newer or not recognised, and of no other', async t => {
  const desk = await startDesk(t);
  const outputs = {claude: '2.1.1000 (Claude Code)', codex: 'codex-cli 0.99.0', gemini: 'a nightly build'};
  for (const [name, output] of Object.entries(outputs))
    desk.write(path.join(desk.bin, name), `#!/bin/sh\necho '${output}'\n`, {mode: 0o755});
  desk.folder('.copilot');
  const checks = await runDoctor(t, desk, {});
  t.regex(checks['claude: version'], /^warn: 2\.1\.1000 is newer than [\d.]+, the one tested$/);
  t.regex(checks['codex: version'], /^ok: 0\.99\.0; /);
  t.regex(checks['gemini: version'], /^warn: not recognised/);
  t.is(checks['copilot: version'], undefined);
});
