import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {scriptModule} from '../support/claude-module.js';
import {repo} from '../support/desk.js';
import {startScene} from '../support/scenes.js';
import {floorCommand, interleave, sized, timeRun, timeRunToScreen} from './tools.js';

const hook = path.join(repo, 'hooks/notify.sh');

/** From the hook's start until another connection can read its row. */
export const timeToRow = (desk, input, env) =>
  timeRun(desk, hook, [], {input, env, database: path.join(desk.ainbHome, 'notifications.db')});

export async function measure(t) {
  const {desk, tmux, screen, addAgent} = await startScene(t, {config: 'set -g status-left "<#{@probe}>"'});
  await desk.ainb('install', '--claude');
  const {pane, id, cwd} = await addAgent('shop');
  const env = {AINB_AGENT: 'claude', CLAUDE_PID: `${process.pid}`, ...tmux.paneEnv(pane)};
  const event = (name, bytes = 1024) => sized(name, bytes, {session_id: id, cwd});
  const floor = input => () => timeRun(desk, ...floorCommand, {input});
  const [small, large] = [event('PostToolUse.Bash'), event('PostToolUse.Bash', 1 << 20)];
  const {hooks} = JSON.parse(fs.readFileSync(path.join(desk.home, '.claude/skills/ainb-hooks/hooks/hooks.json')));
  const inside = await scriptModule(desk, {id, cwd, pane, env});
  const timeEvent = async name => {
    const group = hooks[name.split('.')[0]]?.find(({matcher}) => new RegExp(matcher).test('Bash'));
    if (group) return timeRun(desk, 'sh', ['-c', group.hooks[0].command], {input: event(name), env});
    const input = JSON.parse(event(name));
    const start = performance.now();
    await inside.handle(input);
    return performance.now() - start;
  };
  const timeTurn = async () => {
    const calls = Array(10).fill(['PreToolUse.Bash', 'PostToolUse.Bash', 'PostToolBatch']).flat();
    let total = 0;
    for (const name of ['UserPromptSubmit', ...calls, 'Stop']) total += await delay(5).then(() => timeEvent(name));
    return total;
  };

  const kilobyte = await interleave(300, {
    floor: floor(small),
    hook: () => timeRun(desk, hook, [], {input: small, env}),
    row: () => timeToRow(desk, small, env),
  });
  // The floor is sampled as often as the hooks start, since a single sample after a pause is slower.
  const timeFloors = async () => {
    let total = 0;
    for (let count = 0; count < 12; count++) total += await delay(5).then(floor(small));
    return total / 12;
  };
  const turn = await interleave(40, {floor: timeFloors, ours: timeTurn}, 50);
  // A shell starts a command far more cheaply than an agent does, so this floor is the lowest there is.
  const fromShell = command => async () =>
    (await timeRun(desk, 'sh', ['-c', `for n in $(seq 50); do ${command} <~/input; done`, hook], {input: small, env})) /
    50;
  const looped = await interleave(20, {floor: fromShell("sh -c 'cat >/dev/null'"), hook: fromShell('"$0"')}, 50);
  const megabyte = await interleave(
    60,
    {floor: floor(large), hook: () => timeRun(desk, hook, [], {input: large, env})},
    40,
  );
  const badge = await interleave(
    60,
    {
      floor: floor(small),
      set: round =>
        timeRunToScreen(screen, `<${round}>`, desk, 'tmux', ['-S', tmux.socket, 'set', '-g', '@probe', `${round}`]),
      ours: round => {
        const [name, shown] = round % 2 === 0 ? ['UserPromptSubmit', '📥 [I]'] : ['Stop', '📥 1'];
        return timeRunToScreen(screen, shown, desk, hook, [], {input: event(name), env});
      },
    },
    70,
  );
  return [
    {name: 'Hook, 1 KB', ours: kilobyte.hook, floor: kilobyte.floor},
    {name: 'Hook, 1 KB, back to back from a shell', ours: looped.hook, floor: looped.floor},
    {name: 'Hook, 1 MB', ours: megabyte.hook, floor: megabyte.floor},
    {name: "All that ainb adds to Claude Code's turn of ten tool calls", ...turn},
    {name: 'Hook start to committed row', ours: kilobyte.row, floor: kilobyte.floor},
    {
      name: 'Hook start to badge',
      ours: badge.ours,
      floor: badge.set.map((time, index) => time + badge.floor[index]),
    },
  ];
}
