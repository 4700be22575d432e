import test from 'ava';
import {plainRequest} from '../../../dist/core/signal.js';
import {needsPass, PollSchedule} from '../../../dist/sessions/observe/poll-schedule.js';
import {applySignals} from '../../support/replay.js';

const prompt = {kind: 'prompt', text: 'go', byPerson: true};
const wait = {kind: 'wait', actor: '', call: '', request: plainRequest('permission', 'Allow?')};
const pane = {socket: '/s', serverPid: 1, id: '%1', tty: '/dev/pts/1'};

const nextPassInMs = (session, {driver = {}, hasHooks = true, hidesDialog = false, isSuspended = false} = {}) => {
  const tmux = {clients: [], runsOurHooks: () => hasHooks};
  const locator = {tmux, paneOf: () => pane, surePaneOf: () => pane, isSuspended: () => isSuspended};
  const drivers = new Map([['claude', driver]]);
  return new PollSchedule({locator, drivers, hidesDialog: () => hidesDialog}).nextPassInMs([session]);
};

test('a quiet turn is polled only where a change would give no sign', t => {
  const [working, blocked] = [applySignals([prompt]), applySignals([prompt, wait])];
  const stalled = (retryAt, since = 0) => ({
    ...working,
    turn: {...working.turn, stall: {cause: 'Busy', since, retryAt}},
  });
  const cases = [
    [applySignals([{kind: 'start'}]), {}, Number.POSITIVE_INFINITY],
    [working, {}, 20_000],
    [blocked, {}, 20_000],
    [working, {driver: {readsTitle: true}}, 20_000],
    [working, {driver: {readsTitle: true}, hasHooks: false}, 600],
    [working, {driver: {dependsOnScreen: () => true}}, 600],
    [blocked, {hidesDialog: true}, 20_000],
    [{...blocked, item: {...blocked.item, closed: 'dismissed'}}, {hidesDialog: true}, 600],
    [stalled(null), {}, 600],
    [stalled(null), {isSuspended: true}, 20_000],
    [stalled(Date.now() + 3_600_000), {}, 20_000],
  ];
  for (const [index, [session, options, expected]] of cases.entries())
    t.is(nextPassInMs(session, options), expected, `row ${index}`);
  t.true(nextPassInMs(stalled(null, Date.now() - 50_000), {isSuspended: true}) <= 10_000);
});

test('a tool call needs no pass, and a request does', t => {
  const before = applySignals([prompt]);
  const after = signal => ({...applySignals([prompt, signal]), place: before.place});
  t.false(needsPass({before, after: after({kind: 'tool-start', actor: ''})}));
  t.true(needsPass({before, after: after(wait)}));
});
