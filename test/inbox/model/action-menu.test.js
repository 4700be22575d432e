import test from 'ava';
import fc from 'fast-check';
import {Inbox, row} from '../../support/inbox.js';
import {file, openReview} from '../../support/review.js';

const search = (inbox, text) => inbox.press('CTRL_P').type(text).wait(400);
const asking = () => new Inbox([row('api', 'blocked'), row('web', 'done')]).pending('api', 'ls').wait(2000);

test('an action is found by any of its words, shows its key, and runs with Enter', t => {
  for (const words of ['snoo', '30 min', 'SNOOZE']) {
    const inbox = search(asking(), words);
    t.regex(inbox.text(), /> s +Snooze for 30 minutes +snooze/);
    t.like(inbox.press('ENTER').effects, [{mark: 'snooze'}]);
  }
  t.regex(search(asking(), 'approve').text(), /> y +Mark to allow/);
  t.regex(search(asking(), 'zebra').press('ENTER').text(), /No action matches/);
});

test('an action that is unavailable is found too, and says why', t => {
  t.notRegex(asking().press('CTRL_P', 'PAGE_DOWN', 'PAGE_DOWN').text(), /not now/);
  t.regex(search(asking(), 'compare').press('ENTER').text(), /This agent is in no race/);
});

test("the user's own commands are in it", t => {
  const inbox = new Inbox([]);
  inbox.offers = {commands: [{name: 'lazygit', key: 'CTRL_G', run: 'lazygit'}]};
  t.like(search(inbox.show([row('api')]), 'lazy').press('ENTER').effects, [{job: {run: 'lazygit'}}]);
});

test('it does nothing to a row that took the place of the one for which it was opened', t => {
  const inbox = search(asking(), 'dismiss the')
    .show([row('web', 'done')])
    .press('ENTER');
  t.deepEqual(inbox.effects, []);
  t.regex(inbox.text(), /has left the list/);
});

test('no line that is typed into it allows anything', t => {
  const words = fc.constantFrom('allow', 'allow now', 'y', 'yes', 'mark', 'a', '');
  const property = fc.property(words, fc.integer({min: 0, max: 300}), fc.nat(3), (text, gap, enters) => {
    const inbox = asking()
      .press('CTRL_P')
      .type(text + '\n'.repeat(enters), [gap])
      .wait(2000);
    t.deepEqual(
      inbox.effects.filter(({kind}) => kind.startsWith('answer')),
      [],
    );
  });
  fc.assert(property, {seed: 32, numRuns: 150});
});

test('in the diff, the menu and the help have the keys of the diff, and lead back to it', t => {
  const inbox = openReview([file('a.ts', ['-old', '+new'])]);
  t.regex(inbox.press('?').text(), /Help: the diff[\s\S]*Comment on the line/);
  t.notRegex(inbox.text(), /Snooze/);
  t.like(search(inbox.press('ESCAPE'), 'side by').press('ENTER').state.mode, {kind: 'diff', isSplit: true});
});
