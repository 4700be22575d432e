import '../../support/scratch-home.js';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {Controls} from '../../../dist/control/controls.js';
import {withPlace} from '../../../dist/core/place.js';
import {withTurn} from '../../../dist/core/session.js';
import {plainRequest} from '../../../dist/core/signal.js';
import {Locator} from '../../../dist/sessions/observe/locator.js';
import {Tracker} from '../../../dist/sessions/observe/tracker.js';
import {SessionStore} from '../../../dist/sessions/record/session-store.js';
import {openTables} from '../../../dist/store/tables.js';
import {readProcess} from '../../../dist/system/processes.js';
import {Servers} from '../../../dist/tmux/servers.js';
import {TmuxSnapshot} from '../../../dist/tmux/snapshot.js';
import {startDesk} from '../../support/desk.js';
import {applySignals, newSession} from '../../support/replay.js';
import {repo} from '../../support/repo.js';

/** `pass` runs one pass. Its `meanwhile` runs after the evidence is read, and before it is applied. */
const track = (desk, drivers = new Map()) => {
  const tables = openTables(path.join(desk.home, 'notifications.db'));
  const sessionStore = new SessionStore(tables, () => {});
  const servers = new Servers(tables.values);
  const locator = new Locator(new TmuxSnapshot(servers, () => {}));
  const open = (meanwhile = () => {}) =>
    new Tracker({
      sessionStore,
      servers,
      drivers,
      locator,
      drain: async () => {
        await meanwhile();
        return true;
      },
      hidesDialog: () => false,
      afterPass: () => {},
      scriptedLifeMs: () => 0,
    });
  const pass = async meanwhile => {
    const tracker = open(meanwhile);
    await tracker.refresh(true);
    tracker.close();
  };
  return {sessionStore, servers, open, pass};
};

/** The state of a blocked session after a pass that sees it busy. */
const stateAfterPass = async (t, meanwhile) => {
  const driver = {observe: () => ({kind: 'seen-busy'}), canInterrupt: () => true, interrupt: () => true};
  const drivers = new Map([['claude', driver]]);
  const {sessionStore, pass} = track(await startDesk(t), drivers);
  const blocked = applySignals([{kind: 'wait', actor: '', call: '', request: plainRequest('permission', 'Allow?')}]);
  sessionStore.put(blocked);
  const controls = new Controls(sessionStore, null, drivers);
  await pass(() => meanwhile({interrupt: () => controls.interrupt(blocked.key, controls.abilities(blocked).turnId)}));
  return sessionStore.session(blocked.key).turn.state;
};

test.serial('what was seen of an agent before an interrupt does not put it back to work', async t => {
  t.is(await stateAfterPass(t, () => {}), 'working');
  t.is(await stateAfterPass(t, ({interrupt}) => interrupt()), 'idle');
});

test.serial('a session is checked on its own only if its driver allows that, and its agent still runs', async t => {
  const {pid, started} = readProcess(process.pid);
  const seen = [];
  const driver = {observesAlone: true, observe: ({key}) => void seen.push(key)};
  const {sessionStore, open} = track(await startDesk(t), new Map([['claude', driver]]));
  const put = (key, process) => sessionStore.put({...withPlace(newSession(), {processes: [process]}), key});
  for (const key of ['one', 'other']) put(key, {pid, started});
  const tracker = open();
  t.teardown(() => tracker.close());
  const check = async () => {
    await tracker.refresh(false);
    seen.length = 0;
    await tracker.refreshSome(['one']);
    return seen.splice(0);
  };
  t.deepEqual(await check(), ['one']);
  driver.observesAlone = false;
  t.deepEqual(await check(), ['one', 'other']);
  driver.observesAlone = true;
  put('one', {pid: 2 ** 22, started});
  await tracker.refreshSome(['one']);
  t.deepEqual([seen, sessionStore.session('one').turn.state], [['other'], 'gone']);
});

test.serial("a dialog still counts when the agent's first hook comes in the middle of a pass", async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  const trust = path.join(repo, 'test/recordings/qwen/screens/trust.txt');
  const program = desk.write('qwen-code/cli.js', 'console.log(process.env.SCREEN); process.stdin.resume();');
  const pane = await tmux.newPane({
    command: [process.execPath, program],
    env: {SCREEN: fs.readFileSync(trust, 'utf8')},
  });
  await tmux.untilPane(pane, 'Do you trust');
  const {sessionStore, servers, pass} = track(desk);
  servers.add(tmux.socket);
  const listBlocked = () => sessionStore.entries().filter(({turn}) => turn.state === 'blocked');
  const blockedKinds = () => listBlocked().map(({identity}) => identity.kind);
  await pass();
  t.deepEqual(blockedKinds(), ['placeholder']);

  const {processes} = listBlocked()[0].place;
  const hooked = withTurn(withPlace(newSession({agent: 'qwen'}), {processes}), {since: Date.now()});
  await pass(() => sessionStore.put(hooked));
  t.deepEqual(blockedKinds(), ['placeholder']);
  await pass();
  t.deepEqual(blockedKinds(), ['hooked']);
});
