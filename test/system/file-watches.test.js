import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {FileWatches} from '../../dist/system/file-watches.js';
import {startDesk} from '../support/desk.js';
import {eventually} from '../support/poll.js';

test('a file is followed from before its folder exists, and no other file beside it is', async t => {
  const desk = await startDesk(t);
  const file = path.join(desk.home, 'chats/log');
  let changes = 0;
  const watches = new FileWatches(() => changes++);
  t.teardown(() => watches.follow([]));
  const steps = [() => desk.folder('chats'), () => desk.write(file, ''), () => fs.appendFileSync(file, 'more')];
  for (const [index, step] of steps.entries()) {
    watches.follow([file]);
    desk.write('other', `${index}`);
    step();
    await eventually(t, () => changes, index + 1);
  }
});
