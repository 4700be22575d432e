import test from 'ava';
import {advance, catchDeskAlerts, linkMachines, openAlerts} from '../support/in-process.js';

const settleMs = 1300;

const openDesk = (t, toml = '') => {
  const machine = openAlerts(t, `command = "true"\n${toml}`);
  const alerts = catchDeskAlerts();
  return {machine, ...machine, alerts, titles: () => alerts.map(({title}) => title)};
};

test.serial('an item alerts once it has been open for a moment, and not if it has closed by then', async t => {
  const {addAgent, alerts} = openDesk(t);
  const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
  shop.ask('npm publish');
  api.ask();
  await advance(settleMs - 100);
  t.deepEqual(alerts, []);
  api.prompt();
  await advance(5000);
  t.like(alerts, [{title: 'shop needs you (claude)', body: 'Allow Bash: npm publish', count: 1}, undefined]);
});

test.serial('an item that opens later has its own moment to settle', async t => {
  const {addAgent, titles} = openDesk(t);
  addAgent('shop').stop();
  await advance(1000);
  addAgent('api', {id: 'b2b2'}).stop();
  await advance(settleMs - 100);
  t.deepEqual(titles(), ['shop finished (claude)']);
  await advance(100);
  t.deepEqual(titles(), ['shop finished (claude)', 'api finished (claude)']);
});

test.serial('a session repeats an alert only after os_debounce_secs, but one of another kind goes at once', async t => {
  const {addAgent, alerts} = openDesk(t, '[notifyd]\nos_debounce_secs = 20');
  const shop = addAgent('shop');
  for (const endTurn of [() => shop.stop('One'), () => shop.stop('Two'), () => shop.ask('ls'), () => shop.stop('3')]) {
    shop.prompt();
    endTurn();
    await advance(7000);
  }
  t.deepEqual(
    alerts.map(({body}) => body),
    ['One', 'Allow Bash: ls', '3'],
  );
});

test.serial(
  'a muted session and a reopened item do not alert, and an item that is back from a snooze does',
  async t => {
    const {addAgent, mark, titles} = openDesk(t, '[notifyd]\nos_debounce_secs = 0');
    const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
    mark(api.key, 'mute');
    api.stop();
    shop.stop();
    await advance(2000);
    mark(shop.key, 'dismiss');
    mark(shop.key, 'unread');
    await advance(2000);
    t.deepEqual(titles(), ['shop finished (claude)']);
    mark(shop.key, 'snooze', Date.now() + 2000);
    await advance(2000);
    mark(shop.key, 'unread');
    await advance(2000);
    t.deepEqual(titles(), ['shop finished (claude)', 'shop finished (claude)']);
  },
);

test.serial('events from before the daemon started share one summary', async t => {
  const {addAgent, alerts} = openDesk(t);
  for (let at = 0; at < 7; at++) addAgent(`app${at}`, {id: `id0${at}`}).stop('Done', Date.now() - 5000);
  await advance(5000);
  const body = 'app0, app1, app2, app3, app4 and 2 more';
  t.deepEqual(alerts, [{kind: 'summary', title: '7 new items', body, count: 7, item: null}]);
});

test.serial('a turn that leaves new work in the background alerts a minute later', async t => {
  const {addAgent, titles} = openDesk(t);
  const shop = addAgent('shop');
  shop.prompt();
  shop.fire('Stop.background-monitor');
  await advance(59_000);
  t.deepEqual(titles(), []);
  await advance(1000);
  t.deepEqual(titles(), ['shop finished (claude)']);
});

test.serial("a host's flood ends in a summary, and holds up no local alert", async t => {
  const {machine, addAgent, titles} = openDesk(t);
  const host = openAlerts(t, '');
  linkMachines(machine, host);
  for (let at = 0; at < 9; at++) host.addAgent(`app${at}`, {id: `id0${at}`}).stop();
  await advance(settleMs);
  t.deepEqual(titles().slice(4), ['app4@box finished (claude)', '4 new items']);
  host.addAgent('late').stop();
  addAgent('shop').stop();
  await advance(9000);
  t.deepEqual(titles().slice(6), ['shop finished (claude)']);
  await advance(1000);
  t.deepEqual(titles().slice(7), ['late@box finished (claude)']);
});

test.serial('a pane that is watched on its host does not alert, and a silent host delays alerts by 1 s', async t => {
  const {machine, addAgent, titles} = openDesk(t);
  const host = openAlerts(t, '');
  linkMachines(machine, host);
  machine.isWatchedOnHost = async key => (key === 'silent-b2b2@box' ? new Promise(() => {}) : key.endsWith('@box'));
  host.addAgent('watched').stop();
  host.addAgent('silent', {id: 'b2b2'}).stop();
  addAgent('shop').stop();
  await advance(settleMs + 1000);
  t.deepEqual(titles(), ['shop finished (claude)', 'silent@box finished (claude)']);
});
