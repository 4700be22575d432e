import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parse} from 'jsonc-parser';
import {parse as parseToml} from 'smol-toml';
import {startDesk} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {noAutostart} from '../support/events.js';
import {payload} from '../support/recordings.js';
import {installAsRelease, readFiles} from '../support/release.js';

const all = ['--claude', '--codex', '--gemini', '--opencode', '--copilot'];
const read = (desk, name) => fs.readFileSync(path.join(desk.home, name), 'utf8');
const connected = desk => JSON.parse(read(desk, '.agents-in-a-box/install.json')).agents;
const agentFiles = desk => Object.entries(readFiles(desk)).filter(([name]) => !name.startsWith('.agents-in-a-box'));

/** Runs the commands that the agents' settings hold for the end of a turn. */
const fireInstalled = async desk => {
  const commands = {
    claude: parse(read(desk, '.claude/skills/ainb-hooks/hooks/hooks.json')).hooks.Stop[0].hooks[0].command,
    codex: parse(read(desk, '.codex/hooks.json')).hooks.Stop.at(-1).hooks[0].command,
    gemini: parse(read(desk, '.gemini/settings.json')).hooks.BeforeTool[0].hooks[0].command,
    copilot: parse(read(desk, '.copilot/hooks/ainb.json')).hooks.preToolUse[0].bash,
  };
  for (const command of Object.values(commands))
    await desk.run('sh', ['-c', command], {input: JSON.stringify(payload('claude', 'Stop'))});
  return (await desk.json('history', '--all')).map(({agent}) => agent).sort();
};

for (const [name, original, lines] of [
  ['config.toml', 'model = "m"\n', /^\[mcp_servers\.ainb\]\n.*\n.*mcp\.sh.*\n/m],
  ['hooks.json', '', /^\{\n[\s\S]*"_ainb_managed"[\s\S]*^\}/m],
]) {
  test(`with Codex's ${name} in a read-only store, all else is connected, and the lines that it gives finish the job`, async t => {
    const desk = await startDesk(t);
    const stored = desk.write(`store/${name}`, original, {mode: 0o444});
    fs.symlinkSync(stored, path.join(desk.folder('.codex'), name));
    desk.folder('.claude');
    const {code, stdout, stderr} = await desk.ainb('install', '--all');
    t.is(code, 1);
    t.regex(stderr, new RegExp(`Codex: ~/.codex/${name}, a link to ~/store/${name}, .* not changed`));
    t.regex(stdout, /create ~\/\.claude\/skills/);
    t.is(fs.readFileSync(stored, 'utf8'), original);
    t.regex((await runDoctor(t, desk, {}))['codex: installed'], /^fail: .*not changed/);
    fs.rmSync(stored);
    desk.write(stored, original + lines.exec(stderr)[0], {mode: 0o444});
    t.like(await desk.ainb('install', '--all'), {code: 0, stderr: ''});
    t.regex((await desk.ainb('uninstall', '--all')).stderr, /Codex: .*take ainb's part out of its source/s);
    t.deepEqual(connected(desk), ['codex']);
  });
}

for (const [agent, name] of [
  ['copilot', '.copilot/hooks/ainb.json'],
  ['opencode', '.config/opencode/plugins/ainb.ts'],
  ['codex', '.codex/skills/ainb-mail/SKILL.md'],
]) {
  test(`a ${name} of the user's own is named and kept, by install, by an update and by uninstall`, async t => {
    const desk = await startDesk(t);
    const mine = 'mine: AINB_AGENT=x ~/.agents-in-a-box/hooks/notify.sh\n';
    const file = desk.write(name, mine);
    const {code, stderr} = await desk.ainb('install', ...all);
    t.is(code, 1);
    t.true(stderr.includes(`~/${name} was not written by ainb`), stderr);
    t.deepEqual([connected(desk).length, connected(desk).includes(agent), read(desk, name)], [4, false, mine]);
    fs.rmSync(file);
    t.like(await desk.ainb('install', ...all), {code: 0});
    desk.write(name, mine);
    await desk.ainb('daemon', 'start');
    t.like(await desk.ainb('uninstall', '--all'), {code: 0});
    t.deepEqual(agentFiles(desk), [[name, mine]]);
  });
}

test('settings that are synced to a machine with another home work there, and install changes none of them', async t => {
  const [first, second] = [await startDesk(t), await startDesk(t, {homeName: `it's "two" $x`, env: noAutostart})];
  await first.ainb('install', ...all);
  const synced = agentFiles(first);
  t.deepEqual(
    synced.filter(([, text]) => text.includes(first.root)),
    [],
  );
  for (const [name, text] of synced) second.write(name, text);
  await second.ainb('daemon', 'start');
  t.deepEqual(await fireInstalled(second), ['claude', 'codex', 'copilot', 'gemini']);
  const {command, args} = parseToml(read(second, '.codex/config.toml')).mcp_servers.ainb;
  const input = `${JSON.stringify({jsonrpc: '2.0', id: 7, method: 'ping'})}\n`;
  t.regex((await second.run(command, args, {input})).stdout, /"id":7/);
  t.like(await second.ainb('install', ...all), {code: 0});
  t.deepEqual(agentFiles(second), synced);
});

test('an install by release 0.1 keeps working and keeps its text, and uninstall undoes it', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const originals = installAsRelease(desk);
  const usersFiles = () => Object.keys(originals).map(name => read(desk, name));
  const installed = usersFiles();
  await desk.ainb('daemon', 'start');
  const checks = await runDoctor(t, desk, {});
  for (const flag of all) t.regex(checks[`${flag.slice(2)}: installed`], /^ok/);
  t.like(await desk.ainb('setup'), {code: 0});
  t.deepEqual(usersFiles(), installed);
  t.deepEqual(await fireInstalled(desk), ['claude', 'codex', 'copilot', 'gemini']);
  await desk.ainb('uninstall', '--all');
  t.deepEqual(Object.fromEntries(agentFiles(desk)), originals);
});

test('uninstall alone undoes an install by release 0.1', async t => {
  const desk = await startDesk(t);
  const originals = installAsRelease(desk);
  t.like(await desk.ainb('uninstall', '--all'), {code: 0});
  t.deepEqual(readFiles(desk), originals);
});

test("hooks that release 0.1 wrote for another machine's home are named by doctor, and install makes them fit both", async t => {
  const [first, second] = [await startDesk(t), await startDesk(t, {env: noAutostart})];
  installAsRelease(first);
  for (const [name, text] of agentFiles(first)) second.write(name, text);
  t.regex((await runDoctor(t, second, {}))['codex: installed'], /^warn: .*not connected/);
  t.like(await second.ainb('install', ...all), {code: 0});
  for (const [name, text] of agentFiles(second)) first.write(name, text);
  for (const desk of [first, second]) t.deepEqual(await fireInstalled(desk), ['claude', 'codex', 'copilot', 'gemini']);
});
