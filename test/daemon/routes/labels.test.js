import test from 'ava';
import {wireRoutes} from '../../support/routes.js';

test.serial('an agent names and pins itself, but takes no name that is in use', async t => {
  const {addAgent, command} = wireRoutes(t);
  const [{who, name, session}, other] = [addAgent('shop', '7f2a'), addAgent('api', 'beef')];
  await command('rename', {who, id: name, label: 'Billing'});
  await command('pin', {who, id: 'billing', isPinned: true});
  await t.throwsAsync(command('rename', {who, id: name, label: other.name}), {message: /is in use/});
  t.like(session(), {label: 'Billing', isPinned: true});
});

test.serial('a dismissed item comes back with undo', async t => {
  const {addAgent, inbox} = wireRoutes(t);
  const {name, fire} = addAgent('shop', '7f2a');
  fire('Stop');
  await inbox('mark', {mark: 'dismiss', ids: [name], undoLabel: 'Dismissed it'});
  t.is(await inbox('count'), 0);
  t.like(await inbox('undo'), {label: 'Dismissed it'});
  t.is(await inbox('count'), 1);
});
