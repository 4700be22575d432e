import test from 'ava';
import {parseWhen} from '../../../dist/basics/time.js';
import {reduce} from '../../../dist/core/reducer.js';
import {turnEnd} from '../../../dist/core/signal.js';
import {bringToPresent} from '../../../dist/sessions/record/clock.js';
import {newSession} from '../../support/replay.js';

process.env.TZ = 'Europe/Berlin';

test('a time of day is the next one on the wall clock, also on the nights when the clocks change', t => {
  const next = (time, now) => new Date(parseWhen(time, Date.parse(now))).toISOString();
  t.is(next('14:00', '2027-03-27T15:00+01:00'), '2027-03-28T12:00:00.000Z');
  t.is(next('02:30', '2027-03-28T09:00+02:00'), '2027-03-29T00:30:00.000Z');
  t.is(next('14:00', '2027-10-30T15:00+02:00'), '2027-10-31T13:00:00.000Z');
  t.is(next('02:30', '2027-10-31T02:10+01:00'), '2027-10-31T01:30:00.000Z');
});

test('after the clock is set back, a session has no time in the future', t => {
  const hour = 3_600_000;
  const session = reduce(newSession(), turnEnd('Done.'), {id: 'e', at: 2 * hour});
  t.like(bringToPresent(session, hour), {turn: {since: hour}, item: {id: 'e', openedAt: hour}});
  t.is(bringToPresent(session, 2 * hour - 1000), session);
});
