import test from 'ava';
import {createDrivers} from '../../../dist/agents/index.js';
import {withPlace} from '../../../dist/core/place.js';
import {reduce} from '../../../dist/core/reducer.js';
import {withIdentity} from '../../../dist/core/session.js';
import {startDesk} from '../../support/desk.js';
import {newSession} from '../../support/replay.js';

/** A session whose program has reported its end, and still runs. `look` is a pass, long after any rewind was due. */
const leave = async (t, {isShared = false, isResumed = false} = {}) => {
  const desk = await startDesk(t);
  const now = Date.now() + 10_000;
  const today = new Date(now).toLocaleDateString('sv').replaceAll('-', '/');
  const writeRollout = name => desk.write(`.codex/sessions/${today}/rollout-${name}.jsonl`, '');
  const logged = withIdentity(newSession({agent: 'codex'}), {transcript: writeRollout('1-s')});
  const session = withPlace(logged, {isShared, processes: [{pid: process.pid, started: ''}]});
  const driver = createDrivers({schedule: () => {}}).get('codex');
  t.deepEqual(driver.attribute(session, {kind: 'end', isReplaced: false}), {kind: 'telemetry'});
  return {session, writeRollout, look: current => driver.observe(current, {now, isResumed: () => isResumed})};
};

test('a rewind is reported until the session has its new file, since a pass may drop what it has found', async t => {
  const {session, writeRollout, look} = await leave(t);
  const rewind = {kind: 'seen-transcript', transcript: writeRollout('2-s_next')};
  t.deepEqual([await look(session), await look(session)], [rewind, rewind]);
  const rewound = reduce(session, rewind, {id: '', at: 0});
  t.deepEqual([await look(rewound), await look(rewound)], [null, null]);
});

test('an end that no rewind follows is reported again too', async t => {
  const {session, look} = await leave(t);
  const end = {kind: 'end', isReplaced: false};
  t.deepEqual([await look(session), await look(session)], [end, end]);
});

test('the end that the shared daemon reports as a program resumes the thread does not count', async t => {
  const lookOnce = async options => {
    const {session, look} = await leave(t, options);
    return (await look(session))?.kind;
  };
  t.is(await lookOnce({isShared: true, isResumed: true}), undefined);
  t.is(await lookOnce({isShared: true}), 'end');
  t.is(await lookOnce({isResumed: true}), 'end');
});
