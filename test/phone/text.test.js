import {once} from 'node:events';
import http from 'node:http';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, scriptAgent, writeSocket} from '../support/events.js';
import {succeed} from '../support/lifecycle.js';
import {checksOf, configure, press, startWithPhone} from '../support/ntfy.js';
import {eventually, until} from '../support/poll.js';
import {request} from '../support/relay.js';

const secret = 'PGPASSWORD=hunter2 psql';

test('a topic that anyone can read gets who and what kind, unless the user says otherwise', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''}, {isOpen: true});
  const answered = fields => envelope({session_id: 'answered', ...fields});
  await writeSocket(desk, asLines(answered(), answered({raw_event: 'UserPromptSubmit', payload: {prompt: 'hello'}})));
  await scriptAgent(desk, {project: '店'}).ask(secret);
  const asked = await ntfy.untilMessage(/^It asks for a permission/);
  t.like(asked, {title: '店 needs you (claude)', priority: 4, tags: ['inbox_tray']});
  await scriptAgent(desk, {id: 'beef'}).stop(`I ran ${secret}`);
  await succeed(desk, 'notify', secret);
  await until(() => ntfy.messages().length === 3);
  t.notRegex(JSON.stringify(ntfy.messages()), /hunter2/);
  t.like((await checksOf(desk))['alerts: ntfy text'], {status: 'warn'});

  configure(desk, ntfy, {more: 'ntfy_text = "always"'});
  t.regex((await checksOf(desk))['alerts: ntfy text'].detail, /anyone can read the topic, and alerts carry commands/);
  await scriptAgent(desk, {id: 'cafe'}).ask(secret);
  await ntfy.untilMessage(/hunter2/);
  t.is(ntfy.messages().length, 4);
});

test('a private topic gets the whole of a short reply, and no text once it is opened or with "never"', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  const reply = 'I fixed the login.\n\n- `auth.ts` checks the expiry\n- 12 tests pass\n\nShall I push?';
  await scriptAgent(desk).stop(reply);
  t.is((await ntfy.untilMessage(/login/)).message, reply);
  configure(desk, ntfy, {more: 'ntfy_text = "never"\nntfy_answers = true'});
  t.regex((await checksOf(desk))['alerts: ntfy answers'].detail, /ntfy_text is "never"/);
  await scriptAgent(desk, {id: 'beef'}).stop(secret);
  await until(() => ntfy.messages().length === 2);
  configure(desk, ntfy, {more: ''});
  t.like((await checksOf(desk))['alerts: ntfy text'], {status: 'ok'});
  await ntfy.access('everyone', 'agents', 'read-only');
  await scriptAgent(desk, {id: 'cafe'}).stop(secret);
  await until(() => ntfy.messages().length === 3);
  t.notRegex(JSON.stringify(ntfy.messages()), /hunter2/);
});

/** Puts a proxy between the desk and the server. `intercept` may answer a request, or change its headers. */
const putProxyBetween = async (t, desk, ntfy, intercept) => {
  const proxy = http.createServer((request, response) => {
    intercept(request, response);
    if (response.writableEnded) return;
    const {method, headers} = request;
    const onward = http.request(new URL(request.url, ntfy.url), {method, headers}, reply =>
      reply.pipe(response.writeHead(reply.statusCode)),
    );
    request.pipe(onward);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close().closeAllConnections());
  configure(desk, {...ntfy, url: `http://127.0.0.1:${proxy.address().port}/agents`}, {more: ''});
  await request(desk, 'machines');
};

test("a request that the server takes for another user's costs neither the text nor the alert", async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  const mixedUp = new Set();
  await putProxyBetween(t, desk, ntfy, ({method, headers}) => {
    if (mixedUp.has(method)) return;
    mixedUp.add(method);
    if (headers.authorization) delete headers.authorization;
    else headers.authorization = `Bearer ${ntfy.token}`;
  });
  await scriptAgent(desk).stop('All of it.');
  t.is((await ntfy.untilMessage(/./)).message, 'All of it.');
  t.deepEqual([...mixedUp], ['GET', 'POST']);
});

test('behind a proxy that does not say who can read, an alert goes without its text', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  await putProxyBetween(t, desk, ntfy, ({headers}, response) => {
    if (!headers.authorization) response.writeHead(302, {location: '/login'}).end();
  });
  t.regex((await checksOf(desk))['alerts: ntfy text'].detail, /does not say who can read/);
  await scriptAgent(desk).stop(secret);
  t.like(await ntfy.untilMessage(/./), {title: 'shop finished (claude)', message: 'The text is in your inbox.'});
});

test('`alerts test` leads to a first button', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  t.regex(await succeed(desk, 'alerts', 'test'), /^ok {4}alerts: ntfy: sent, with a button to press$/m);
  await press(await ntfy.untilMessage(/Press the button/), 'Press me');
  t.like(await ntfy.untilMessage(/^The button works/), {title: 'A test of ainb'});
});

test("each refusal keeps the server's words, and holds back later alerts until the config changes", async t => {
  const flags = ['--visitor-message-daily-limit', '1'];
  const {ntfy, desk} = await startWithPhone(t, {token: `tk_${'x'.repeat(29)}`, more: ''}, {flags});
  const tryIt = async () => {
    const {code, stdout} = await desk.ainb('alerts', 'test');
    return `${code} ${stdout}`;
  };
  await scriptAgent(desk).stop('one');
  t.regex(await tryIt(), /^1 FAIL.*401 \(unauthorized\)\n.*Check ntfy_token.*in an hour/);
  configure(desk, ntfy, {token: '', more: ''});
  t.regex(await tryIt(), /^1 FAIL.*403 \(forbidden\)\n.*Set ntfy_token/);
  t.like(await checksOf(desk), {'alerts: ntfy': {status: 'fail'}, 'alerts: ntfy text': {status: 'ok'}});

  await ntfy.access('everyone', 'agents', 'write-only');
  configure(desk, ntfy, {token: '', more: "command = 'true'"});
  await ntfy.untilMessage(/one/);
  t.regex(await tryIt(), /FAIL.*429 \(limit reached: daily message quota.*\n.*midnight UTC/);
  await eventually(t, () => ntfy.messages().length, 1);
});

test('an alert gets through a server that has reached its limit on requests, with its text', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  await until(async () => (await fetch(`${ntfy.url}/json?poll=1`)).status === 429, {isEager: true});
  await scriptAgent(desk).stop('All of it.');
  t.is((await ntfy.untilMessage(/./)).message, 'All of it.');
});

test('a server that is not there is named as the cause', async t => {
  const desk = await startDesk(t);
  configure(desk, {url: 'http://127.0.0.1:9999/agents', token: ''});
  t.regex(
    (await desk.ainb('alerts', 'test')).stdout,
    /^FAIL.*cannot be reached \(connect ECONNREFUSED.*\n.*Check ntfy_url/,
  );
});
