// When an item escalates to the phone, and from which machine.
import test from 'ava';
import {advance, linkMachines, markDaemonStart, mockNtfy, ntfySettings, openAlerts} from '../../support/in-process.js';

const lending = `${ntfySettings}ntfy_host_token = "tk_host"\n`;

const openLinked = (t, laptopSettings, hostSettings = '') => {
  const [laptop, host] = [openAlerts(t, laptopSettings), openAlerts(t, hostSettings)];
  return {laptop, host, ...mockNtfy(), link: linkMachines(laptop, host)};
};

/** The host hears nothing more, and the laptop sees none of its rows. */
const fallAsleep = ({laptop, host, link}) => {
  link.isSilent = true;
  laptop.links.length = 0;
  host.visitors.clear();
  host.phone.noteLinks();
};

test.serial('an item goes to the phone once, when the user has been away for ntfy_after_secs', async t => {
  const {addAgent, pressKey} = openAlerts(t, ntfySettings);
  const {posts} = mockNtfy();
  addAgent('shop').stop('Tests pass');
  await advance(6000);
  pressKey();
  await advance(9900);
  t.deepEqual(posts, []);
  await advance(100);
  t.like(posts, [{title: 'shop finished (claude)', message: 'Tests pass', token: 'tk_mine'}]);
  addAgent('api', {id: 'b2b2'}).stop();
  await advance(60_000);
  t.like(posts.slice(1), [{title: 'api finished (claude)'}, undefined]);
});

test.serial('an item that is read or muted does not go, and one that is back from a snooze goes again', async t => {
  const {addAgent, mark} = openAlerts(t, ntfySettings);
  const {posts} = mockNtfy();
  const [read, muted, snoozed] = ['read', 'muted', 'snoozed'].map((name, at) => addAgent(name, {id: `id0${at}`}));
  for (const agent of [read, muted, snoozed]) agent.stop();
  mark(read.key, 'read');
  mark(muted.key, 'mute');
  await advance(10_000);
  mark(snoozed.key, 'snooze', Date.now() + 1000);
  await advance(1000);
  mark(snoozed.key, 'unread');
  await advance(1000);
  t.deepEqual(
    posts.map(({title}) => title),
    ['snoozed finished (claude)', 'snoozed finished (claude)'],
  );
});

/** A daemon starts while a request is due, and the request's agent has not reconnected yet. */
const restartWithRequest = async t => {
  const machine = openAlerts(t, `${ntfySettings}ntfy_answers = true`, {isStarted: false});
  const {posts} = mockNtfy();
  machine.addAgent('shop').ask();
  await advance(20_000);
  machine.canAnswer = false;
  markDaemonStart();
  machine.start();
  return {machine, posts};
};

test.serial('after a restart, a request waits for its agent to reconnect, and then has buttons', async t => {
  const {machine, posts} = await restartWithRequest(t);
  await advance(6900);
  t.deepEqual(posts, []);
  machine.canAnswer = true;
  await advance(100);
  t.like(posts, [{actions: [{label: 'Allow'}, {label: 'Deny'}]}]);
});

test.serial('a request whose agent never reconnects goes without buttons', async t => {
  const {posts} = await restartWithRequest(t);
  await advance(7000);
  t.like(posts, [{title: 'shop needs you (claude)', actions: undefined}]);
});

test.serial('after a failure nothing is tried for a minute, however many items open', async t => {
  const {addAgent} = openAlerts(t, ntfySettings);
  const {posts, refusals} = mockNtfy();
  refusals.push(500);
  addAgent('shop').stop();
  await advance(10_000);
  addAgent('api', {id: 'b2b2'}).stop();
  await advance(59_900);
  t.deepEqual(posts, []);
  await advance(100);
  t.is(posts.length, 2);
});

test.serial("a host's item alerts once, from the laptop while that is awake", async t => {
  const {host, posts} = openLinked(t, lending);
  host.addAgent('shop').stop();
  await advance(60_000);
  t.like(posts, [{title: 'shop@box finished (claude)', token: 'tk_mine'}, undefined]);
});

test.serial('while the laptop sleeps, the host alerts with the token that it was lent', async t => {
  const linked = openLinked(t, lending);
  fallAsleep(linked);
  linked.host.addAgent('shop').stop('Tests pass');
  await advance(10_000);
  t.like(linked.posts, [{title: 'shop@box finished (claude)', message: 'Tests pass', token: 'tk_host'}]);
});

test.serial('a host with ntfy_text = "never" sends no text, whatever the lent settings say', async t => {
  const linked = openLinked(t, lending, 'ntfy_text = "never"');
  fallAsleep(linked);
  linked.host.addAgent('shop').stop('Tests pass');
  await advance(10_000);
  t.like(linked.posts, [{message: 'The text is in your inbox.', token: 'tk_host'}]);
});

test.serial("a laptop with no ntfy leaves a host's item to the host, and tells it that the user is there", async t => {
  const {laptop, host, posts} = openLinked(t, '', ntfySettings.replace('tk_mine', 'tk_own'));
  host.addAgent('shop').stop();
  await advance(8000);
  laptop.pressKey();
  await advance(13_900);
  t.deepEqual(posts, []);
  await advance(60_000);
  t.like(posts, [{token: 'tk_own'}, undefined]);
});

test.serial('a host with ntfy of its own waits for as long as its visitor would', async t => {
  const {host, posts} = openLinked(t, ntfySettings.replace('= 10', '= 30'), ntfySettings.replace('tk_mine', 'tk_own'));
  host.addAgent('shop').stop();
  await advance(29_900);
  t.deepEqual(posts, []);
  await advance(60_000);
  t.like(posts, [{token: 'tk_mine'}, undefined]);
});

test.serial("a machine does not use a visitor's loan for the rows of its own hosts", async t => {
  const linked = openLinked(t, lending);
  fallAsleep(linked);
  const further = openAlerts(t, '');
  linkMachines(linked.host, further, 'further');
  further.addAgent('shop').stop();
  linked.host.addAgent('api').stop();
  await advance(60_000);
  t.like(linked.posts, [{title: 'api@box finished (claude)'}, undefined]);
});

test.serial('a link that has gone silent delays a local alert by 1.5 s at most', async t => {
  const {laptop, host, link, posts} = openLinked(t, lending);
  host.addAgent('api').stop();
  laptop.addAgent('shop').stop();
  link.isSilent = true;
  await advance(11_500);
  t.like(posts, [{title: 'shop finished (claude)', token: 'tk_mine'}, undefined]);
  await advance(2500);
  t.like(posts.slice(1), [{title: 'api@box finished (claude)', token: 'tk_host'}]);
});

test.serial('a test alert counts as sent for each machine whose post the server took, and for no other', async t => {
  const {laptop, refusals} = openLinked(t, lending);
  const sentBy = async isTest =>
    (await laptop.phone.checks.everywhere(isTest)).flatMap(({isSent, name}) => (isSent ? name : []));
  t.deepEqual(await sentBy(false), []);
  t.deepEqual(await sentBy(true), ['alerts: ntfy', 'alerts: ntfy from box']);
  refusals.push(500);
  t.deepEqual(await sentBy(true), ['alerts: ntfy from box']);
});
