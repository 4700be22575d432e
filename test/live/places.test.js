// A session is not always one process that can be seen in its pane and its folder.
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants, signal} from '../support/processes.js';
import {allowRequest, openInbox, startLiveScene, untilCounts} from '../support/scenes.js';

const blocked = {unread: 1, blocked: 1};
const sandbox = ['unshare', '--pid', '--fork', '--mount-proc'];
const rows = desk => async () => (await desk.json('sessions')).map(({state, pane}) => [state, pane]);

const resumes = {
  claude: [prepareClaude, id => ['--resume', id]],
  codex: [prepareCodex, id => ['resume', id]],
  opencode: [prepareOpenCode, id => ['--session', id]],
};

for (const [name, [prepare, resume]] of Object.entries(resumes)) {
  test.serial(`${name}: with one conversation in two panes, one quits and the other stays blocked`, async t => {
    const {desk, tmux, screen, launch} = await startLiveScene(t, prepare, `--${name}`);
    const first = await launch();
    await first.turn();
    const [{session_id: id, name: firstName}] = await desk.json('sessions');
    const second = await launch({args: resume(id)});
    await second.requestPermission();
    await until(async () => (await tmux.option('@ainb_blocked')) === '1');
    await desk.ainb('read', '--all');
    await tmux.run('kill-pane', '-t', first.pane);
    await eventually(t, rows(desk), [['blocked', second.pane]]);
    await untilCounts(tmux, blocked);
    t.is((await desk.ainb('jump', id, '--client', screen.client)).code, 0);
    t.is(await screen.pane(), second.pane);
    const [{name: survivor}] = await desk.json('sessions');
    t.is((await desk.json('mail', 'whoami', '--sid', firstName)).name, survivor);
  });
}

test.serial('codex: a request that two panes show counts once, and still counts when the first has gone', async t => {
  const {desk, tmux, launch} = await startLiveScene(t, prepareCodex, '--codex');
  const first = await launch();
  await first.turn();
  const second = await launch({args: ['resume', '--last']});
  await first.requestPermission();
  await second.untilDialog();
  const waiting = async () => (await desk.json('list')).map(({pane}) => pane);
  t.deepEqual(await waiting(), [first.pane]);
  await tmux.run('kill-pane', '-t', first.pane);
  await eventually(t, waiting, [second.pane]);
});

test.serial('claude: each of two sandboxes with the same pid is true while it lives, and after it dies', async t => {
  const {desk, tmux, screen, launch} = await startLiveScene(t, prepareClaude, '--claude');
  const api = await launch({prefix: sandbox, cwd: desk.folder('api')});
  const web = await launch({prefix: sandbox, cwd: desk.folder('web')});
  for (const agent of [api, web]) {
    await agent.requestPermission();
    await untilCounts(tmux, blocked);
    await agent.interrupt();
    await untilCounts(tmux, {});
  }
  await api.requestPermission();
  await web.requestPermission();
  await eventually(t, rows(desk), [
    ['blocked', api.pane],
    ['blocked', web.pane],
  ]);
  await openInbox(screen, 'touch approved.txt');
  await allowRequest(screen);
  await api.until('Mock reply.');
  signal(web.pid(), 'SIGKILL');
  await untilCounts(tmux, {unread: 1});

  const [done, gone] = await desk.json('sessions');
  t.like(
    [done, gone],
    [
      {project: 'api', state: 'done'},
      {project: 'web', state: 'gone'},
    ],
  );
  t.regex((await desk.ainb('mail', 'send', `s/${done.name}`, 'hello there', '--kind', 'ask')).stdout, /w[ao]k/i);
  await until(() => api.model.requests.some(({text}) => text.includes('hello there')));
  t.regex((await desk.ainb('jump', gone.name, '--resume')).stderr, /ran in a sandbox, and is not resumed outside it/);
});

test.serial("gemini: behind a container's client, the jump goes to that pane, or offers it", async t => {
  const {desk, tmux, screen, launch} = await startLiveScene(t, prepareGemini, '--gemini');
  // The container is a pid namespace whose terminal is served from inside, so its agent is no child of any pane.
  const box = await desk.startTmux({plugin: false});
  const gemini = await launch({tmux: box, prefix: ['env', '-u', 'TMUX', '-u', 'TMUX_PANE', ...sandbox]});
  const attach = `TMUX= tmux -S ${box.socket} attach -t work`;
  await tmux.newPane();
  const unknownClient = await tmux.newPane({command: attach});
  await gemini.requestPermission();
  await untilCounts(tmux, blocked);
  const [{name}] = await desk.json('sessions');
  const jump = (...flags) => desk.ainb('jump', name, '--client', screen.client, ...flags);
  t.regex((await jump()).stderr, new RegExp(`fits?: ${unknownClient} \\(main:\\d\\)\\.`));

  desk.write(`${desk.bin}/docker`, `#!/bin/sh\n${attach}\n`, {mode: 0o755});
  const client = await tmux.newPane({command: 'docker exec -it box gemini'});
  await eventually(t, rows(desk), [['blocked', client]]);
  t.is((await jump()).code, 0);
  t.is(await screen.pane(), client);

  await tmux.run('kill-pane', '-t', client);
  t.is((await jump('--pane', unknownClient)).code, 0);
  t.deepEqual(await rows(desk)(), [['blocked', unknownClient]]);
  for (const {pid} of listDescendants(Number(await box.format('#{pane_pid}', gemini.pane)))) signal(pid, 'SIGKILL');
  await untilCounts(tmux, {});
});

test.serial(
  'codex: sessions in worktrees that their processes never entered have one row each, on their panes',
  async t => {
    const {desk, launch} = await startLiveScene(t, prepareCodex, '--codex');
    const cwd = desk.folder('project');
    await desk.run('sh', ['-c', 'git init && git -c user.name=a -c user.email=a@b commit --allow-empty -m one'], {cwd});
    const agents = [];
    for (const args of [['--worktree'], [], ['--worktree']]) {
      agents.push(await launch({args}));
      await agents.at(-1).turn();
    }
    await eventually(
      t,
      rows(desk),
      agents.map(({pane}) => ['done', pane]),
    );
    t.deepEqual(
      (await desk.json('sessions')).map(({worktree}) => !!worktree),
      [true, false, true],
    );
  },
);
