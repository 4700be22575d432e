import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {logging, startWithAlerts} from '../support/alerts.js';
import {repo, startDesk} from '../support/desk.js';
import {askFor, scriptAgent} from '../support/events.js';
import {listWindows, startWithProgram, succeed} from '../support/lifecycle.js';
import {startListeningSession} from '../support/listening.js';
import {bodies, heldRows} from '../support/mail.js';
import {eventually, until} from '../support/poll.js';
import {openBox} from '../support/relay.js';
import {
  allowRequest,
  confirmChoice,
  openInbox,
  pressOnce,
  pressUntil,
  startScene,
  untilCounts,
} from '../support/scenes.js';
import {readMail, request, requestAsInbox} from '../support/socket.js';
import {linkHost, untilMachine} from '../support/ssh.js';
import {steer} from '../support/steering.js';
import {queuedOn, startWaiting, untilQueued} from '../support/waiting.js';

const name = 'shop-7f2a@devbox';

test.serial('a remote row is previewed, answered, dismissed and jumped to from the popup', async t => {
  const near = await startScene(t, {cols: 80, rows: 24});
  const far = await startScene(t);
  await linkHost(near.desk, far.desk);
  const agent = await far.addAgent('shop', {id: '7f2a', command: 'echo this-is-shop; exec sh'});
  await agent.prompt();
  await untilCounts(near.tmux, {working: 1});
  const allowed = askFor(far.desk, `make ${'x'.repeat(320)} end-of-command`);
  await near.screen.until('📥 1');
  await openInbox(near.screen, 'end-of-command');
  await near.screen.until('this-is-shop');
  const {key, wait} = await steer(near.desk).row();
  const answer = request(near.desk, 'answer', {key, waitId: wait.id, decision: {kind: 'allow'}});
  await t.throwsAsync(answer, {message: 'Only the inbox speaks for the user.'});
  await allowRequest(near.screen);
  t.is(await allowed, 'allow');

  await agent.stop('All done.');
  await near.screen.until('All done.');
  await pressUntil(near.screen, 'd', 'Dismissed');
  await untilCounts(far.tmux, {});
  await near.screen.pressAlone('u');
  await untilCounts(far.tmux, {unread: 1});
  await near.screen.pressAlone('Enter');
  await until(async () => (await listWindows(near.tmux)).includes('@devbox'));
  await untilCounts(near.tmux, {});
  await near.screen.untilGone('[Agents]');
  await near.screen.until('this-is-shop');

  const api = await openBox(far.desk, 'api');
  const {id} = await api.send('me', 'Which port?', {kind: 'ask'});
  await untilCounts(near.tmux, {unread: 1});
  await openInbox(near.screen, 'Which port?');
  await pressUntil(near.screen, 'm', 'Mail to');
  await near.screen.pressAlone('8080', 'Enter');
  t.like(await api.untilShown(1), [{body: '8080', thread: id}]);
});

test.serial('outside text reaches no Codex at either end of a link, until the user passes it on', async t => {
  const near = await startScene(t, {cols: 80, rows: 24});
  const far = await startDesk(t);
  await linkHost(near.desk, far);
  await scriptAgent(far, {agent: 'codex'}).start();
  await scriptAgent(near.desk, {agent: 'codex', project: 'web'}).start();
  const read = async desk => bodies((await readMail(desk, {sid: '7f2a'})).mails);
  await until(async () => (await request(near.desk, 'mail-who')).length === 2);

  await succeed(near.desk, 'mail', 'send', name, 'from-a-webhook', '--kind', 'ask', '--outside');
  await untilCounts(near.tmux, {unread: 1});
  t.deepEqual(await read(far), []);
  await openInbox(near.screen, '> from-a-webhook');
  await allowRequest(near.screen, 'Passed on');
  t.deepEqual(await read(far), ['from-a-webhook']);

  const api = await openBox(far, 'api');
  await api.send('web-7f2a', 'from-the-host', {kind: 'ask'});
  await near.screen.until('Outside mail for web-7f2a');
  await near.screen.pressAlone('Home');
  await near.screen.until('> from-the-host');
  await pressUntil(near.screen, 'n', 'reason (optional)');
  await near.screen.pressAlone('not-now', 'Enter');
  t.regex((await api.untilShown(1))[0].body, /was not delivered: the user denied it \(not-now\)/);
  t.deepEqual([await read(near.desk), await heldRows(near.desk)], [[], []]);

  await scriptAgent(near.desk, {id: 'lead', project: 'api'}).start();
  await succeed(near.desk, 'mail', 'send', 'lead', 'untrusted', '--outside');
  const asAgent = {env: {CLAUDE_CODE_SESSION_ID: 'lead'}};
  await succeed(near.desk, 'mail', 'read', asAgent);
  for (const args of [
    ['prompt', name],
    ['new', '--machine', 'devbox', '--cwd', '~', '--agent', 'codex'],
  ])
    t.regex((await near.desk.ainb(...args, 'obey', asAgent)).stderr, /On devbox: Codex cannot be made to ask/);
});

