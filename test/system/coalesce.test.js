import {mock} from 'node:test';
import test from 'ava';
import {createAlarm} from '../../dist/system/coalesce.js';

test('a cancelled alarm can be set again, and a closed one cannot', t => {
  const {mock: timers} = mock.method(globalThis, 'setTimeout', () => {});
  t.teardown(() => mock.reset());
  const alarm = createAlarm(() => {});
  for (const stop of [alarm.cancel, alarm.close]) {
    alarm.within(10);
    stop();
  }
  alarm.within(0);
  t.is(timers.callCount(), 2);
});
