import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {askFor, asLines, envelope, scriptAgent, writeSocket} from '../support/events.js';
import {succeed} from '../support/lifecycle.js';
import {checksOf, configure, press, startWithPhone} from '../support/ntfy.js';
import {until} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {request} from '../support/relay.js';
import {linkHost, untilMachine} from '../support/ssh.js';
import {killDaemon} from '../support/steering.js';

const bodies = ntfy => ntfy.messages().map(({message}) => message);

/** The daemon stops, and its link stays open and silent, as on a laptop whose lid is shut. */
const whileAsleep = async (desk, work) => {
  const pid = desk.daemonPid();
  signal(pid, 'SIGSTOP');
  await work().finally(() => signal(pid, 'SIGCONT'));
};

const untilDeskAlert = (desk, text) => {
  const file = path.join(desk.home, 'alerts');
  return until(() => fs.existsSync(file) && fs.readFileSync(file, 'utf8').includes(text));
};
/** Types for that long, which is past the time at which an alert would be due with nobody there. */
const workFor = (screen, ms) => {
  const endsAt = Date.now() + ms;
  return until(() => {
    screen.press(' ');
    return Date.now() > endsAt;
  });
};
const atDesk = "ntfy_answers = true\ncommand = 'cat >>~/alerts'";

test('after a press the next request comes at once, also after a restart, until the user is back at tmux', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const tmux = await desk.startTmux();
  const first = askFor(desk, 'make one');
  const alert = await ntfy.untilMessage(/make one$/);
  configure(desk, ntfy, {afterSecs: 300, more: atDesk});
  await checksOf(desk);
  await press(alert, 'Allow');
  t.is(await first, 'allow');
  await ntfy.untilMessage(/^Allowed/);
  await killDaemon(desk);
  await succeed(desk, 'daemon', 'start');
  const second = askFor(desk, 'make two');
  await press(await ntfy.untilMessage(/make two$/), 'Deny');
  t.is(await second, 'deny');
  const deniedAt = Date.now();
  await scriptAgent(desk).stop('I left it.');
  await ntfy.untilMessage(/I left it/);

  const screen = await tmux.attach();
  await until(async () => {
    screen.press(' ');
    return Number(await tmux.run('list-clients', '-F', '#{client_activity}')) * 1000 > deniedAt;
  });
  void askFor(desk, 'make three').catch(() => {});
  // Two alerts at the desk, one after the other, take longer than the phone's would.
  for (const id of ['aaaa', 'bbbb']) {
    await scriptAgent(desk, {id}).stop(`Turn ${id}`);
    await untilDeskAlert(desk, `Turn ${id}`);
  }
  t.is(bodies(ntfy).at(-1), 'I left it.');
});

test('a flood is a few alerts and a summary, and a press brings the buttons of a request that was only listed', async t => {
  const {ntfy, desk} = await startWithPhone(t, {afterSecs: 300, more: atDesk});
  const decisions = [];
  for (let index = 0; index < 12; index++) {
    decisions.push(askFor(desk, `make ${index}.`, `ask${index}`).catch(() => {}));
    await until(async () => (await request(desk, 'rows')).filter(({canAnswer}) => canAnswer).length > index);
  }
  await untilDeskAlert(desk, 'make 11.');
  const end = index => envelope({session_id: `end${index}`, project: `p${index}`, ts: Date.now() - 60_000});
  await writeSocket(desk, asLines(...Array.from({length: 108}, (_, index) => end(index))));
  await until(async () => (await request(desk, 'count')) === 120);
  configure(desk, ntfy);
  const summary = await ntfy.untilMessage(/and 102 more$/);
  t.is(summary.title, '110 new items, 2 waiting for you');
  t.is(ntfy.messages().length, 11);
  // The server passes an alert on before it tells the sender so.
  await until(
    () => JSON.parse(desk.sql("SELECT value FROM ainb_values WHERE name = 'escalated'")[0].value).length === 120,
  );
  const listed = /make \d+\./.exec(summary.message)[0];
  await press(ntfy.messages()[0], 'Deny');
  await press(await ntfy.untilMessage(new RegExp(`^Allow Bash: ${listed}$`)), 'Allow');
  t.is(await decisions[Number.parseInt(listed.slice(5), 10)], 'allow');
});

