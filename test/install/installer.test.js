import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {noAutostart} from '../support/events.js';
import {payload} from '../support/recordings.js';

const own = {hooks: [{type: 'command', command: '~/.agents-in-a-box/bin/ainb notify done'}]};
const userHooks = `{\n\t"hooks": {"Stop": [${JSON.stringify(own)}]}\n}`;
const readJson = file => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Every file under the home folder, with its bytes. */
const snapshot = desk =>
  Object.fromEntries(
    fs
      .readdirSync(desk.home, {recursive: true})
      .filter(name => name !== '.agents-in-a-box')
      .map(name => [
        name,
        fs.statSync(path.join(desk.home, name)).isFile() && fs.readFileSync(path.join(desk.home, name), 'utf8'),
      ]),
  );

test('installing twice equals once, and uninstalling leaves the home as it was', async t => {
  const desk = await startDesk(t);
  const file = desk.write('.codex/hooks.json', userHooks);
  const before = snapshot(desk);
  t.regex((await desk.ainb('install', '--claude', '--codex')).stdout, /until you trust it/);
  const once = snapshot(desk);
  t.regex((await desk.ainb('install', '--claude', '--codex')).stdout, /Nothing needs to change/);
  t.deepEqual(snapshot(desk), once);
  t.like(readJson(file).hooks.Stop, [own, {_ainb_managed: true}]);
  t.like(readJson(path.join(desk.ainbHome, 'install.json')), {
    agents: ['claude', 'codex'],
    hook_script: path.join(desk.ainbHome, 'hooks/notify.sh'),
    claude_plugin_dir: path.join(desk.home, '.claude/skills/ainb-hooks'),
    codex_hooks_json: file,
  });
  await desk.ainb('uninstall', '--all');
  t.deepEqual(snapshot(desk), before);
});

test('a dry run says what it would do and does nothing', async t => {
  const desk = await startDesk(t);
  desk.write('.codex/hooks.json', userHooks);
  const before = snapshot(desk);
  const {stdout} = await desk.ainb('install', '--all', '--dry-run');
  t.regex(stdout, /would update ~\/\.codex\/hooks\.json/);
  t.notRegex(stdout, /\.claude/);
  t.deepEqual(snapshot(desk), before);
  t.false(fs.existsSync(desk.ainbHome));
});

test('hooks that the user adds later keep their place through a reinstall and an uninstall', async t => {
  const desk = await startDesk(t);
  const file = desk.write('.codex/hooks.json', userHooks);
  await desk.ainb('install', '--codex');
  const edited = readJson(file);
  edited.hooks.Stop.push(own);
  edited.hooks.Stop[1].hooks[0].timeout = 99;
  fs.writeFileSync(file, JSON.stringify(edited));
  await desk.ainb('install', '--codex');
  t.like(readJson(file).hooks.Stop, [own, {hooks: [{timeout: 3}]}, own]);
  await desk.ainb('uninstall', '--codex');
  t.deepEqual(readJson(file), {hooks: {Stop: [own, own]}});
});

test('a settings file that is a symlink stays one, with its mode', async t => {
  const desk = await startDesk(t);
  const target = desk.write('dotfiles/hooks.json', userHooks, {mode: 0o640});
  const link = path.join(desk.folder('.codex'), 'hooks.json');
  fs.symlinkSync('../dotfiles/hooks.json', link);
  for (const verb of ['install', 'uninstall']) {
    await desk.ainb(verb, '--codex');
    t.true(fs.lstatSync(link).isSymbolicLink());
    t.is(fs.statSync(target).mode & 0o777, 0o640);
    t.is(fs.readFileSync(target, 'utf8').includes('_ainb_managed'), verb === 'install');
  }
});

for (const [text, cause] of [
  ['{\n "hooks": {\n  "Stop": [],\n }\n}', /not valid JSON \(line 3: a comma before "}"\)/],
  ['{\n "hooks": []\n}', /"hooks" that is not an object \(line 2\)/],
  ['{"hooks": {},\n"hooks": {}}', /"hooks" twice \(line 2\)/],
]) {
  test(`a refusal that says ${cause.source} changes no byte`, async t => {
    const desk = await startDesk(t);
    desk.write('.codex/hooks.json', text);
    const before = snapshot(desk);
    const {code, stderr} = await desk.ainb('install', '--codex');
    t.is(code, 1);
    t.regex(stderr, cause);
    t.deepEqual(snapshot(desk), before);
    t.like(await desk.ainb('install', '--claude', '--codex'), {code: 1, stderr});
    t.deepEqual(readJson(path.join(desk.ainbHome, 'install.json')).agents, ['claude']);
    t.deepEqual(fs.readdirSync(path.join(desk.home, '.codex')), ['hooks.json']);
  });
}

