import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, writeSocket} from '../support/events.js';
import {makeRepository, startSessionIn} from '../support/git.js';
import {eventually, until} from '../support/poll.js';
import {request} from '../support/socket.js';

const git = execFileSync('sh', ['-c', 'command -v git'], {encoding: 'utf8'}).trim();
const counts = async desk => (await request(desk, 'rows')).map(({changes}) => changes);

test("a row counts its checkout's uncommitted work, whoever changes it", async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: 'a\nb\n'});
  shop.write({a: 'c\n', new: '1\n2\n3\n'});
  await startSessionIn(desk, shop.top);
  await eventually(t, () => counts(desk), [{files: 2, added: 4, removed: 2}]);
  shop.commit();
  await eventually(t, () => counts(desk), [{files: 0, added: 0, removed: 0}]);
  shop.write({'.git': null});
  t.deepEqual(await counts(desk), [null]);
});

test('200 sessions in ten checkouts are counted two checkouts at a time, and a git that hangs holds up nobody', async t => {
  const desk = await startDesk(t);
  const tops = Array.from({length: 10}, (_, index) => makeRepository(desk, `shop${index}`).top);
  for (const top of tops) desk.write(path.join(top, 'new'), 'new\n');
  const [log, hold] = [desk.write('log', ''), desk.write('hold', '')];
  const script = `#!/bin/sh\necho "$3" >>'${log}'\nwhile [ -e '${hold}' ]; do sleep 0.05; done\nexec '${git}' "$@"\n`;
  desk.write(path.join(desk.bin, 'git'), script, {mode: 0o755});
  const reached = () => new Set(fs.readFileSync(log, 'utf8').split('\n').filter(Boolean)).size;
  await desk.ainb('daemon', 'start');
  const sessions = Array.from({length: 200}, (_, index) => envelope({session_id: `s${index}`, cwd: tops[index % 10]}));
  await writeSocket(desk, asLines(...sessions));
  t.deepEqual([await request(desk, 'count'), reached()], [200, 0]);

  t.deepEqual(await counts(desk), Array(200).fill(null));
  await until(() => reached() >= 2);
  await counts(desk);
  // Two more may be surveyed for their branches.
  t.true(reached() <= 4);
  fs.rmSync(hold);
  await eventually(t, () => counts(desk), Array(200).fill({files: 1, added: 1, removed: 0}));
});
