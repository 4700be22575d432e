import test from 'ava';
import fc from 'fast-check';
import {Budget, shareOut} from '../../dist/alerts/budget.js';

test('however items arrive, each is in one alert, within 10 s, and alerts never outrun the budget', t => {
  const check = gapsMs => {
    const budget = new Budget(6);
    const sent = [];
    let [now, held] = [1000, []];
    const flush = () => {
      if (budget.left(now) === 0) return;
      for (const share of shareOut(held.splice(0), budget.left(now))) {
        budget.spend(now);
        sent.push(share.map(at => now - at));
      }
    };
    for (const gapMs of [...gapsMs, 20_000]) {
      const next = now + gapMs;
      held = [...held, now];
      flush();
      if (held.length > 0 && now + budget.waitMs(now) + 1 <= next) {
        now += budget.waitMs(now) + 1;
        flush();
      }
      now = next;
    }
    const waits = sent.flat();
    const isPaced = sent.length <= 6 + (now - 1000) / 10_000;
    return waits.length === gapsMs.length + 1 && Math.max(...waits) <= 10_002 && isPaced;
  };
  const gaps = fc.array(fc.oneof(fc.nat(200), fc.nat(15_000)), {maxLength: 150, size: 'max'});
  t.notThrows(() => fc.assert(fc.property(gaps, check), {seed: 1, numRuns: 200}));
});
