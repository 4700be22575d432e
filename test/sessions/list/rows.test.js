import test from 'ava';
import {withTurn} from '../../../dist/core/session.js';
import {isListed} from '../../../dist/sessions/list/rows.js';
import {newSession} from '../../support/replay.js';

test('a replaced session keeps its row only while no successor has taken its queued prompts', t => {
  const replaced = withTurn(newSession(), {state: 'gone', isReplaced: true, successor: 'next', since: 1});
  t.false(isListed(replaced, 2));
  t.true(isListed({...replaced, queued: [{id: 'a', text: 'Then add tests', queuedAt: 0, isHeld: true}]}, 2));
});
