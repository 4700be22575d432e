import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {supersedes} from '../../dist/system/build.js';
import {copyPlugin} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {until} from '../support/poll.js';
import {signal, untilDead} from '../support/processes.js';
import {request} from '../support/relay.js';
import {openInbox} from '../support/scenes.js';

const addPlugin = (desk, name) => {
  const root = copyPlugin(desk, name);
  const file = part => path.join(root, part);
  return {
    root,
    file,
    ainb: (...args) => desk.run(file('bin/ainb'), args),
    append: (part, text) => fs.appendFileSync(file(part), text),
    current: () => fs.readlinkSync(file('dist')),
  };
};

const startRunning = async t => {
  const desk = await startDesk(t);
  const plugin = addPlugin(desk);
  t.like(await plugin.ainb('notify', 'kept'), {code: 0});
  return {desk, plugin};
};

for (const [fault, spoil, cause] of [
  ['a syntax error', ({append}) => append('lib/basics/time.ts', '<<<<<<< HEAD\n'), /does not compile .*time\.ts/],
  ['a missing file', ({file}) => fs.rmSync(file('lib/daemon/away.ts')), /does not compile .*away/],
  [
    'code that throws',
    ({append}) => append('lib/daemon/run.ts', "throw new Error('boom');\n"),
    /does not start .*boom/,
  ],
  ['a broken hook', ({append}) => append('hooks/notify.sh', 'if then\n'), /scripts are damaged .*notify\.sh/],
  [
    'a dependency that cannot be fetched',
    ({file}) => {
      const manifest = fs.readFileSync(file('package.json'), 'utf8');
      fs.writeFileSync(file('package.json'), manifest.replace('"ws":', '"absent": "file:absent.tgz", "ws":'));
      fs.writeFileSync(file('package-lock.json'), '{');
    },
    /installing dependencies failed/,
  ],
]) {
  test.serial(`after an update with ${fault}, the last good build serves and says why`, async t => {
    const {desk, plugin} = await startRunning(t);
    const [build, hook] = [plugin.current(), path.join(desk.ainbHome, 'hooks/notify.sh')];
    const script = fs.readFileSync(hook, 'utf8');
    spoil(plugin);
    t.like(await plugin.ainb('daemon', 'stop'), {code: 0});
    const triedAt = fs.statSync(plugin.file('dist.log')).mtimeMs;
    const {stdout, stderr, code} = await plugin.ainb('count');
    t.deepEqual([stdout, code], ['1\n', 0]);
    t.regex(stderr, cause);
    t.is(fs.statSync(plugin.file('dist.log')).mtimeMs, triedAt, 'it is not tried again for each command');
    t.deepEqual([plugin.current(), fs.readFileSync(hook, 'utf8')], [build, script]);
  });
}

test.serial('a failed update shows on the badge, in the inbox and in doctor, until a good one follows', async t => {
  const {desk, plugin} = await startRunning(t);
  const tmux = await desk.startTmux({plugin: false});
  const screen = await tmux.attach();
  plugin.append('lib/basics/time.ts', '}');
  await desk.run(plugin.file('ainb.tmux'), [], {pane: '%0'});
  await screen.until('📥 1 [I] (update failed)');
  t.regex((await plugin.ainb('doctor')).stdout, /FAIL {2}build: .*time\.ts/);
  await openInbox(screen, 'The update was not applied');
  const daemon = desk.daemonPid();
  fs.writeFileSync(plugin.file('lib/basics/time.ts'), fs.readFileSync(path.join(repo, 'lib/basics/time.ts')));
  t.like(await plugin.ainb('count'), {stdout: '1\n', stderr: ''});
  t.not(desk.daemonPid(), daemon);
  await until(async () => !/failed|off/.test(await tmux.option('@ainb_status')));
});

