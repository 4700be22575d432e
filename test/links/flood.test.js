import test from 'ava';
import {logging, startWithAlerts} from '../support/alerts.js';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, scriptAgent, writeSocket} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {request} from '../support/relay.js';
import {linkHost} from '../support/ssh.js';

test("a host's 120 items, one after the other, are a few alerts and summaries, and hold up no local alert", async t => {
  const [{desk, logged}, far] = [await startWithAlerts(t, logging), await startDesk(t)];
  await linkHost(desk, far);
  const startedAt = Date.now();
  for (let index = 0; index < 120; index++) {
    await writeSocket(far, asLines(envelope({session_id: `s${index}`, project: `p${index}`})));
    await until(async () => (await request(desk, 'count')) > index, {isEager: true});
  }
  await scriptAgent(desk).stop('Here.');
  const told = () => logged().map(({kind, title}) => (kind === 'summary' ? Number.parseInt(title, 10) : 1));
  await eventually(t, () => told().reduce((sum, count) => sum + count, 0), 121);
  t.true(logged().some(({body}) => body === 'Here.'));
  t.true(logged().length <= 7 + (Date.now() - startedAt) / 10_000, JSON.stringify(told()));
  t.log(told().join(' '));
});
