import test from 'ava';
import {advance, mockNtfy, ntfySettings, openAlerts} from '../../support/in-process.js';

const afterMs = 10_000;
const withAnswers = `${ntfySettings}ntfy_answers = true`;

const openPhone = (t, toml, ntfyOptions) => {
  const machine = openAlerts(t, toml, {isStarted: false});
  const ntfy = mockNtfy(ntfyOptions);
  machine.start();
  let count = 0;
  const addAgents = length => Array.from({length}, () => machine.addAgent(`app${count}`, {id: `${1000 + count++}`}));
  return {...machine, ...ntfy, addAgents};
};

test.serial('three replies at once have an alert each, and four share a summary', async t => {
  const {addAgents, posts} = openPhone(t, ntfySettings);
  for (const agent of addAgents(3)) agent.stop();
  await advance(afterMs);
  t.is(posts.length, 3);
  for (const agent of addAgents(4)) agent.stop('Done');
  await advance(afterMs);
  const message = 'app3: Done\napp4: Done\napp5: Done\napp6: Done';
  t.like(posts.slice(3), [{title: '4 new items', message}, undefined]);
});

test.serial('requests go first, ten of them with buttons, and the rest in a summary', async t => {
  const {addAgents, posts} = openPhone(t, withAnswers);
  addAgents(1)[0].stop();
  for (const agent of addAgents(13)) agent.ask();
  await advance(afterMs);
  t.deepEqual(
    posts.map(({actions}) => actions?.length ?? 0),
    [...Array(10).fill(2), 0],
  );
  t.like(posts.at(-1), {title: '4 new items, 3 waiting for you', priority: 4});
});

test.serial('once the budget is spent, the next alert waits for it, and is not lost', async t => {
  const {addAgents, posts} = openPhone(t, ntfySettings);
  for (const agent of addAgents(7)) {
    agent.stop();
    await advance(100);
  }
  await advance(afterMs + 9000);
  t.is(posts.length, 6);
  await advance(1000);
  t.like(posts.slice(6), [{title: 'app6 finished (claude)'}]);
});

test.serial('a topic that anyone can read gets neither the text of a request nor buttons', async t => {
  const {addAgent, posts} = openPhone(t, withAnswers, {isPublic: true});
  addAgent('shop').ask('deploy --key SECRET');
  await advance(afterMs);
  t.like(posts, [{message: 'It asks for a permission. The text is in your inbox.', actions: undefined}]);
});

test.serial('a request that is too long to show whole has no buttons, and says so', async t => {
  const {addAgent, posts} = openPhone(t, withAnswers);
  addAgent('shop').ask('echo long; '.repeat(50));
  await advance(afterMs);
  t.is(posts[0].actions, undefined);
  t.regex(posts[0].message, /It has no buttons: it is too long to show whole\.$/);
});

test.serial('a post that meets the rate limit is repeated every 5 s, and arrives once', async t => {
  const {addAgent, posts, refusals} = openPhone(t, ntfySettings);
  refusals.push(429, 429);
  addAgent('shop').stop();
  await advance(afterMs + 9900);
  t.deepEqual(posts, []);
  await advance(100);
  t.is(posts.length, 1);
  await advance(60_000);
  t.is(posts.length, 1);
});

test.serial('a refused token is shown as a problem, and is tried again when the config changes', async t => {
  const {addAgent, posts, refusals, phone} = openPhone(t, ntfySettings);
  refusals.push(401);
  addAgent('shop').stop();
  await advance(afterMs + 120_000);
  t.deepEqual(posts, []);
  t.regex(phone.problems().join(), /^Phone alerts fail: the server answered 401\. Check ntfy_token\./);
  phone.review();
  await advance(1300);
  t.deepEqual([posts.length, phone.problems()], [1, []]);
});
