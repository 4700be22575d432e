import test from 'ava';
import {withPlace} from '../../../dist/core/place.js';
import {withTurn} from '../../../dist/core/session.js';
import {findLastSuccessor, findQueueHeir} from '../../../dist/sessions/identity/successor.js';
import {newSession} from '../../support/replay.js';

const live = (sessionId, pids, agent = 'claude') =>
  withPlace(newSession({key: `${agent} ${sessionId}`, sessionId, agent}), {
    processes: pids.map(pid => ({pid, started: 'then'})),
  });
const ended = (session, successor, since = 1) => withTurn(session, {state: 'gone', successor, since});
const cleared = ended(live('old', [1]), 'next');

// Each case gives the sessions, then who gets the first one's mail, and who gets its queue.
for (const [title, sessions, mail, queue] of [
  ['the next session in its process gets both', [cleared, live('far', [2]), live('new', [1])], 'new', 'new'],
  ['an exit passes nothing on', [ended(live('old', [1]), null), live('new', [1])], 'old'],
  ['another agent in its process gets the mail, but no prompt', [cleared, live('new', [1], 'robo')], 'new'],
  ['a session that only may run in its process gets nothing', [cleared, live('new', [1, 2])], 'old'],
  [
    'with several candidate processes, a session in any of them gets nothing',
    [ended(live('old', [1, 2]), 'next'), live('first', [1]), live('second', [2])],
    'old',
  ],
  [
    'an id prefix leads only to the same agent',
    [ended(live('old', [1]), {idPrefix: 'ne'}), live('next', [2], 'robo'), live('new', [3])],
    'new',
    'new',
  ],
  [
    'both follow a successor that was replaced in turn',
    [ended(live('old', []), {idPrefix: 'mid'}), ended(live('mid', [2]), 'next', 2), live('new', [2])],
    'new',
    'new',
  ],
  ['two ended sessions of one process make no loop', [cleared, ended(live('mid', [1]), 'next', 2)], 'mid'],
]) {
  test(title, t => {
    const heirs = [findLastSuccessor, findQueueHeir].map(find => find(sessions[0], () => sessions));
    t.deepEqual(
      heirs.map(heir => heir?.identity.sessionId),
      [mail, queue],
    );
  });
}

test("a program's mailbox passes to the agent with its session id, and no prompt does", t => {
  const sessions = [live('one', [], 'script'), live('two', [2]), live('one', [1])];
  const heirs = [findLastSuccessor, findQueueHeir].map(find => find(sessions[0], () => sessions));
  t.deepEqual(heirs, [sessions[2], undefined]);
});