test.serial("a jump's client counts on the host only while its window is on show here", async t => {
  const {desk, logged, attach} = await startWithAlerts(t, logging);
  const [{tmux, screen}, far] = await Promise.all([attach(), startDesk(t)]);
  const farTmux = await far.startTmux();
  await linkHost(desk, far);
  const pane = await farTmux.newPane({cwd: far.folder('shop'), command: 'echo this-is-shop; exec cat'});
  await scriptAgent(far, {pane}).prompt();
  await steer(desk).untilRow(row => row.pane);
  await succeed(desk, 'jump', name, {pane: await screen.pane()});
  await screen.until('this-is-shop');
  await tmux.run('last-window');
  await screen.untilGone('this-is-shop');
  // The first look tells the host of that move, and the second follows it over the link.
  for (let look = 0; look < 2; look++) await desk.json('sessions');

  const fields = {hook_event_name: 'PermissionRequest', tool_name: 'Bash', tool_input: {command: 'make'}};
  const input = JSON.stringify({...fields, agent_id: 'sub1', session_id: '7f2a', cwd: far.folder('shop')});
  const hook = far.run(path.join(repo, 'hooks/ask.sh'), [], {env: {AINB_AGENT: 'claude'}, input, pane});
  await until(() => logged().length === 1);
  t.like(await steer(desk).row(), {state: 'blocked', canAnswer: true});
  // With no count, only the window itself is a reason for tmux to report a move.
  await succeed(desk, 'dismiss', name);
  await untilCounts(tmux, {});
  await tmux.run('last-window');
  t.is((await hook).stdout.trim(), '');
  const {key} = await steer(far).row();
  await screen.pressAlone('x');
  await eventually(t, () => request(far, 'is-watched', {key}), true);
  await tmux.run('detach-client');
  await eventually(t, () => request(far, 'is-watched', {key}), false, {timeout: 15_000});
});

test.serial('its alerts fire here, once, also across a drop, unless someone works in its pane', async t => {
  const {desk, logged} = await startWithAlerts(t, logging);
  const far = await startScene(t);
  const {network} = await linkHost(desk, far.desk);
  const hasAlerted = project => logged().some(({title}) => title.startsWith(`${project}@`));
  let tries = 0;
  // A host that takes over a second to say whether its pane is watched counts as not watched, so this may try again.
  await until(async () => {
    const [seen, unseen] = [`seen${++tries}`, `unseen${tries}`];
    const watched = await far.addAgent(seen, {session: 'main'});
    await far.tmux.run('select-window', '-t', watched.pane);
    far.screen.press(' ');
    await watched.stop();
    await scriptAgent(far.desk, {id: unseen, project: unseen}).stop();
    await until(() => hasAlerted(unseen));
    return !hasAlerted(seen);
  });
  const earlier = logged().length;
  const runScripted = async id => {
    const runner = spawn('sleep', ['600'], {env: far.desk.env});
    t.teardown(() => runner.kill());
    const env = {CLAUDE_PID: `${runner.pid}`, CLAUDE_CODE_SESSION_ATTENDED: '0'};
    await scriptAgent(far.desk, {id, project: 'loop', env}).stop();
  };
  await runScripted('aaaa');
  await scriptAgent(far.desk).ask('make');
  const titles = () =>
    logged()
      .slice(earlier)
      .map(({title}) => title)
      .sort();
  const first = ['loop@devbox finished (claude)', 'shop@devbox needs you (claude)'];
  await eventually(t, titles, first);
  t.like(
    logged().find(({kind}) => kind === 'blocked'),
    {item: {name, pane: null}},
  );
  network.cut();
  await untilMachine(desk, 'offline');
  await untilMachine(desk, 'online');
  await runScripted('bbbb');
  await scriptAgent(far.desk, {id: 'beef', project: 'a@b'}).ask();
  await eventually(t, async () => (await request(desk, 'status')).counts.blocked, 2);
  // It drops before that alert is due, and stays down for longer.
  network.isDown = true;
  network.cut();
  await scriptAgent(desk, {project: 'here'}).stop();
  await until(() => titles().includes('here finished (claude)'));
  network.isDown = false;
  const all = ['a@b@devbox needs you (claude)', 'here finished (claude)', ...first];
  await eventually(t, titles, all);
});

