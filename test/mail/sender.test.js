import test from 'ava';
import {advance, openMail} from '../support/in-process.js';

test.serial('a mail may have 4,096 bytes, however few characters that is, and may not be blank', async t => {
  const {addAgent, send, read} = openMail(t);
  const api = addAgent('api');
  await send(null, api.name, 'é'.repeat(2048));
  await t.throwsAsync(send(null, api.name, `${'é'.repeat(2048)}!`), {message: /has 4097 bytes/});
  await t.throwsAsync(send(null, api.name, ' \n'), {message: 'The mail is empty.'});
  t.deepEqual(await read(api), ['é'.repeat(2048)]);
});

test.serial('the eleventh mail to one reader is refused, by any of its addresses, for ten minutes', async t => {
  const {addAgent, send, join} = openMail(t);
  const [shop, api, docs] = ['shop', 'api', 'docs'].map((project, at) => addAgent(project, {id: `id0${at}`}));
  join(api, 'role', 'reviewer');
  for (let count = 0; count < 10; count++) await send(shop, api.name, 'Hello');
  await advance(599_000);
  for (const address of [api.name, 'reviewer', 'p/api'])
    await t.throwsAsync(send(shop, address, 'Hello'), {message: /limit of 10 mails/});
  t.like(await send(shop, docs.name, 'To another reader'), {status: 'queued'});
  t.like(await send(docs, api.name, 'From another sender'), {status: 'queued'});
  await advance(1000);
  t.like(await send(shop, api.name, 'Hello'), {status: 'queued'});
});

test.serial('an exchange stops at 20 hops, but the user can be told, and a prompt of theirs resets it', async t => {
  const {addAgent, send, read, mail} = openMail(t);
  const ring = ['shop', 'api', 'docs'].map((project, at) => addAgent(project, {id: `id0${at}`}));
  const passOn = async hop => {
    await send(ring[hop % 3], ring[(hop + 1) % 3].name, 'Your turn');
    await read(ring[(hop + 1) % 3]);
  };
  for (let hop = 0; hop < 20; hop++) await passOn(hop);
  await t.throwsAsync(passOn(20), {message: /limit of 20 hops with no person/});
  t.like(await send(ring[2], 'me', 'We are stuck'), {status: 'delivered'});
  mail.delivery.notePersonalPrompt(ring[2].key);
  await t.notThrowsAsync(passOn(20));
});

test.serial("an agent's prompt counts towards the limit of mail, unless it is withdrawn", async t => {
  const {addAgent, send, mail} = openMail(t);
  const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
  const prompts = Array.from({length: 10}, () => mail.sender.admitPrompt(shop.session(), api.session(), 'Go on'));
  await t.throwsAsync(send(shop, api.name, 'Hello'), {message: /limit of 10 mails/});
  prompts[0].withdraw();
  t.like(await send(shop, api.name, 'Hello'), {status: 'queued'});
});

test.serial('what an agent writes after it has read outside mail is outside mail too', async t => {
  const {addAgent, send, read, heldItems} = openMail(t);
  const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2', agent: 'codex'})];
  await send(null, shop.name, 'From a webhook', {isOutside: true});
  await send(shop, api.name, 'Before reading');
  await read(shop);
  await send(shop, api.name, 'After reading');
  t.deepEqual(await read(api), ['Before reading']);
  t.is(heldItems().length, 1);
});

test.serial('mail from another machine is stored once, and is held to the same limits', async t => {
  const {addAgent, receive, read} = openMail(t);
  const api = addAgent('api');
  t.deepEqual([receive({to: api.name}), receive({to: api.name})], ['stored', 'stored']);
  t.deepEqual(await read(api), ['From afar']);
  t.is(receive({id: 'lost', to: 'nobody'}), 'unknown');
  t.is(receive({id: 'long', to: api.name, hop: 21}), 'hops');
  const arrivals = Array.from({length: 10}, (_, at) => receive({id: `more-${at}`, to: api.name}));
  t.deepEqual(arrivals, [...Array(9).fill('stored'), 'later']);
});

test.serial('an unknown address, parent or machine is refused, and nothing is stored', async t => {
  const {addAgent, send, read} = openMail(t);
  const api = addAgent('api');
  t.like(await t.throwsAsync(send(null, 'api-a1a2', 'Hello')), {remedy: 'Did you mean s/api-a1a1?'});
  await t.throwsAsync(send(null, api.name, 'Hello', {replyTo: 'x'}), {message: 'No mail has the id x.'});
  await t.throwsAsync(send(null, `${api.name}@box`, 'Hello'), {message: /There is no relay/});
  t.deepEqual(await read(api), []);
});
