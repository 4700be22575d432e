import test from 'ava';
import {wireRoutes} from '../../support/routes.js';

test.serial('the inbox and a command get the same refusals for a prompt, and nothing is queued', async t => {
  const {addAgent, command, inbox} = wireRoutes(t);
  const {key, name, fire, session} = addAgent('shop', '7f2a');
  const expectRefusal = async (text, message) => {
    await t.throwsAsync(inbox('prompt', {key, text}), {message});
    await t.throwsAsync(command('prompt', {who: {}, id: name, text}), {message});
  };
  await expectRefusal(' \n', /blank/);
  await expectRefusal('/clear', /slash command/);
  await expectRefusal('nothing listens in the agent', /cannot take a prompt/);
  fire('SessionEnd.other');
  await expectRefusal('too late', /has gone, so nothing was sent/);
  t.deepEqual(session().queued, []);
});

test.serial(
  'an interrupt of an idle agent is no error for a command, and too late for a turn that the inbox showed',
  async t => {
    const {addAgent, command, inbox} = wireRoutes(t);
    const {key, name} = addAgent('shop', '7f2a');
    t.regex(await command('interrupt', {who: {}, id: name}), /is in no turn/);
    for (const turnId of ['earlier', ''])
      await t.throwsAsync(inbox('interrupt', {key, turnId}), {message: /nothing was interrupted/});
  },
);
