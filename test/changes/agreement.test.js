import test from 'ava';
import {startDesk} from '../support/desk.js';
import {checkAgreement} from '../support/git-properties.js';
import {layouts, runsFor} from '../support/random-git.js';

for (const [index, [name, layout]] of Object.entries(layouts).entries())
  test.serial(`${name}: after any history, the files of a diff are those that git lists`, async t => {
    await t.notThrowsAsync(checkAgreement(await startDesk(t), layout, {seed: 100 + index, numRuns: runsFor(2)}));
  });
