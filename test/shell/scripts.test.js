import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {makeRepository} from '../support/git.js';
import {startWithProgram, succeed, useShell, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {startScene, untilCounts} from '../support/scenes.js';
import {request} from '../support/socket.js';

const shells = {
  bash: {file: '.bash_profile', direnv: 'eval "$(direnv hook bash)"', status: '$?'},
  zsh: {file: '.zshrc', direnv: 'eval "$(direnv hook zsh)"', status: '$?'},
  fish: {file: '.config/fish/config.fish', direnv: 'direnv hook fish | source', status: '$status'},
};

/** Its `claude` notes how it was run, says when it is continued, and exits with the number that it reads. */
const startWithClaude = async (t, shell, options) => {
  const scene = await startScene(t, options);
  const {desk, tmux} = scene;
  const program = `#!/bin/sh
    printf "%s\\n" "\${PWD##*/}|\${DATABASE_URL-}|\${ZDOTDIR-}\${XDG_DATA_DIRS-}\${AINB_SCRIPT-}|\${ANTHROPIC_MODEL-unset}|$*" >>~/runs
    trap 'echo continued' CONT; echo ready
    until read -r code; do :; done; exit "$code"\n`;
  desk.write(path.join(desk.bin, 'claude'), program, {mode: 0o755});
  await succeed(desk, 'install', '--claude');
  await useShell(desk, tmux, shell);
  const shop = makeRepository(desk, 'shop', {'.envrc': 'export DATABASE_URL=shop\n'});
  const file = path.join(desk.home, 'runs');
  let seen = 0;
  const nextRun = () =>
    until(() => fs.existsSync(file) && fs.readFileSync(file, 'utf8').split('\n')[seen]).finally(() => seen++);
  const start = (fields = {}) => request(desk, 'start', {who: {}, caller: {}, cwd: shop.top, ...fields});
  return {...scene, shop, nextRun, start};
};

test("a start that the user's shell holds up is blocked, until it goes on", async t => {
  const {desk, tmux, ainb} = await startWithProgram(t);
  desk.write('.profile', 'echo "Update? [Y/n]"; read -r _');
  await ainb('new', 'first');
  await untilCounts(tmux, {unread: 1, blocked: 1});
  const [{pane, state, summary}] = await desk.json('sessions');
  t.regex(`${state}: ${summary}`, /^blocked: Your shell has not started it/);
  await tmux.keys(pane, 'n', 'Enter');
  await untilCounts(tmux, {working: 1});
  t.like(await desk.json('sessions'), [{state: 'working', summary: 'Starting'}]);
});

for (const [shell, {file, direnv, status}] of Object.entries(shells)) {
  test(`${shell}: the agent has the user's alias and its own folder's variables, and a shell to go back to`, async t => {
    const {desk, tmux, shop, nextRun, start} = await startWithClaude(t, shell);
    desk.write(file, `${direnv}\nalias claude='claude --permission-mode plan'\ncd /\n`);
    // tmux was started in another project, under direnv.
    const billing = makeRepository(desk, 'billing', {'.envrc': 'export DATABASE_URL=billing\n'});
    for (const {top} of [shop, billing]) await desk.run('direnv', ['allow'], {cwd: top});
    const {stdout} = await desk.run('direnv', ['export', 'json'], {cwd: billing.top});
    for (const [name, value] of Object.entries(JSON.parse(stdout)))
      await tmux.run('set-environment', '-g', name, value);

    const prompt = String.raw`it's "$HOME" \n (x) !! {a,b} *`;
    const {pane} = await start({prompt});
    t.is(await nextRun(), `shop|shop||unset|--permission-mode plan -- ${prompt}`);
    await tmux.untilPane(pane.id, 'ready');
    await tmux.keys(pane.id, 'C-z');
    await tmux.untilPane(pane.id, /stopped|suspended/i);
    await tmux.keys(pane.id, 'echo "at $PWD, with $AINB_START."', 'Enter');
    await tmux.untilPane(pane.id, `at ${shop.top}, with .`);
    const [{state, name}] = await desk.json('sessions');
    t.deepEqual(
      [state, (await request(desk, 'plan-finish', {id: name})).steps],
      ['working', [`Close its pane ${pane.id}`]],
    );
    await tmux.keys(pane.id, `fg; echo "status ${status}"`, 'Enter');
    await tmux.untilPane(pane.id, 'continued');
    await tmux.keys(pane.id, '0', 'Enter');
    await tmux.untilPane(pane.id, 'status 0');
    await eventually(t, async () => (await desk.json('sessions'))[0].state, 'gone');

    // The set-up has the new folder's variables too, and the agent's shell sees what the set-up did.
    writeConfig(desk, '[worktrees]\nsetup = \'echo "set-up|${DATABASE_URL-none}" >>~/runs; direnv allow\'');
    await succeed(desk, 'machine', 'list');
    const second = await start({branch: 'work'});
    t.deepEqual([await nextRun(), await nextRun()], ['set-up|none', 'work|shop||unset|--permission-mode plan']);
    await tmux.untilPane(second.pane.id, 'ready');
    await tmux.keys(second.pane.id, '7', 'Enter');
    await untilCounts(tmux, {unread: 1});
    t.regex((await desk.json('list'))[0].summary, /exited with status 7/);
  });

  test(`${shell}: a resume goes through the alias, but gets no flag twice and no permission that was not chosen`, async t => {
    const {desk, tmux, shop, nextRun} = await startWithClaude(t, shell);
    const flags = ['--model', 'opus', '--add-dir', '/x y', '--dangerously-skip-permissions'];
    const command = [process.execPath, desk.write('first/claude', 'setInterval(() => {}, 1e6)'), ...flags];
    const pane = await tmux.newPane({cwd: shop.top, command});
    await until(async () => (await desk.json('sessions')).length === 1);
    const env = {CLAUDE_PID: await tmux.format('#{pane_pid}', pane), ANTHROPIC_MODEL: ''};
    const agent = scriptAgent(desk, {id: 'id', cwd: shop.top, pane, env});
    await agent.start();
    await agent.prompt();
    await request(desk, 'rows');
    await tmux.run('kill-pane', '-t', pane);

    const resume = async (definition, bypass) => {
      desk.write(file, `export ANTHROPIC_MODEL=mine\n${definition}\n`);
      const outcome = await until(() =>
        request(desk, 'jump', {who: {}, id: 'id', caller: {}, resume: true, bypass}).catch(() => null),
      );
      const run = await nextRun();
      await tmux.untilPane(outcome.pane.id, 'ready');
      await tmux.keys(outcome.pane.id, '0', 'Enter', 'echo "model $ANTHROPIC_MODEL"', 'Enter');
      await tmux.untilPane(outcome.pane.id, 'model mine');
      return run.replace('shop|||unset|', '');
    };
    const bypassing = "alias claude='claude --dangerously-skip-permissions --verbose'";
    t.is(await resume("alias claude='claude --model=opus'"), '--model=opus --add-dir /x y --resume id');
    t.notRegex(await resume(bypassing), /dangerously/);
  });
}

test("a function, fish's abbreviation, the default command's shell, and one that a start-up file execs", async t => {
  const {desk, tmux, nextRun, start} = await startWithClaude(t, 'bash');
  desk.write('.bashrc', 'claude() { command claude --from-bashrc "$@"; }\n');
  desk.write('.zshrc', 'alias claude="claude --from-zshrc"\n');
  desk.write('.config/fish/config.fish', 'abbr --add claude claude --from-fish\n');
  for (const [command, profile, flag] of [
    ['${SHELL}', '', '--from-bashrc'],
    ['exec zsh', '', '--from-zshrc'],
    ['', 'exec zsh', '--from-zshrc'],
    ['', 'exec fish', '--from-fish'],
  ]) {
    await tmux.run('set', '-g', 'default-command', command);
    desk.write('.bash_profile', profile);
    await start();
    t.is(await nextRun(), `shop|||unset|${flag}`, `${command}${profile}`);
  }
});

test('a second shell that a start-up file runs prepares the worktree and runs the agent, and does not hold up finishing', async t => {
  const {desk, tmux, nextRun, start} = await startWithClaude(t, 'bash');
  desk.write('.bash_profile', 'zsh');
  writeConfig(desk, "[worktrees]\nsetup = 'echo set-up >>~/runs'");
  await succeed(desk, 'machine', 'list');
  const {pane} = await start({branch: 'work'});
  t.deepEqual([await nextRun(), await nextRun()], ['set-up', 'work|||unset|']);
  await tmux.untilPane(pane.id, 'ready');
  await tmux.keys(pane.id, '0', 'Enter');
  await desk.ainb('wait', 'work', '--until', 'gone');
  t.regex(await succeed(desk, 'finish', 'work'), /closed its pane, archived/);
});

test('sh has no prompt while the agent runs, so Ctrl-Z does not stop that, and a shell follows it', async t => {
  const {desk, tmux, start} = await startWithClaude(t, 'sh');
  const {id: pane} = (await start()).pane;
  await tmux.untilPane(pane, 'ready');
  await tmux.keys(pane, 'C-z');
  await tmux.untilPane(pane, 'continued');
  await tmux.keys(pane, 'C-z');
  await tmux.untilPane(pane, /continued[\s\S]*continued/);
  await tmux.keys(pane, '7', 'Enter');
  await untilCounts(tmux, {unread: 1});
  t.regex((await desk.json('sessions'))[0].summary, /exited with status 7/);
  await tmux.keys(pane, 'echo "in ${PWD##*/}"', 'Enter');
  await tmux.untilPane(pane, 'in shop');
});
