import test from 'ava';
import {wireRoutes} from '../../support/routes.js';

const outline = all => all.map(({row, isReached}) => [row.state, isReached]);

test.serial('a wait for several agents replies for all of them once one has news', async t => {
  const {addAgent, command} = wireRoutes(t);
  const agents = [addAgent('shop', '7f2a'), addAgent('api', 'beef')];
  for (const {fire} of agents) fire('UserPromptSubmit');
  const wait = (timeoutMs, ids = agents.map(({name}) => name)) =>
    command('await-states', {ids, states: ['failed'], timeoutMs});
  t.deepEqual(outline(await wait(0)), [
    ['working', false],
    ['working', false],
  ]);
  const waiting = wait(30_000);
  agents[1].fire('StopFailure.rate_limit');
  t.deepEqual(outline(await waiting), [
    ['working', false],
    ['failed', true],
  ]);
  await t.throwsAsync(wait(30_000, [agents[1].name, 'nobody']), {message: /No item or session is called "nobody"/});
  // This ends the wait that the first agent still has.
  agents[0].fire('SessionEnd.other');
});

test.serial('the last reply says when a later prompt has outdated it', async t => {
  const {addAgent, command} = wireRoutes(t);
  const {name: id, fire} = addAgent('shop', '7f2a');
  await t.throwsAsync(command('last-turns', {id, count: 1}), {message: /has no reply yet/});
  fire('UserPromptSubmit');
  fire('Stop', {last_assistant_message: 'Fixed.'});
  t.like(await command('last-turns', {id, count: 1}), {turns: [{reply: 'Fixed.'}], isOutdated: false});
  fire('UserPromptSubmit');
  t.like(await command('last-turns', {id, count: 1}), {turns: [{reply: 'Fixed.'}], isOutdated: true});
});
