import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {repo} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {startWithProgram} from '../support/lifecycle.js';
import {interleave, nodeStart, runTimed, sized, timeRun, timeRunToScreen} from './tools.js';

/** Long enough for `ainb wait` to have started, and to be waiting. */
const connectsWithinMs = 700;

const fillFolder = (folder, count) => {
  for (let index = 0; index < count; index++) {
    const inner = path.join(folder, `${Math.floor(index / 100)}`);
    if (index % 100 === 0) fs.mkdirSync(inner, {recursive: true});
    fs.writeFileSync(path.join(inner, `${index}.o`), '');
  }
};

export async function measure(t) {
  const {desk, tmux, screen, shop} = await startWithProgram(t);
  const pane = await tmux.newPane({session: 'work'});
  const agent = scriptAgent(desk, {pane});
  const hook = [desk, path.join(repo, 'hooks/notify.sh'), []];
  const env = {AINB_AGENT: 'claude', ...tmux.paneEnv(pane)};
  const stop = {input: sized('Stop', 1024, {session_id: agent.id, cwd: agent.cwd}), env};
  const {badge, wait} = await interleave(40, {
    async badge() {
      await agent.prompt();
      await delay(connectsWithinMs);
      return timeRunToScreen(screen, '📥 1', ...hook, stop);
    },
    async wait() {
      await agent.prompt();
      const exited = desk.ainb('wait', agent.id).then(({stdout}) => {
        if (!stdout.endsWith(' done\n')) throw new Error(`ainb wait printed ${stdout}`);
        return performance.timeOrigin + performance.now();
      });
      await delay(connectsWithinMs);
      const {startedAt} = await runTimed(...hook, stop);
      return (await exited) - startedAt;
    },
  });
  const ainb = (...args) => timeRun(desk, path.join(repo, 'bin/ainb'), args);
  const starts = await interleave(10, {
    floor: () => nodeStart(desk),
    start: () => ainb('new', '--cwd', shop.top, '--worktree', 'work', '--name', 'work', '--json'),
    finish: () => ainb('finish', 'work'),
  });
  const finishWith = (folder, count) => async () => {
    await ainb('new', '--cwd', shop.top, '--worktree', 'work', '--name', 'work', '--json');
    fillFolder(path.join(desk.home, 'shop.worktrees/work', folder), count);
    const took = await ainb('finish', 'work');
    // This returns once the files are deleted, so that deleting them slows down no other sample.
    await ainb('archive', 'purge');
    return took;
  };
  shop.commit({'.gitignore': 'cache/\nnode_modules/\n*.o\n', 'objects/tracked': ''});
  const ignored = await interleave(7, {
    none: finishWith('cache', 0),
    kept: finishWith('cache', 50_000),
    dropped: finishWith('node_modules', 50_000),
    scattered: finishWith('objects', 50_000),
  });
  return [
    {name: 'Hook start to the exit of `ainb wait`', ours: wait, floor: badge},
    {name: '`ainb new` with a worktree', ours: starts.start, floor: starts.floor},
    {name: '`ainb finish` with that worktree', ours: starts.finish, floor: starts.floor},
    {name: 'The same with 50,000 files in an ignored folder', ours: ignored.kept, floor: ignored.none},
    {name: 'The same with them in node_modules', ours: ignored.dropped, floor: ignored.none},
    {name: 'The same with each ignored by its own name', ours: ignored.scattered, floor: ignored.none},
  ];
}