test.serial(
  'a build that is stopped holds up no command, and one that is killed leaves nothing in the way',
  async t => {
    const {desk, plugin} = await startRunning(t);
    const before = plugin.current();
    plugin.append('lib/basics/time.ts', '// changed\n');
    const builder = spawn(plugin.file('bin/ainb'), ['count'], {env: desk.env, detached: true, stdio: 'ignore'});
    await until(() => fs.readdirSync(plugin.file('dist.builds')).some(name => name.endsWith('.scratch')));
    signal(-builder.pid, 'SIGSTOP');
    t.like(await plugin.ainb('count'), {stdout: '1\n', code: 0});
    t.is(plugin.current(), before);
    signal(-builder.pid, 'SIGKILL');
    await untilDead(builder.pid);
    t.true(fs.existsSync(plugin.file('dist.lock')));
    t.like(await plugin.ainb('build'), {code: 0});
    t.not(plugin.current(), before);
    t.deepEqual(
      fs
        .readdirSync(plugin.file('dist.builds'))
        .filter(name => !name.startsWith('sqlite-'))
        .sort(),
      [before, plugin.current()].map(link => path.basename(link)).sort(),
    );
  },
);

test.serial(
  "release 0.1's lock, naming a pid that is now another program's, is replaced, and so is its dist folder once deleted",
  async t => {
    const desk = await startDesk(t);
    const plugin = addPlugin(desk);
    fs.symlinkSync(`${process.pid}`, plugin.file('dist.lock'));
    desk.write(plugin.file('dist/stamp'), '/elsewhere\n');
    t.regex((await plugin.ainb('count')).stderr, /it cannot be put in place \(EISDIR/);
    fs.rmSync(plugin.file('dist'), {recursive: true});
    t.like(await plugin.ainb('count'), {stdout: '0\n', code: 0});
    t.regex(plugin.current(), /^dist\.builds\//);
  },
);

test.serial('a build needs none of the packages that it was made from', async t => {
  const {desk, plugin} = await startRunning(t);
  fs.rmSync(plugin.file('node_modules'));
  await plugin.ainb('daemon', 'stop');
  await scriptAgent(desk, {env: {AINB_AUTOSTART: '0'}}).stop('漢字');
  t.regex((await plugin.ainb('list')).stdout, /kept[\s\S]*漢字/);
});

test.serial('an older checkout that is compiled later uses the newer daemon, which would replace its own', async t => {
  const desk = await startDesk(t);
  const [newer, older] = [
    ['newer', '2027-02-01T00:00Z'],
    ['older', '2027-01-01T00:00Z'],
  ].map(([name, date]) => ({...addPlugin(desk, name), name, date}));
  for (const {root, name, date, append} of [newer, older]) {
    append('lib/basics/time.ts', `// ${name}\n`);
    const commit = 'git init -q && git -c user.name=test -c user.email=test@example.com commit -qm . --allow-empty';
    await desk.run('sh', ['-c', commit], {cwd: root, env: {GIT_COMMITTER_DATE: date}});
  }
  const running = async () => (await request(desk, 'status')).build;
  await newer.ainb('list');
  await older.ainb('list');
  t.is((await running()).root, newer.root);
  await older.ainb('daemon', 'stop');
  await older.ainb('list');
  t.is((await running()).root, older.root);
  await newer.ainb('list');
  t.is((await running()).root, newer.root);
});

test('between two installs the version comes before the commit, and one that was deleted always gives way', t => {
  const ours = {root: '/', version: '0.10.0', digest: 'a', committedAt: 5, compiledAt: 5};
  const against = running => supersedes(ours, {...ours, root: repo, digest: 'b', ...running});
  t.true(against({version: '0.9.0', committedAt: 9}));
  t.false(against({version: '0.11.0', committedAt: 1}));
  t.true(against({version: '0.11.0', root: '/no/such/folder'}));
  t.false(against({compiledAt: 1}));
  t.true(against({root: '/', committedAt: 9, compiledAt: 1}), 'going back in one folder works');
});