test('a file with a BOM and CRLF, or an empty one, installs like a clean one and comes back byte for byte', async t => {
  const desk = await startDesk(t);
  for (const text of [`\ufeff${userHooks.replaceAll('\n', '\r\n')}\r\n\r\n`, '']) {
    const file = desk.write('.codex/hooks.json', text);
    await desk.ainb('install', '--codex');
    t.like(readJson(file).hooks.Stop.at(-1), {_ainb_managed: true});
    await desk.ainb('uninstall', '--codex');
    t.is(fs.readFileSync(file, 'utf8'), text);
  }
});

test("the agents' own variables are honoured, and the installed command is silent even after an uninstall", async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const env = {CLAUDE_CONFIG_DIR: desk.folder('c'), CODEX_HOME: desk.folder('x')};
  await desk.ainb('install', '--claude', '--codex', {env});
  t.true(fs.existsSync(path.join(env.CLAUDE_CONFIG_DIR, 'skills/ainb-hooks/hooks/hooks.json')));
  const {command} = readJson(path.join(env.CODEX_HOME, 'hooks.json')).hooks.Stop[0].hooks[0];
  const fire = () => desk.run('sh', ['-c', command], {input: JSON.stringify(payload('codex', 'Stop'))});
  await fire();
  t.like(await desk.json('list'), [{agent: 'codex'}]);
  await desk.ainb('uninstall', '--all');
  t.deepEqual(
    [env.CLAUDE_CONFIG_DIR, env.CODEX_HOME].flatMap(folder => fs.readdirSync(folder)),
    [],
  );
  t.like(await fire(), {stdout: '', stderr: '', code: 0});
  t.is(desk.daemonPid(), undefined);
});

test('a file that an update adds to an installed plugin is written, and later uninstalled', async t => {
  const desk = await startDesk(t);
  await desk.ainb('install', '--claude');
  const recordFile = path.join(desk.ainbHome, 'install.json');
  const record = readJson(recordFile);
  const newer = record.footprints.claude.files.pop();
  fs.rmSync(newer);
  desk.write(recordFile, record);
  await desk.ainb('daemon', 'start');
  t.true(fs.existsSync(newer));
  await desk.ainb('uninstall', '--all');
  t.false(fs.existsSync(path.join(desk.home, '.claude')));
});

for (const [agent, name, event] of [
  ['codex', '.codex/hooks.json', 'Stop'],
  ['gemini', '.gemini/settings.json', 'AfterAgent'],
]) {
  test(`${agent}: a hook that the user put in our group outlives a reinstall and an uninstall`, async t => {
    const desk = await startDesk(t);
    await desk.ainb('install', `--${agent}`);
    const file = path.join(desk.home, name);
    const settings = readJson(file);
    settings.hooks[event][0].hooks.unshift(...own.hooks);
    desk.write(name, settings);
    await desk.ainb('install', `--${agent}`);
    t.deepEqual(readJson(file), settings);
    await desk.ainb('uninstall', '--all');
    t.deepEqual(readJson(file), {hooks: {[event]: [own]}});
  });
}

test('neither a broken file of an agent that is not connected, nor a linked plugin folder, stops an uninstall', async t => {
  const desk = await startDesk(t);
  desk.write('.gemini/settings.json', '{"theme": "x",}');
  await desk.ainb('install', '--claude');
  const [folder, moved] = ['.claude/skills/ainb-hooks', 'dotfiles'].map(name => path.join(desk.home, name));
  fs.renameSync(folder, moved);
  fs.symlinkSync(moved, folder);
  t.like(await desk.ainb('uninstall', '--all'), {code: 0, stderr: ''});
  t.deepEqual(fs.readdirSync(moved), []);
  desk.folder('.codex/hooks.json');
  t.regex((await desk.ainb('install', '--codex')).stderr, /hooks\.json is a folder/);
});
