import {makeRepository} from '../support/git.js';
import {payload} from '../support/recordings.js';
import {closeInbox, openInbox, startScene, untilSelected} from '../support/scenes.js';
import {filesOf} from './review.js';
import {interleave, nodeStart, timeToScreen} from './tools.js';

const cursorLine = screen => screen.lines().findLast(line => /│ ?> /.test(line));

/** From a key until the cursor is on another line. The line's age is left out, since that changes by itself. */
const timeMove = (screen, key) => {
  const place = () => cursorLine(screen)?.replace(/\d+[sm] │$/, '');
  const before = place();
  return timeToScreen(
    screen,
    () => ![before, undefined].includes(place()),
    () => screen.press(key),
  );
};

export async function measure(t) {
  const {desk, screen} = await startScene(t, {cols: 200, rows: 50});
  const checkout = makeRepository(desk, 'api', filesOf('old'));
  checkout.write(filesOf('new'));
  await desk.hook('claude', payload('claude', 'Stop', {session_id: 'api-id', cwd: checkout.top}));
  for (let index = 1; index < 200; index++)
    await desk.hook(
      'claude',
      payload('claude', 'Stop', {session_id: `s${index}`, cwd: desk.folder(`project${index}`)}),
    );
  const floor = () => nodeStart(desk);

  await openInbox(screen, '200 done');
  const list = await interleave(150, {floor, key: () => timeMove(screen, 'j')}, 30);
  await closeInbox(screen, 'Escape');

  // Each popup starts a new thread, which is loading its grammars while the first keys come.
  const [firstPages, firstKeys, pages] = [[], [], []];
  const review = async () => {
    await openInbox(screen, 'project1 ');
    await screen.pressAlone('/', 'api', 'Enter');
    await untilSelected(screen, 'api/main');
    await screen.until('D diff');
    firstPages.push(await timeToScreen(screen, 'export const value0', () => screen.press('D')));
    for (const key of [']', 'j', 'j', 'j']) firstKeys.push(await timeMove(screen, key));
    for (let page = 0; page < 5; page++) pages.push(await timeMove(screen, 'PageDown'));
    await closeInbox(screen, 'C-c');
  };
  const diff = await interleave(20, {floor, review}, 300);
  return [
    {name: 'A key in the list of 200 agents', ours: list.key, floor: list.floor},
    {name: 'D to the first page of a 10,000-line diff, in a new popup', ours: firstPages.slice(-20), floor: diff.floor},
    {name: 'Its first four keys, while the colours are worked out', ours: firstKeys.slice(-80), floor: diff.floor},
    {name: 'A page down in it, in two columns', ours: pages.slice(-100), floor: diff.floor},
  ];
}
