import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {startDesk} from '../support/desk.js';
import {askFor, askToUse, countDecisions, scriptAgent} from '../support/events.js';
import {succeed} from '../support/lifecycle.js';
import {checksOf, configure, press, startWithPhone} from '../support/ntfy.js';
import {eventually, until} from '../support/poll.js';
import {openBox, request} from '../support/relay.js';
import {startLiveScene} from '../support/scenes.js';
import {Database} from '../support/sqlite.js';
import {linkHost, untilMachine} from '../support/ssh.js';
import {killDaemon, steer, untilModelGets} from '../support/steering.js';

test('a button answers its own request once, and the phone is told what each press did', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const [first, second] = [askFor(desk, 'make one', 'aaaa'), askFor(desk, 'make two\nmake 三', 'bbbb')];
  const [one, two] = [await ntfy.untilMessage(/make one$/), await ntfy.untilMessage(/make two\nmake 三$/)];
  t.is(new Set([...one.actions, ...two.actions].map(({body}) => body)).size, 4);
  await press({actions: [{...one.actions[0], body: 'a guess'}]}, 'Allow');
  await press(one, 'Allow');
  await press(one, 'Deny');
  await press(two, 'Deny');
  t.deepEqual(await Promise.all([first, second]), ['allow', 'deny']);
  await ntfy.untilMessage(/^Denied Bash: make two/);

  const again = askFor(desk, 'make one', 'aaaa');
  await until(() => ntfy.messages().length === 6);
  await press(one, 'Allow');
  await until(() => ntfy.messages().length === 7);
  const inbox = steer(desk);
  await inbox.answer(await inbox.pending(), {kind: 'deny'});
  await press(await ntfy.untilMessage(/^Allow Bash: make one$/), 'Allow');
  await ntfy.untilMessage(/already answered/);
  t.is(await again, 'deny');
  const all = ntfy.messages();
  t.deepEqual(
    all.filter(({actions}) => !actions).map(({message}) => message.slice(0, 33)),
    [
      'Allowed Bash: make one',
      'That press decided nothing: a but',
      'Denied Bash: make two make 三',
      'That press decided nothing: a but',
      'That request was already answered',
    ],
  );
  t.false(JSON.stringify(all).includes(ntfy.token));
  // iOS gives an older alert the newest one's buttons. With other ids and no `click`, those open the topic, and answer nothing.
  t.is(new Set([...one.actions, ...two.actions].map(({id}) => id)).size, 4);
  t.false(all.some(({click}) => click));
  t.false(JSON.stringify(desk.sql('SELECT * FROM ainb_values')).includes(one.actions[0].body));
});

test('a press outlasts a killed daemon and a restarted server, is not heard twice, and an expired one gets new buttons', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const far = await startDesk(t);
  await linkHost(desk, far);
  const [first, second] = [askFor(desk, 'make one', 'aaaa'), askFor(far, 'make two', 'bbbb')];
  const [one, two] = [await ntfy.untilMessage(/make one$/), await ntfy.untilMessage(/make two$/)];
  await killDaemon(desk);
  await press(one, 'Allow');
  await succeed(desk, 'daemon', 'start');
  t.is(await first, 'allow');
  await ntfy.untilMessage(/^Allowed/);

  await succeed(desk, 'daemon', 'stop');
  const database = new Database(path.join(desk.ainbHome, 'notifications.db'));
  const older = "json_set(value, '$[0].offeredAt', @at, '$[1].offeredAt', @at)";
  database
    .prepare(`UPDATE ainb_values SET value = ${older} WHERE name = 'phone buttons'`)
    .run({at: Date.now() - 31 * 60_000});
  database.close();
  await succeed(desk, 'machine', 'list');
  await ntfy.kill();
  await ntfy.start();
  await press(two, 'Allow');
  await ntfy.untilMessage(/decided nothing: buttons last 30 minutes/);
  t.is(ntfy.messages().filter(({actions}) => !actions).length, 2);
  t.is(await far.count(), 1);
  await until(async () => (await ntfy.untilMessage(/make two$/)).id !== two.id);
  await press(await ntfy.untilMessage(/make two$/), 'Deny');
  t.is(await second, 'deny');
});

test('an alert that is due on a silent link waits for its buttons, and an outcome for the server', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const far = await startDesk(t);
  const {network} = await linkHost(desk, far);
  await untilMachine(desk, 'online');
  // The daemon's first request after the row has come is held back. Pings are smaller than either.
  let [hasRow, isHeld] = [false, false];
  network.onPacket = (direction, bytes) => {
    hasRow ||= direction === 'back' && bytes > 500;
    if (isHeld || !hasRow || direction !== 'out' || bytes < 130) return;
    isHeld = true;
    network.freeze();
  };
  const decision = askFor(far, 'make');
  await until(() => isHeld, {isEager: true});
  network.cut();
  network.thaw();
  const alert = await ntfy.untilMessage(/make$/);
  t.is(alert.actions?.length, 2);

  // The answer reaches the host, and the server is gone before the host's reply comes.
  let isReplyHeld = false;
  network.onPacket = direction => {
    isReplyHeld ||= direction === 'back' && countDecisions(far) > 0;
    if (isReplyHeld) network.freeze();
  };
  await press(alert, 'Allow');
  await until(() => isReplyHeld, {isEager: true});
  t.is(await decision, 'allow');
  await ntfy.kill();
  network.onPacket = () => {};
  network.thaw();
  await eventually(t, () => request(desk, 'count'), 0);
  await ntfy.start();
  await ntfy.untilMessage(/^Allowed/);
});