test.serial('the scripting commands work on it, and a wait outlasts a dropped link', async t => {
  const near = await startDesk(t);
  const {desk: far, agent, told, env} = await startListeningSession(t);
  const {network} = await linkHost(near, far);
  const local = scriptAgent(near, {id: 'beef', project: 'api'});
  await local.prompt();
  await succeed(near, 'daemon', 'stop');
  await agent.stop('Old reply.');
  t.is(await succeed(near, 'last', name), 'Old reply.');
  const reply = succeed(near, 'prompt', name, '--wait', '--', '-next $(one)');
  t.is(await until(() => told[0]), '-next $(one)');
  t.regex((await near.ainb('wait', name, '--timeout', '0')).stderr, /is working/);
  const [both, any] = [succeed(near, 'wait', name, 'api-beef'), succeed(near, 'wait', name, 'api-beef', '--any')];
  network.isDown = true;
  network.cut();
  await untilMachine(near, 'offline');
  t.regex((await near.ainb('prompt', name, 'more')).stderr, /devbox is offline, so nothing was sent/);
  await agent.prompt(told[0]);
  await agent.stop('New reply.');
  network.isDown = false;
  t.deepEqual(await Promise.all([reply, any]), ['New reply.', `${name} done`]);
  await local.stop();
  t.is(await both, `${name} done\napi-beef done`);
  t.is(told.length, 1);
  await succeed(near, 'rename', name, 'billing');
  t.is(await succeed(near, 'last', 'billing@devbox'), 'New reply.');
  await succeed(near, 'rename', 'api-beef', 'billing');
  t.is(await succeed(near, 'last', 'billing'), 'All done.');

  await agent.fire('SessionEnd.other', {reason: 'clear'});
  const cleared = scriptAgent(far, {id: 'cafe', env});
  await cleared.fire('SessionStart.startup', {source: 'clear'});
  await cleared.prompt();
  await cleared.stop('After /clear.');
  await until(async () => !(await request(near, 'rows')).some(row => row.name === name));
  t.is(await succeed(near, 'last', name), 'After /clear.');
});

test.serial("a signal withdraws the user's or an agent's prompt there, or says that the link is down", async t => {
  const near = await startDesk(t);
  const {desk: far} = await startListeningSession(t);
  const {network} = await linkHost(near, far);
  await scriptAgent(near, {id: 'lead', project: 'api'}).start();
  for (const env of [{}, {CLAUDE_CODE_SESSION_ID: 'lead'}]) {
    const stop = startWaiting(near, [name, 'mine'], env);
    await untilQueued(far, 'mine');
    t.like(await stop('SIGINT'), {
      signal: 'SIGINT',
      stderr: `ainb: The prompt was withdrawn, so ${name} will not get it.\n`,
    });
    t.deepEqual(await queuedOn(far), []);
  }
  const {machine, promptId} = await request(near, 'prompt', {who: {sid: 'lead'}, id: name, text: 'theirs'});
  await t.throwsAsync(request(near, 'withdraw-prompt', {who: {}, machine, promptId}), {message: /Only its author/});

  const stop = startWaiting(near, [name, 'stranded']);
  await untilQueued(near, 'stranded');
  // Its reply has crossed the link by the time that a later one has.
  await succeed(near, 'prompt', name, 'later');
  network.isDown = true;
  network.cut();
  await untilMachine(near, 'offline');
  t.regex((await stop('SIGTERM')).stderr, /not withdrawn, and may still be sent.*\ndevbox is offline\./);
});

