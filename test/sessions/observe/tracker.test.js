import path from 'node:path';
import test from 'ava';
import {Controls} from '../../../dist/control/controls.js';
import {plainRequest} from '../../../dist/core/signal.js';
import {Locator} from '../../../dist/sessions/observe/locator.js';
import {Tracker} from '../../../dist/sessions/observe/tracker.js';
import {SessionStore} from '../../../dist/sessions/record/session-store.js';
import {openTables} from '../../../dist/store/tables.js';
import {Servers} from '../../../dist/tmux/servers.js';
import {TmuxSnapshot} from '../../../dist/tmux/snapshot.js';
import {startDesk} from '../../support/desk.js';
import {applySignals} from '../../support/replay.js';

/** The state of a blocked session after a pass that sees it busy. `meanwhile` runs before the pass commits. */
const stateAfterPass = async (t, meanwhile) => {
  const tables = openTables(path.join((await startDesk(t)).home, 'notifications.db'));
  const sessionStore = new SessionStore(tables, () => {});
  const blocked = applySignals([{kind: 'wait', actor: '', call: '', request: plainRequest('permission', 'Allow?')}]);
  sessionStore.put(blocked);
  const driver = {observe: () => ({kind: 'seen-busy'}), canInterrupt: () => true, interrupt: () => true};
  const drivers = new Map([['claude', driver]]);
  const controls = new Controls(sessionStore, null, drivers);
  const servers = new Servers(tables.values);
  const locator = new Locator(new TmuxSnapshot(servers, () => {}));
  const tracker = new Tracker({
    sessionStore,
    servers,
    drivers,
    locator,
    drain: async () => {
      await meanwhile({interrupt: () => controls.interrupt(blocked.key, controls.abilities(blocked).turnId)});
      return true;
    },
    hidesDialog: () => false,
    afterPass: () => {},
    scriptedLifeMs: () => 0,
  });
  await tracker.refresh(false);
  tracker.close();
  return sessionStore.session(blocked.key).turn.state;
};

test('what was seen of an agent before an interrupt does not put it back to work', async t => {
  t.is(await stateAfterPass(t, () => {}), 'working');
  t.is(await stateAfterPass(t, ({interrupt}) => interrupt()), 'idle');
});