test('with ntfy on both, each item alerts once, and its buttons work while the laptop sleeps', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const far = await startDesk(t);
  configure(far, ntfy);
  const {network} = await linkHost(desk, far);
  const first = askFor(far, 'make one');
  const alert = await ntfy.untilMessage(/make one$/);
  await until(() => far.sql("SELECT 1 FROM ainb_values WHERE name = 'escalated' AND value != '[]'").length === 1);
  t.is(desk.sql("SELECT value FROM ainb_values WHERE name = 'escalated'").length, 1);
  await whileAsleep(desk, async () => {
    await scriptAgent(far, {id: 'beef', project: 'api'}).stop('While it slept.');
    t.is((await ntfy.untilMessage(/slept/)).title, 'api@devbox finished (claude)');
    await press(alert, 'Allow');
    t.is(await first, 'allow');
    await ntfy.untilMessage(/^Allowed/);
  });

  // The laptop hears of this one, but the link drops before its alert is due.
  await scriptAgent(far, {id: 'cafe'}).stop('As the link dropped.');
  await until(async () => (await request(desk, 'count')) === 2, {isEager: true});
  network.isDown = true;
  network.cut();
  await ntfy.untilMessage(/dropped/);
  network.isDown = false;
  await succeed(desk, 'machine', 'list');
  await untilMachine(desk, 'online');
  await scriptAgent(far, {id: 'f00d'}).stop('Awake again.');
  await ntfy.untilMessage(/Awake/);
  t.deepEqual(bodies(ntfy), [
    'Allow Bash: make one',
    'While it slept.',
    'Allowed Bash: make one',
    'As the link dropped.',
    'Awake again.',
  ]);
});

test("with ntfy on the laptop only, a host alerts with the hosts' token, and never has the user's", async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const far = await startDesk(t);
  await linkHost(desk, far);
  t.regex((await checksOf(desk))['alerts: ntfy from devbox'].fix, /Set ntfy_host_token/);
  const hostToken = await ntfy.addHostsUser();
  configure(desk, ntfy, {more: `ntfy_answers = true\nntfy_host_token = "${hostToken}"`});
  t.regex(await succeed(desk, 'alerts', 'test'), /^ok {4}alerts: ntfy from devbox: sent$/m);
  await until(() => ntfy.messages().some(({title}) => title === 'A test of ainb on devbox'));

  await succeed(desk, 'daemon', 'stop');
  await killDaemon(far);
  await succeed(far, 'daemon', 'start');
  const decision = askFor(far, 'make');
  await press(await ntfy.untilMessage(/make$/), 'Allow');
  t.is(await decision, 'allow');
  const stored = () => JSON.stringify(far.sql('SELECT value FROM ainb_values'));
  t.deepEqual([stored().includes(hostToken), stored().includes(ntfy.token)], [true, false]);
  await succeed(desk, 'machine', 'list');
  await succeed(desk, 'machine', 'remove', 'devbox');
  await until(() => !stored().includes(hostToken));
});

test('with a topic that needs no token, a host alerts by itself, without text', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''}, {isOpen: true});
  const far = await startDesk(t);
  await linkHost(desk, far);
  t.like((await checksOf(desk))['alerts: ntfy from devbox'], {status: 'ok'});
  await killDaemon(desk);
  await scriptAgent(far).stop('hunter2');
  t.like(await ntfy.untilMessage(/./), {title: 'shop@devbox finished (claude)', message: 'The text is in your inbox.'});
});

test('with ntfy on the host only, it is silent while the user works on the laptop', async t => {
  const [{ntfy, desk: far}, desk] = [await startWithPhone(t, {afterSecs: 6}), await startDesk(t)];
  const screen = await (await desk.startTmux()).attach();
  await linkHost(desk, far);
  await scriptAgent(far).stop('Done.');
  await workFor(screen, 11_000);
  t.deepEqual(bodies(ntfy), []);
  await ntfy.untilMessage(/Done/);
});

test("the laptop is silent while the user works in the host's own tmux", async t => {
  const [{ntfy, desk}, far] = [await startWithPhone(t, {afterSecs: 6}), await startDesk(t)];
  const screen = await (await far.startTmux()).attach();
  await linkHost(desk, far);
  await scriptAgent(far).stop('Done.');
  await workFor(screen, 9000);
  t.deepEqual(bodies(ntfy), []);
  await ntfy.untilMessage(/Done/);
});

test('a request alerts once although a newer one hides it for a while, and a muted item when it is unmuted', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: atDesk});
  const first = askFor(desk, 'make one');
  const one = await ntfy.untilMessage(/make one$/);
  const second = askFor(desk, 'make two');
  await press(await ntfy.untilMessage(/make two$/), 'Allow');
  t.is(await second, 'allow');
  await ntfy.untilMessage(/^Allowed/);
  await scriptAgent(desk, {id: 'beef'}).stop('Later.');
  await ntfy.untilMessage(/Later/);
  t.deepEqual(bodies(ntfy), ['Allow Bash: make one', 'Allow Bash: make two', 'Allowed Bash: make two', 'Later.']);
  await press(one, 'Deny');
  t.is(await first, 'deny');

  await request(desk, 'mark', {mark: 'mute', ids: ['shop-7f2a']});
  await scriptAgent(desk).stop('Muted.');
  await scriptAgent(desk, {id: 'cafe'}).stop('Last.');
  await ntfy.untilMessage(/Last/);
  t.false(bodies(ntfy).includes('Muted.'));
  await request(desk, 'mark', {mark: 'unmute', ids: ['shop-7f2a']});
  await ntfy.untilMessage(/Muted/);
});
