import test from 'ava';
import fc from 'fast-check';
import {defaultKeys} from '../../../dist/config/inbox-keys.js';
import {bindings} from '../../../dist/inbox/model/keymap.js';
import {update} from '../../../dist/inbox/model/update.js';
import {Inbox, row} from '../../support/inbox.js';

const seed = Number(process.env.AINB_SEED ?? 26);
const flags = 'isConnected isRemote isLinked isOffline canAnswer canPrompt canInterrupt hasConversation'.split(' ');
const anyRow = fc
  .tuple(
    fc.constantFrom('blocked', 'failed', 'done', 'working', 'idle', 'gone'),
    fc.record(Object.fromEntries(flags.map(flag => [flag, fc.boolean()]))),
  )
  .map(([state, fields]) => row('api', state, fields));

test('an action that is unavailable does nothing but say why', t => {
  const refused = new Set();
  const property = fc.property(fc.array(anyRow, {maxLength: 1}), fc.nat(2), (rows, tabs) => {
    const inbox = new Inbox(rows).press(...Array(tabs).fill('TAB')).wait(60_000);
    const {state} = inbox.send({kind: 'tick'});
    for (const [action, {find}] of Object.entries(bindings)) {
      const reason = find?.(state);
      if (typeof reason !== 'string') continue;
      const [name] = defaultKeys[action];
      const done = update(state, {kind: 'key', name, isText: name.length === 1, followedBy: 'nothing', now: state.now});
      t.deepEqual(done, {state: {...state, notice: reason, strokes: done.state.strokes}, effects: []}, action);
      t.regex(reason, /\w.*\.$/);
      refused.add(action);
    }
  });
  fc.assert(property, {seed, numRuns: 60});
  t.deepEqual(
    [...refused].sort(),
    Object.keys(bindings)
      .filter(action => bindings[action].find)
      .sort(),
  );
});
