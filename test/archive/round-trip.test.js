import test from 'ava';
import {startFinishing} from '../support/archive.js';
import {checkRoundTrip} from '../support/git-properties.js';
import {layouts, runsFor} from '../support/random-git.js';

test('in every layout and after any history, finishing and then restoring changes nothing', async t => {
  const scene = await startFinishing(t);
  for (const [index, [name, layout]] of Object.entries(layouts).entries())
    await t.notThrowsAsync(checkRoundTrip(scene, layout, {seed: 200 + index, numRuns: runsFor(1)}), name);
});