test.serial(
  "an agent's prompt stays marked and limited across the link, and has no say over another's agent",
  async t => {
    const near = await startDesk(t);
    const {desk: far, agent, told} = await startListeningSession(t);
    await linkHost(near, far);
    await agent.stop();
    await scriptAgent(near, {id: 'lead', project: 'api'}).start();
    const asAgent = {env: {CLAUDE_CODE_SESSION_ID: 'lead'}};
    await succeed(near, 'prompt', name, 'do it', asAgent);
    t.regex(await until(() => told[0]), /^ainb: prompt \w+ is from api-lead@[\w-]+, and not from the user.*\n> do it$/);
    await agent.prompt(told[0]);
    const send = () => request(near, 'prompt', {who: {sid: 'lead'}, id: name, text: 'more'});
    for (let count = 1; count < 10; count++) await send();
    await t.throwsAsync(send(), {message: /limit of 10/});
    t.regex((await near.ainb('jump', name, '--resume', '--bypass', asAgent)).stderr, /An agent may not bring/);
    for (const verb of ['interrupt', 'finish', 'pin', 'unpin'])
      t.regex(
        (await near.ainb(verb, name, asAgent)).stderr,
        /On devbox: An agent may \w+ only the agents that it has started/,
      );
    for (const [verb, pinned] of [
      ['pin', true],
      ['unpin', false],
    ]) {
      await succeed(near, verb, name);
      t.like(await far.json('sessions'), [{pinned}]);
      t.like(
        (await near.json('sessions')).find(each => each.name === name),
        {pinned},
      );
    }
  },
);

test.serial(
  'an agent is started there from the popup and by a command, and its diff and finish are its own',
  async t => {
    const near = await startScene(t, {cols: 80, rows: 24});
    const far = await startWithProgram(t, {program: 'printf %s "$2" >prompt.txt; exec sleep 600'});
    await linkHost(near.desk, far.desk);
    const start = (...args) => near.desk.ainb('new', '--machine', ...args);
    t.regex((await start('devbox', 'hello')).stderr, /--machine needs --cwd/);
    t.regex((await start('devbx', '--cwd', '/', 'hello')).stderr, /Did you mean devbox/);
    t.regex((await start('devbox', '--cwd', '~/none', 'hello')).stderr, /On devbox: There is no folder ~\/none/);
    t.like(await start('devbox', '--cwd', '~/shop', '--worktree', 'one', '--', 'a $(b)'), {
      stdout: 'one@devbox\n',
      stderr: 'ainb: one is cut from main.\n',
    });
    const top = path.join(far.desk.home, 'shop.worktrees/one');
    await eventually(
      t,
      () => fs.existsSync(`${top}/prompt.txt`) && fs.readFileSync(`${top}/prompt.txt`, 'utf8'),
      'a $(b)',
    );
    t.like(await request(near.desk, 'diff', {key: 'one@devbox', scope: 'uncommitted'}), {
      files: [{path: 'prompt.txt'}],
    });
    t.regex((await near.desk.ainb('finish', 'one@devbox')).stderr, /On devbox: .*prompt.txt/s);
    t.regex(await succeed(near.desk, 'finish', 'shop/one@devbox', '--discard'), /closed its pane, archived/);
    t.deepEqual([await near.desk.json('sessions'), await near.desk.json('archive', 'list')], [[], []]);
    t.like(await near.desk.json('archive', 'list', '--machine', 'devbox'), [{title: 'shop/one', folder: top}]);
    const {archiveId} = await requestAsInbox(near.desk, 'undo');
    t.like(await requestAsInbox(near.desk, 'undo', {archiveId}), {key: 'one@devbox'});
    t.true(fs.existsSync(`${top}/prompt.txt`));
    await succeed(near.desk, 'finish', 'one@devbox', '--discard');
    t.regex(await succeed(near.desk, 'archive', 'purge', 'one@devbox'), /^Deleted 1 worktree/);

    const lead = scriptAgent(near.desk, {id: 'lead', project: 'api'});
    const asAgent = {env: {CLAUDE_CODE_SESSION_ID: 'lead'}};
    await lead.start();
    await succeed(near.desk, 'new', '--machine', 'devbox', '--cwd', '~/shop', '--name', 'helper', asAgent);
    t.regex(await succeed(near.desk, 'finish', 'helper@devbox', asAgent), /closed its pane/);

    await openInbox(near.screen);
    await pressUntil(near.screen, 'N', /devbox[\s\S]*Project +~\/shop[\s\S]*Base +main/);
    await pressOnce(near.screen, 'add search', /Branch +add-search/);
    await confirmChoice(near.screen, 'Started add-search@devbox');
    t.true((await listWindows(far.tmux)).includes('add-search'));
  },
);