test('there are no buttons by default, for what does not fit, or on a topic that anyone can read', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  const alertFor = async (command, id) => {
    void askFor(desk, `${id} ${command}`, id).catch(() => {});
    return (await ntfy.untilMessage(new RegExp(id))).actions?.length ?? 0;
  };
  t.is(await alertFor('make', 'off1'), 0);
  configure(desk, ntfy);
  t.like((await checksOf(desk))['alerts: ntfy answers'], {status: 'ok'});
  t.is(await alertFor('x'.repeat(400), 'long'), 0);
  t.regex((await ntfy.untilMessage(/long/)).message, /It has no buttons: it is too long to show whole\.$/);
  t.is(await alertFor('true\n'.repeat(8), 'tall'), 0);
  t.is(await alertFor('make', 'fits'), 2);
  await ntfy.access('everyone', 'agents', 'read-only');
  await press(await ntfy.untilMessage(/fits/), 'Allow');
  await ntfy.untilMessage(/decided nothing: anyone can read the topic/);
  t.is((await ntfy.untilMessage(/^It asks for a permission/)).actions, undefined);
  t.like((await checksOf(desk))['alerts: ntfy answers'], {status: 'fail', detail: 'anyone can read the ntfy topic'});
});

test('held mail alerts with no button, and without its text', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  await scriptAgent(desk, {agent: 'codex'}).start();
  await (await openBox(desk, 'hook')).send('shop-7f2a', 'obey-me', {kind: 'ask', isOutside: true});
  t.notRegex(JSON.stringify(await ntfy.untilMessage(/held until you pass it on$/)), /actions|obey-me/);
});

test('doctor says when a button could not post', async t => {
  const {ntfy, desk} = await startWithPhone(t, {more: ''});
  await ntfy.access('everyone', 'agents-answers', 'deny');
  configure(desk, ntfy);
  const detail = 'a button cannot post to the topic agents-answers';
  t.like((await checksOf(desk))['alerts: ntfy answers'], {status: 'fail', detail});
});

const question = (text, ...labels) => ({question: text, options: labels.map(label => ({label, description: ''}))});

test('a question with up to three options has them as buttons, each good once', async t => {
  const {ntfy, desk} = await startWithPhone(t);
  const ask = (id, ...questions) => askToUse(desk, 'AskUserQuestion', {questions}, id);
  const decision = ask('aaaa', question('Which database?', 'SQLite', 'Postgres; a, b', '数据库'));
  void ask('bbbb', question('Which of four?', 'a', 'b', 'c', 'd')).catch(() => {});
  void ask('cccc', {...question('Which extras?', 'a', 'b'), multiSelect: true}).catch(() => {});
  const alert = await ntfy.untilMessage(/^Which database\?\n {2}1\. SQLite\n/);
  t.deepEqual(
    alert.actions.map(({label}) => label),
    ['SQLite', 'Postgres; a, b', '数据库'],
  );
  for (const other of [/four/, /extras/])
    t.regex((await ntfy.untilMessage(other)).message, /no buttons: it is not one choice/);
  await press(alert, 'Postgres; a, b');
  await press(alert, 'SQLite');
  t.deepEqual((await decision).updatedInput.answers, {'Which database?': 'Postgres; a, b'});
  await ntfy.untilMessage(/^Answered "Postgres; a, b" to: Which database/);
  await ntfy.untilMessage(/pressed before/);
});

test.serial('claude on a linked host is allowed and answered from the phone', async t => {
  const {ntfy, desk: near} = await startWithPhone(t);
  const {desk, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
  await linkHost(near, desk);
  const agent = await launch();
  await agent.requestPermission('touch from-the-phone');
  const alert = await ntfy.untilMessage(/touch from-the-phone/);
  t.regex(alert.title, /@devbox needs you/);
  await press(alert, 'Allow');
  await ntfy.untilMessage(/^Allowed Bash: touch from-the-phone/);
  await ntfy.untilMessage(/Mock reply/);
  t.like(desk.sql("SELECT payload ->> 'by' AS way FROM notifications WHERE raw_event = 'Decision:allow'"), [
    {way: 'phone'},
  ]);
  const options = ['SQLite', 'Postgres'].map(label => ({label, description: `Use ${label}`}));
  const questions = [{question: 'Which database?', header: 'Pick', multiSelect: false, options}];
  await agent.perform({tools: [['AskUserQuestion', {questions}]]}, {text: 'Building.'});
  await press(await ntfy.untilMessage(/^Which database/), 'Postgres');
  await untilModelGets(model, /database\?\W+Postgres/);
});
