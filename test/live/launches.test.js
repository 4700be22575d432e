// How an agent was started decides how it is resumed, and whether each of its runs is news.
import fs from 'node:fs';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants, untilDead} from '../support/processes.js';
import {openInbox, startLiveScene, untilCounts} from '../support/scenes.js';

const agents = {
  claude: {
    prepare: prepareClaude,
    folder: ['CLAUDE_CONFIG_DIR', 'mkdir other && cp .claude.json other/'],
    flags: ['--model', 'claude-haiku-4-5'],
    bypass: ['--allowedTools', 'Bash'],
    secret: ['--settings', '{"env":{"TOKEN":"hunter2"}}'],
    script: 'claude -p',
  },
  codex: {
    prepare: prepareCodex,
    folder: ['CODEX_HOME', 'mkdir other && cp .codex/config.toml other/'],
    flags: ['-m', 'mock-model-two'],
    bypass: ['--yolo'],
    script: 'codex exec --skip-git-repo-check --dangerously-bypass-hook-trust',
  },
  gemini: {
    prepare: prepareGemini,
    folder: ['GEMINI_CLI_HOME', 'mkdir other && cp -R .gemini other/'],
    flags: ['-m', 'gemini-2.5-pro'],
    bypass: ['--yolo'],
    script: 'gemini -p',
    piped: 'gemini',
  },
  opencode: {
    prepare: prepareOpenCode,
    folder: ['XDG_DATA_HOME', 'mkdir other'],
    flags: ['--agent', 'plan'],
    bypass: ['--auto'],
    script: 'opencode run',
  },
  copilot: {
    prepare: prepareCopilot,
    folder: ['COPILOT_HOME', 'mkdir other && cp .copilot/config.json other/'],
    flags: ['--deny-tool=write'],
    bypass: ['--allow-all-tools'],
    script: 'copilot -p',
    piped: 'copilot',
  },
};

for (const [name, {prepare, folder, flags, bypass, secret = [], script, piped}] of Object.entries(agents)) {
  test.serial(`${name}: it is resumed as it was started, but skips permissions only if the user says so`, async t => {
    const {desk, tmux, screen, launch} = await startLiveScene(t, prepare, `--${name}`);
    const [variable, copy] = folder;
    const env = {[variable]: `${desk.home}/other`, DEPLOY_TOKEN: 'hunter2'};
    desk.write('.codex/config.toml', `\n[projects."${desk.folder('project')}"]\ntrust_level = "trusted"\n`, {
      flag: 'a',
    });
    await desk.run('sh', ['-c', copy]);
    await desk.ainb('install', `--${name}`, {env});
    const agent = await launch({env, args: [...bypass, ...flags, ...secret]});
    await agent.turn('remember-me');
    await eventually(t, async () => (await desk.json('list')).map(({summary}) => summary), ['Mock reply.']);
    const [{name: session}] = await desk.json('sessions');
    const programsIn = async pane => listDescendants(Number(await tmux.format('#{pane_pid}', pane)));
    const resumedAs = async pane => {
      await tmux.untilPane(pane, 'remember-me', {timeout: 60_000});
      return (await programsIn(pane)).map(({command}) => command).join('\n');
    };
    const close = async pane => {
      const own = (await programsIn(pane)).filter(({command}) => command.includes(flags.join(' ')));
      await tmux.run('kill-pane', '-t', pane);
      // Until it has exited, an agent may still fire a hook that brings its session back.
      await Promise.all(own.map(({pid}) => untilDead(pid)));
      // OpenCode waits a minute for a lock that a killed one has left.
      fs.rmSync(`${desk.home}/.local/state/opencode/locks`, {recursive: true, force: true});
      await until(async () => (await desk.json('sessions')).every(({state}) => state === 'gone'));
    };

    await close(agent.pane);
    await openInbox(screen, 'gone');
    screen.press('Enter');
    await screen.until(`2. Resume it with ${bypass.join(' ')} again`);
    await screen.pressAlone('2', 'Enter');
    const pane = await until(async () => (await desk.json('sessions')).find(({state}) => state !== 'gone')?.pane);
    t.true((await resumedAs(pane)).includes([...flags, ...bypass].join(' ')));

    await close(pane);
    t.like(await desk.ainb('jump', session, '--resume', '--client', screen.client), {code: 0, stderr: ''});
    const command = await resumedAs(await screen.pane());
    t.deepEqual([command.includes(flags.join(' ')), command.includes(bypass[0])], [true, false]);
    t.false(JSON.stringify(desk.sql('SELECT * FROM ainb_sessions')).includes('hunter2'));
  });

  test.serial(`${name}: a loop of scripted runs leaves one item and one row, which then expire`, async t => {
    const {desk, tmux} = await startLiveScene(t, prepare, `--${name}`);
    const runs = name === 'claude' ? '1 2 3 4 5 6' : '1 2';
    const run = piped ? `case $run in 1) ${script} job1 ;; *) echo job2 | ${piped} ;; esac` : `${script} "job$run"`;
    const command = `for run in ${runs}; do ${run}; done; touch ~/finished; exec sh`;
    const pane = await tmux.newPane({cwd: desk.folder('project'), command});
    await until(() => fs.existsSync(`${desk.home}/finished`), {timeout: 120_000});
    await eventually(t, async () => (await desk.json('sessions')).map(each => [each.state, each.pane, !!each.item]), [
      ['gone', pane, true],
    ]);
    await untilCounts(tmux, {unread: 1});
    desk.write(`${desk.ainbHome}/config.toml`, '[notifyd]\nscripted_minutes = 0.02\n');
    await untilCounts(tmux, {});
    t.deepEqual(await desk.json('sessions'), []);
    // A prompt and a reply for each run.
    t.is((await desk.json('history')).length, 2 * runs.split(' ').length);
  });
}
