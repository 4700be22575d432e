import path from 'node:path';
import {repo} from '../support/desk.js';
import {closeInbox, startScene, untilClosed} from '../support/scenes.js';
import {interleave, nodeStart, timeRun, timeToScreen} from './tools.js';

/** The list must answer a key, so this times prefix+I, its first frame, `j`, and the frame after that. */
export const timePopup = async (screen, firstFrames = []) => {
  const opening = await timeToScreen(screen, /│> [!✓]/, () => screen.prefix('I'));
  const answering = await timeToScreen(screen, /│ {2}[!✓].*\n.*│> [!✓]/, () => screen.press('j'));
  firstFrames.push(opening);
  await closeInbox(screen, 'Escape');
  return opening + answering;
};

/** What tmux, a shell and the reading of the screen take of that time. */
const timeBarePopup = async screen => {
  const opening = await timeToScreen(screen, 'BARE-1', () => screen.prefix('B'));
  const answering = await timeToScreen(screen, 'BARE-2', () => screen.press('Enter'));
  screen.press('Enter');
  await untilClosed(screen);
  return opening + answering;
};

export async function measure(t) {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  const script = 'echo BARE-1; read -r _; echo BARE-2; read -r _';
  await tmux.run('bind-key', 'B', 'display-popup', '-E', '-w', '100%', '-h', '35', script);
  for (let index = 0; index < 20; index++)
    await (await addAgent(`project${index}`, {command: `echo PANE-${index}-; sh`})).ask();
  const floor = () => nodeStart(desk);
  const warmFrames = [];
  const warm = await interleave(
    40,
    {
      floor,
      popup: () => timePopup(screen, warmFrames),
      bare: () => timeBarePopup(screen),
      count: () => timeRun(desk, path.join(repo, 'bin/ainb'), ['count']),
      next: async () => {
        const time = await timeToScreen(screen, 'PANE-0-', () => screen.prefix('a'));
        screen.prefix('A');
        await screen.untilGone('PANE-0-');
        return time;
      },
    },
    60,
  );
  desk.write(path.join(desk.ainbHome, 'config.toml'), '[inbox]\nwarm = false\n');
  const firstFrames = [];
  const cold = await interleave(40, {floor, popup: () => timePopup(screen, firstFrames)}, 60);
  return [
    {name: 'prefix+I to the first frame, warm', ours: warmFrames.slice(-40), floor: warm.floor},
    {name: 'prefix+I to a list that answers keys, warm', ours: warm.popup, floor: warm.floor},
    {name: 'prefix+I to the first frame, cold', ours: firstFrames.slice(-40), floor: cold.floor},
    {name: 'prefix+I to a list that answers keys, cold', ours: cold.popup, floor: cold.floor},
    {name: 'The same for a popup that only runs `echo` and `read`', ours: warm.bare, floor: warm.floor},
    {name: 'prefix+a to the pane', ours: warm.next, floor: warm.floor},
    {name: 'ainb count', ours: warm.count, floor: warm.floor},
  ];
}
