import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {copyPlugin} from '../support/checkout.js';
import {startDesk} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {rowCount} from '../support/events.js';
import {untilPublished} from '../support/scenes.js';

const names = ["keys' call", 'popup', 'count', 'waiting hook', 'listener'];

test('doctor names each shell path that is broken, and no other', async t => {
  const desk = await startDesk(t);
  const plugin = copyPlugin(desk);
  const tmux = await desk.startTmux({plugin: false});
  desk.ainb = (...args) =>
    desk.run(
      path.join(plugin, 'bin/ainb'),
      args.filter(arg => typeof arg === 'string'),
      {pane: '%0'},
    );
  await desk.ainb('setup');
  await untilPublished(tmux);
  const failing = async () => {
    const checks = await runDoctor(t, desk);
    return names.filter(name => !checks[name].startsWith('ok'));
  };
  /** Each file keeps its time, so that the edit does not count as an update. */
  const whileEdited = async (files, from, to) => {
    const originals = files.map(file => ({file, text: fs.readFileSync(file, 'utf8'), ...fs.statSync(file)}));
    const write = change => {
      for (const {file, text, mtimeMs} of originals) {
        fs.writeFileSync(file, change(text));
        fs.utimesSync(file, mtimeMs / 1000, mtimeMs / 1000);
      }
    };
    t.true(originals.every(({text}) => text.includes(from)));
    write(text => text.replace(from, () => to));
    return failing().finally(() => write(text => text));
  };
  const [inPlugin, installed] = [name => path.join(plugin, name), name => path.join(desk.ainbHome, 'hooks', name)];

  t.deepEqual(await failing(), []);
  t.deepEqual(await whileEdited([inPlugin('tmux/key.sh')], 'socket=${TMUX', 'socket=${NONE'), ["keys' call"]);
  t.deepEqual(await whileEdited([inPlugin('tmux/popup.sh')], 'popup "$terminal"', 'popup /no/tty'), ['popup']);
  t.deepEqual(await whileEdited([inPlugin('bin/ainb')], 'ask_daemon count', 'ask_daemon x'), ['count']);
  t.deepEqual(await whileEdited([installed('ask.sh')], '= wait ]', '= never ]'), ['waiting hook']);
  t.deepEqual(await whileEdited([installed('listen.sh')], 'line <&4', 'line </dev/null'), ['listener']);
  // What `command exec` does in bash 3.2: the inner function's arguments take the place of the caller's.
  const calls = [inPlugin('hooks/call.sh'), installed('call.sh')];
  t.deepEqual(await whileEdited(calls, '  send_call "$@"', '  send_call 2'), [
    "keys' call",
    'popup',
    'count',
    'listener',
  ]);
  t.deepEqual(await failing(), []);
  t.is(rowCount(desk), 0);
});
