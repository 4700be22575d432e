import path from 'node:path';
import test from 'ava';
import {LinkTransport} from '../../../dist/relay/link/transport.js';
import {check, fromHost} from '../../../dist/relay/link/wire.js';
import {SessionSharer} from '../../../dist/relay/session-sharer.js';
import {SessionStore} from '../../../dist/sessions/record/session-store.js';
import {openTables} from '../../../dist/store/tables.js';
import {startDesk} from '../../support/desk.js';
import {rowUpdate} from '../../support/ssh.js';

test("one row's odd details cost a link no other row", t => {
  const row = (name, details) => rowUpdate({name}, details).changed[0];
  const {facts} = row('plain').details;
  const sent = new SessionSharer('link', 60_000).next([
    row('early', {background: [{id: 'a', kind: 'schedule', description: '', nextAt: -1, isNew: false}]}),
    row('late', {facts: {...facts, limit: {percent: 5, resetsAt: 1e20}}}),
    row('broken', {activity: {text: '', since: -1}}),
  ]);
  const {changed} = check(fromHost, JSON.parse(JSON.stringify(sent)));
  t.deepEqual(
    changed.map(({name}) => name),
    ['early', 'late'],
  );
});

test('looking at the rows does not cut short the rest after a refused login', async t => {
  const tables = openTables(path.join((await startDesk(t)).home, 'notifications.db'));
  const links = new LinkTransport(new SessionStore(tables, () => {}), {onRowsChange: () => {}});
  t.teardown(() => links.close());
  const command = ['sh', '-c', 'echo "Permission denied (publickey)." >&2; exit 255'];
  links.configure({devbox: {ssh: '', command, connect: [], forward: []}});
  const host = links.hosts.get('devbox');
  const {attempt} = host;
  await attempt;
  const later = performance.now() + 4 * 60_000;
  performance.now = () => later;
  await links.look().finally(() => delete performance.now);
  t.is(host.failure.kind, 'login');
  t.is(host.attempt, attempt);
});
