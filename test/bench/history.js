// One agent takes 1,000 turns of five files each, in a repository of 20,000 files, and commits every 100 turns.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import path from 'node:path';
import {repo} from '../support/desk.js';
import {makeRepository} from '../support/git.js';
import {addTurnTaker} from '../support/history.js';
import {payload} from '../support/recordings.js';
import {openInbox, startScene} from '../support/scenes.js';
import {floorCommand, interleave, nodeStart, timeRun, timeToScreen} from './tools.js';

const [fileCount, turnCount, filesPerTurn] = [20_000, 1000, 5];
const nameOf = file => `src/${file % 400}/file${file}.js`;
/** 200 lines of 50 bytes. Their hashes keep git from compressing them better than it does code. */
const contentsOf = (file, edit = '') =>
  Array.from({length: 200}, (_, line) => {
    const text = `${file} ${line} ${line % 40 === 0 ? edit : ''}`;
    return `export const value${line} = '${createHash('sha256').update(text).digest('hex').slice(0, 20)}';\n`;
  }).join('');

const megabytesOf = folder => Number.parseInt(execFileSync('du', ['-sk', folder], {encoding: 'utf8'}), 10) / 1024;

export async function measure(t) {
  const {desk, screen} = await startScene(t);
  const shop = makeRepository(desk, 'shop', {'README.md': 'A shop.\n'});
  shop.git('config', 'gc.auto', '0');
  shop.commit(Object.fromEntries(Array.from({length: fileCount}, (_, file) => [nameOf(file), contentsOf(file)])));
  const agent = await addTurnTaker(desk, shop);
  for (let turn = 1; turn <= turnCount; turn++) {
    const files = Array.from({length: filesPerTurn}, (_, index) => (turn * filesPerTurn + index) * 3);
    await agent.turn(`Task ${turn}.`, Object.fromEntries(files.map(file => [nameOf(file), contentsOf(file, turn)])));
    if (turn % 100 === 50) shop.git('commit', '-qam', `Up to turn ${turn}`);
  }
  const stored = megabytesOf(path.join(desk.ainbHome, 'changes'));

  await openInbox(screen, /\d+ files/);
  const shows = turn => new RegExp(`Prompt: Task ${turn}\\.[\\s\\S]*\\+export const`);
  await timeToScreen(screen, '[Uncommitted]', () => screen.press('D'));
  await timeToScreen(screen, shows(turnCount), () => screen.press('<'));
  const diffs = await interleave(
    40,
    {
      floor: () => nodeStart(desk),
      popup: round => timeToScreen(screen, shows(turnCount - 1 - round), () => screen.press('<')),
      command: round =>
        timeRun(desk, path.join(repo, 'bin/ainb'), ['diff', agent.name, '--turn', `${1 + ((round * 23) % turnCount)}`]),
    },
    200,
  );

  const input = JSON.stringify(payload('claude', 'UserPromptSubmit', {session_id: agent.id, cwd: shop.top}));
  const prompts = await interleave(60, {
    floor: () => timeRun(desk, ...floorCommand, {input}),
    async hook() {
      const took = await timeRun(desk, path.join(repo, 'hooks/prompt.sh'), [], {input, env: {AINB_AGENT: 'claude'}});
      await agent.stop();
      await agent.settle();
      return took;
    },
  });
  return [
    {name: "The prompt's hook, which the agent waits for", ours: prompts.hook, floor: prompts.floor},
    {name: "`<` to an earlier turn's diff", ours: diffs.popup, floor: diffs.floor},
    {name: '`ainb diff --turn N`, for any turn', ours: diffs.command, floor: diffs.floor},
    {name: '`changes/` on disk after the 1,000 turns', ours: [stored], unit: 'MB'},
  ];
}
