import test from 'ava';
import {withPlace} from '../../../dist/core/place.js';
import {withTurn} from '../../../dist/core/session.js';
import {isListed} from '../../../dist/sessions/list/rows.js';
import {newSession} from '../../support/replay.js';

test('a replaced session keeps its row only for queued prompts that no successor can take', t => {
  const replaced = withTurn(newSession(), {state: 'gone', isReplaced: true, successor: 'next', since: 1});
  const isShown = (pids, queued) =>
    isListed({...withPlace(replaced, {processes: pids.map(pid => ({pid, started: 'then'}))}), queued}, 2);
  const queued = [{id: 'a', text: 'Then add tests', queuedAt: 0, isHeld: true}];
  t.deepEqual([isShown([1, 2], queued), isShown([1], queued), isShown([1, 2], [])], [true, false, false]);
});
