import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {startProgram} from '../support/mail.js';
import {eventually, until} from '../support/poll.js';
import {startScene} from '../support/scenes.js';

const summaries = async desk => (await desk.json('list')).map(({summary}) => summary.replace(/\d+s/, 'Ns'));

test('each note is an item of its own, which leads to its pane and is no session', async t => {
  const {desk, tmux, screen} = await startScene(t);
  const pane = await tmux.newPane({session: 'work'});
  await desk.ainb('notify', 'built', '1.10', {pane});
  await desk.ainb('notify', 'I', 'need', 'help', {pane});
  await screen.until('📥 2');
  t.deepEqual([await summaries(desk), await desk.json('sessions')], [['built 1.10', 'I need help'], []]);
  await desk.ainb('next');
  t.deepEqual([await screen.pane(), await desk.count()], [pane, 1]);
});

test('run passes streams, arguments and the exit status through', async t => {
  const desk = await startDesk(t);
  t.like(await desk.ainb('run', '--', 'sh', '-c', 'cat; echo "$1" >&2; exit 7', 'sh', '--help', {input: 'in'}), {
    stdout: 'in',
    stderr: '--help\n',
    code: 7,
  });
  t.like(await desk.ainb('run', '--', 'true'), {stdout: '', stderr: '', code: 0});
  t.is((await desk.ainb('run', '--', 'no-such-program')).code, 127);
  t.deepEqual(
    (await summaries(desk)).map(summary => summary.slice(0, 30)),
    ['Failed (status 7) after Ns: sh', 'Finished after Ns: true', 'Failed (status 127) after Ns: '],
  );
});

test('run hands on the environment, other descriptors, nohup, and even a deleted folder', async t => {
  const desk = await startDesk(t);
  const shell = async (script, env) =>
    (await desk.run('sh', ['-c', script, path.join(repo, 'bin/ainb')], {env})).stdout;
  const env = {root: 'mine', home: 'mine', node: 'mine', OLDPWD: '/usr'};
  t.is(
    await shell('"$0" run -- env | grep -v -e ^_= -e ^SHLVL= | sort', env),
    await shell('sh -c env | grep -v -e ^_= -e ^SHLVL= | sort', env),
  );
  t.is(await shell(`"$0" run -- sh -c 'echo seven >&7' 7>&1`), 'seven\n');
  t.is(await shell(`nohup "$0" run -- sh -c 'kill -HUP $PPID $$; echo survived'`), 'survived\n');
  t.is(await shell('mkdir gone; cd gone; rmdir ../gone; "$0" run -- ls; echo "$?"'), '0\n');
  t.is(await shell('.agents-in-a-box/bin/ainb run -- printenv root home', env), 'mine\nmine\n');
  t.is(await desk.count(), 5);
  t.like(await desk.ainb('run', '--', ''), {code: 2});
});

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`run hands ${signal} to its command, and ends as the command did`, async t => {
    const desk = await startDesk(t);
    const {child} = startProgram(desk, ['run', '--', 'sh', '-c', 'touch ~/up; exec cat']);
    await until(() => fs.existsSync(path.join(desk.home, 'up')));
    child.kill(signal);
    t.deepEqual(await once(child, 'exit'), [null, signal]);
    t.regex((await summaries(desk))[0], new RegExp(`^Failed \\(${signal}\\)`));
  });
}

test('watch streams each change with the count, and carries on after the daemon', async t => {
  const desk = await startDesk(t);
  const {lines} = startProgram(desk, ['watch']);
  const latest = () => [lines.at(-1)?.event, lines.at(-1)?.count];
  await eventually(t, latest, ['ready', 0]);
  await scriptAgent(desk).ask();
  await eventually(t, latest, ['changed', 1]);
  t.like(lines.at(-1), {blocked: 1, session: {name: 'shop-7f2a', state: 'blocked'}});
  await desk.ainb('daemon', 'stop');
  await eventually(t, latest, ['down', null]);
  await desk.ainb('daemon', 'start');
  await eventually(t, latest, ['ready', 1]);
});

test('run hands on arguments and variables that are not UTF-8, byte for byte', async t => {
  const desk = await startDesk(t);
  const show = `sh -c 'printf %s "$1|$NAME|$2" | od -An -tx1' sh "$word" é`;
  const script = `word=$(printf 'caf\\351\\n\\377'); export NAME="$(printf '\\200')"; ${show}; "$0" run -- ${show}`;
  const [direct, through] = (await desk.run('sh', ['-c', script, path.join(repo, 'bin/ainb')])).stdout.split('\n');
  t.regex(direct, /e9 +0a +ff +7c +80/);
  t.is(through, direct);
});
