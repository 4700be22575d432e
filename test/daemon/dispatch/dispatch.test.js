import '../../support/scratch-home.js';
import test from 'ava';
import {requests} from '../../../dist/protocol/messages.js';
import {wireRoutes} from '../../support/routes.js';

/** Valid values for every parameter that has no default, so that only the access rule can refuse a request. */
const required = {
  ...{decision: {kind: 'allow'}, caller: {}, text: 'x', body: 'x', login: {}, params: {}, phone: null, itemIds: []},
  ...{asked: {digest: 'd'}, tokens: {}, id: '', bypass: true, action: 'join', job: {kind: 'check'}},
  files: [],
};
const paramsFor = name => ({...required, kind: name === 'mail-member' ? 'role' : 'fyi'});
const namesWhere = check => Object.keys(requests).filter(name => check(requests[name].access));

test.serial('an unknown request and a bad parameter are refused by name', async t => {
  const {command} = wireRoutes(t);
  for (const name of ['give-name', 'constructor', 7])
    await t.throwsAsync(command(name, {}), {message: /knows no such request/});
  t.like(await t.throwsAsync(command('pin', {who: {}, isPinned: 'yes'}), {message: /^isPinned: /}), {exitCode: 2});
});

test.serial("a command can make none of the inbox's requests, and an inbox none of a visitor's", async t => {
  const {command, inbox} = wireRoutes(t);
  const onlyInbox = namesWhere(access => access === 'inbox');
  t.true(['answer', 'edit-queued', 'continue-after-limit', 'undo'].every(name => onlyInbox.includes(name)));
  for (const name of onlyInbox)
    await t.throwsAsync(command(name, {...paramsFor(name), who: {}}), {message: /Only the inbox/}, name);
  for (const name of namesWhere(access => access === 'visitor'))
    await t.throwsAsync(inbox(name, paramsFor(name)), {message: /not an open link/}, name);
});

test.serial('a command that does not say who it is never acts as the user', async t => {
  const {command} = wireRoutes(t);
  for (const name of namesWhere(access => !['anyone', 'visitor'].includes(access)))
    await t.throwsAsync(command(name, paramsFor(name)), {message: /Only the inbox/}, name);
});

test.serial('what is barred to agents is refused to one here, and to one behind a link', async t => {
  const {addAgent, command, visitor} = wireRoutes(t);
  const [lead, other] = [addAgent('api', 'lead'), addAgent('shop', '7f2a')];
  const remoteAuthor = {keys: [lead.key], name: 'lead', isAgent: true, hop: 1};
  const barred = namesWhere(access => typeof access === 'object');
  t.true(['interrupt', 'rename', 'pin', 'finish', 'restore', 'archive-purge'].every(name => barred.includes(name)));
  for (const name of barred) {
    const params = {...paramsFor(name), id: other.name};
    const message = /An agent may |an agent may not open|the user's to decide/;
    await t.throwsAsync(command(name, {...params, who: lead.who}), {message}, name);
    await t.throwsAsync(visitor(name, {...params, who: {remoteAuthor}}), {message}, name);
  }
});

test.serial('an agent acts on what it started, whether it names that by key or by name', async t => {
  const {parts, addAgent, command} = wireRoutes(t);
  const [lead, helper] = [addAgent('api', 'lead'), addAgent('shop', '7f2a')];
  await t.throwsAsync(command('pin', {who: lead.who, key: helper.key, isPinned: true}), {message: /may pin only/});
  parts.sessionStore.put({...helper.session(), start: {id: 's', stage: 'connected', authorKey: lead.key}});
  await command('pin', {who: lead.who, key: helper.key, isPinned: true});
  await command('rename', {who: lead.who, id: helper.name, label: 'tests'});
  t.like(helper.session(), {isPinned: true, label: 'tests'});
});

test.serial('a key means only its own row, and is never read as a name', async t => {
  const {addAgent, inbox} = wireRoutes(t);
  const {name, session} = addAgent('shop', '7f2a');
  await t.throwsAsync(inbox('pin', {key: name, isPinned: true}), {message: /no longer listed/});
  await t.throwsAsync(inbox('pin', {key: 'lost', id: name, isPinned: true}), {message: /no longer listed/});
  await t.throwsAsync(inbox('pin', {id: 'shop-7f2b', isPinned: true}), {message: /No item or session is called/});
  await t.throwsAsync(inbox('archive-list', {machine: 'devbox'}), {message: /No linked machine is called/});
  t.false(session().isPinned);
});

test.serial('requests that arrive together each see what the one before has changed', async t => {
  const {addAgent, command, inbox} = wireRoutes(t);
  const {key, name, session} = addAgent('shop', '7f2a');
  await Promise.all([inbox('pin', {key, isPinned: true}), inbox('rename', {key, label: 'billing'})]);
  t.like(session(), {isPinned: true, label: 'billing'});
  await Promise.all([command('pin', {who: {}, id: name}), command('rename', {who: {}, id: name})]);
  t.like(session(), {isPinned: false, label: ''});
});

test.serial('a request that is sent right behind `subscribe` is from the inbox', async t => {
  const {addAgent, connect} = wireRoutes(t);
  const {key, session} = addAgent('shop', '7f2a');
  const client = connect({});
  await Promise.all([client('subscribe', {isInbox: true}), client('pin', {key, isPinned: true})]);
  t.true(session().isPinned);
});

test.serial('a link carries only the requests that are declared to cross it, and no late action', async t => {
  const {addAgent, visitor} = wireRoutes(t);
  const {key, session} = addAgent('shop', '7f2a');
  for (const request of ['rows', 'mail-read', 'mark', 'link-call', 'toString'])
    await t.throwsAsync(visitor('link-call', {request, params: {}}), {message: /no such request over a link/});
  const pin = notAfter => visitor('link-call', {request: 'pin', params: {key, isPinned: true}, notAfter});
  await t.throwsAsync(pin(Date.now() - 1), {message: /took too long/});
  t.false(session().isPinned);
  t.is(await pin(Date.now() + 60_000), null);
  t.true(session().isPinned);
});
