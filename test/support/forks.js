import fs from 'node:fs';
import path from 'node:path';
import {describeFiles} from './history.js';
import {startInRepository, succeed} from './lifecycle.js';
import {eventually} from './poll.js';

/**
 * Forks a real agent after one turn. `isOwnMeans`: it forks the conversation itself. `asksFirst`: it opens with a dialog.
 * `isTypedLater`: the fork gets its prompt in its pane.
 */
export const checkFork = async (t, prepare, name, {isOwnMeans, asksFirst, isTypedLater}) => {
  const {desk, tmux, model, shop, findIn} = await startInRepository(t, prepare, name);
  const run = (...args) => succeed(desk, ...args, {cwd: shop.top});
  const untilDone = async record => {
    if (asksFirst && (await run('wait', record.name, '--timeout', '120')).endsWith('blocked'))
      await (await findIn(record.pane)).untilStarted();
    t.is(await run('wait', record.name, '--timeout', '120'), `${record.name} done`);
  };
  model.on('first-task', {text: 'The first reply.'});
  await untilDone(JSON.parse(await run('new', '--agent', name, '--worktree', 'one', '--json', 'first-task')));
  const [first] = await desk.json('sessions');
  fs.writeFileSync(path.join(first.cwd, 'work.txt'), 'not committed\n');

  model.on('other-way', {text: 'The reply of the fork.'});
  const started = JSON.parse(await run('fork', 'one', '--json', ...(isTypedLater ? [] : ['other-way'])));
  if (isTypedLater) {
    await tmux.untilPane(started.pane, 'The first reply.', {timeout: 120_000});
    await (await findIn(started.pane)).turn('other-way');
  }
  await untilDone(started);
  const {text} = model.requests.findLast(({prompt}) => prompt.includes('other-way'));
  t.regex(text, /first-task[\s\S]*The first reply\.[\s\S]*other-way/);
  t.is(text.includes('You take over from another agent'), !isOwnMeans);
  t.deepEqual(describeFiles(started.cwd), describeFiles(first.cwd));

  const describe = ({name: each, cwd, state, session_id}) => [each, cwd, state, session_id === first.session_id];
  await eventually(t, async () => (await desk.json('sessions')).map(describe).sort(), [
    ['one', first.cwd, 'done', true],
    ['one-fork', started.cwd, 'done', false],
  ]);
  t.deepEqual(
    [await run('last', 'one'), await run('last', 'one-fork')],
    ['The first reply.', 'The reply of the fork.'],
  );
  t.like(await desk.json('turns', 'one'), [{prompt: 'first-task'}, undefined]);
};
