import test from 'ava';
import fc from 'fast-check';
import {applyMark, openItem} from '../../../dist/core/items.js';
import {withPlace} from '../../../dist/core/place.js';
import {reduce} from '../../../dist/core/reducer.js';
import {allResults} from '../../../dist/core/results.js';
import {withIdentity} from '../../../dist/core/session.js';
import {turnEnd} from '../../../dist/core/signal.js';
import {expiryOf, mergeRuns} from '../../../dist/sessions/identity/scripted.js';
import {newSession} from '../../support/replay.js';

const run = (number, pane, hasFailed = false, isScripted = true) => {
  const session = withPlace(
    {...newSession(), key: `run${number}`},
    {reportedPane: {socket: '/s', serverPid: 1, id: pane}},
  );
  const signal = hasFailed ? {kind: 'fail', summary: 'Broke.'} : turnEnd('Done.');
  return reduce(withIdentity(session, {isScripted}), signal, {id: `e${number}`, at: number});
};

test('each pane has one item, which holds every result, and is a failure if any run failed', t => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('%1', '%2'), fc.boolean()), {maxLength: 10}), runs => {
      const sessions = new Map();
      for (const [number, [pane, hasFailed]] of runs.entries()) {
        const ended = run(number, pane, hasFailed);
        for (const each of [ended, ...mergeRuns(ended, [...sessions.values()])]) sessions.set(each.key, each);
      }
      for (const pane of new Set(runs.map(([id]) => id))) {
        const own = runs.filter(([id]) => id === pane);
        const open = [...sessions.values()].filter(each => openItem(each) && each.place.reportedPane.id === pane);
        t.deepEqual(
          open.map(each => [each.item.kind, allResults(each).length]),
          [[own.some(([, hasFailed]) => hasFailed) ? 'failed' : 'done', own.length]],
        );
      }
    }),
    {seed: 11, numRuns: 200},
  );
});

test("neither a person's session nor an item that the user has kept is replaced, or expires", t => {
  const kept = [run(1, '%1', false, false), applyMark(run(2, '%1'), 'unread', null)];
  t.deepEqual(mergeRuns(run(3, '%1'), kept), []);
  t.deepEqual(
    [...kept, run(3, '%1')].map(each => expiryOf(each, 100)),
    [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY, 103],
  );
  t.is(expiryOf(run(3, '%1'), 0), Number.POSITIVE_INFINITY);
});
