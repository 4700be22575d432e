// `npm run picture` writes the README's animation to docs/inbox.svg.
// `npm run picture -- FOLDER [THEME [SIZE...]]` writes every screen to FOLDER instead, on a dark and a light terminal.
import fs from 'node:fs';
import path from 'node:path';
import {repo} from '../support/desk.js';
import {until} from '../support/poll.js';
import {captureScreen, drawAnimation, drawPicture, schemes} from './svg.js';
import {tour} from './tour.js';

const animated = ['list', 'marked request', 'by project', 'conversation', 'diff', 'comment', 'form', 'sidebar'];

/** Colours and a row's counts come after the text. */
const untilStill = async screen => {
  let last = {raw: '', at: 0};
  await until(() => {
    if (screen.raw() !== last.raw) last = {raw: screen.raw(), at: Date.now()};
    return Date.now() - last.at > 400;
  });
};

const writeAnimation = async () => {
  const file = path.join(repo, 'docs/inbox.svg');
  const frames = [];
  await tour({cols: 120, rows: 35, theme: 'catppuccin'}, async (name, screen) => {
    if (!animated.includes(name)) return;
    await untilStill(screen);
    frames.push({...captureScreen(screen), seconds: name === 'list' ? 4 : 2.5});
  });
  fs.writeFileSync(file, drawAnimation(frames, 'The inbox with fifteen agents, a review, a new agent and the sidebar'));
  console.log(`Wrote ${path.relative(process.cwd(), file)}`);
};

const writeScreens = async (folder, theme, size) => {
  const [cols, rows] = size.split('x').map(Number);
  fs.mkdirSync(folder, {recursive: true});
  await tour({cols, rows, theme}, async (name, screen) => {
    await untilStill(screen);
    for (const [shade, scheme] of Object.entries(schemes)) {
      const file = `${theme}-${size}-${shade}-${name.replaceAll(' ', '-')}.svg`;
      fs.writeFileSync(path.join(folder, file), drawPicture(captureScreen(screen, scheme), name));
    }
  });
};

const [folder, theme = 'terminal', ...sizes] = process.argv.slice(2);
if (!folder) await writeAnimation();
else
  for (const size of sizes.length > 0 ? sizes : ['200x50', '120x35', '80x24', '50x30'])
    await writeScreens(folder, theme, size);
