import fs from 'node:fs';
import test from 'ava';
import {ActivityProbe} from '../../../dist/sessions/observe/activity-probe.js';
import {startDesk} from '../../support/desk.js';
import {until} from '../../support/poll.js';

test('output leaves a pane still; a key, its closing, and a change to a log do not', async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  const id = await tmux.newPane({command: 'exec cat'});
  const [tty, log] = [await tmux.format('#{pane_tty}', id), desk.write('log', '')];
  fs.utimesSync(tty, 1, 1);
  const watch = (...files) => new ActivityProbe(files, Date.now());
  const [ofPane, ofLog] = [watch(tty), watch(log, '', `${log}/below`)];
  fs.writeFileSync(tty, 'spinning');
  await tmux.untilPane(id, 'spinning');
  // On macOS, printing also moves the ctime.
  fs.utimesSync(tty, 1, 2);
  t.deepEqual([ofPane.isBroken(), ofLog.isBroken()], [false, false]);
  fs.appendFileSync(log, 'more');
  t.true(ofLog.isBroken());
  await tmux.keys(id, 'Enter');
  await until(() => ofPane.isBroken());
  fs.utimesSync(tty, 1, 1);
  const ofClosing = watch(tty);
  await tmux.run('kill-pane', '-t', id);
  await until(() => ofClosing.isBroken());
});
