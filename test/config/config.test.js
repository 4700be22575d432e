import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parseConfig} from '../../dist/config/config.js';
import {repo} from '../support/repo.js';

const read = text => parseConfig(() => Buffer.from(text));

test('a missing file gives the defaults', t => {
  t.like(
    parseConfig(() => undefined),
    {problems: [], config: {notifyd: {retention_days: 7, max_rows: 10_000, os_debounce_secs: 60}}},
  );
});

test("a BOM, CRLF, other spacing and another program's sections change nothing", t => {
  t.deepEqual(
    read('\ufeff\r\n[main]\r\nbudget = 9223372036854775807\r\n[ notifyd ]\r\n\r\n  max_rows=5 \r\n'),
    read('[notifyd]\nmax_rows = 5'),
  );
  t.is(read('[notifyd]\nmax_rows = 5').config.notifyd.max_rows, 5);
});

for (const [text, problem] of [
  ['[projects."~/shop"]\nmerge = "octopus"', /line 2: .*merge must be "merge", "no-ff", "squash" or "rebase"/],
  ['[inbox.commands.top]\nkey = "ctrl-c"\nrun = "top"', /line 2: \[inbox.commands.top\] needs key/],
  ['[inbox.commands.top]\nkey = "f2"', /line 1: \[inbox.commands.top\] needs run/],
  ['[inbox.commands.top]\nkey = "f2"\nRun = "top"', /line 3: .*has no key Run; it takes key and run/],
  ['[inbox.keys]\ndiff = "f2"\n[inbox.commands.top]\nkey = "F2"\nrun = "top"', /line 4: .*same key as diff/],
  ['[notifyd]\n\nmax_rows = "many"', /line 3: notifyd\.max_rows must be a number/],
  ['[notifyd]\nretention_days = -1', /line 2: notifyd\.retention_days must be/],
  ['[notifyd]\nMax_Rows = 5', /line 2: .*did you mean max_rows/],
  ['[Notifyd]\nmax_rows = 5', /line 1: .*did you mean \[notifyd\]/],
  ['[notify]\nmax_rows = 5', /line 1: .*did you mean \[notifyd\]/],
  ['\nmax_rows = 5', /line 2: max_rows belongs under .*\[notifyd\]/],
  ['[notifyd]\rmax_rows = 5\r', /CR alone/],
  ['[notifyd]\nmax_rows =\u00a05', /line 2.*no-break space/],
  ['[notifyd]\nmax_rows = ten', /line 2 \(max_rows\)/],
  ['\n[Agents.robo]\nstart = ["r"]', /line 2: .*did you mean \[agents.robo\]/],
  ['[agent.robo.screen]\nblocked = "x"', /line 1: .*did you mean \[agents.robo\]/],
  ['[agnets.robo]\nprogram = "r"', /line 1: .*did you mean \[agents.robo\]/],
  ['\n[[agents.robo]]\nstart = ["r"]', /line 2: .*written \[agents.robo\]/],
  ['[[agents]]\nname = "robo"\nstart = ["r"]', /line 1: .*written \[agents.NAME\]/],
  ['[agents]\nstart = ["r"]', /line 1: .*written \[agents.NAME\]/],
  ['[agents.robo]\nblocked = "x"', /line 2: .*did you mean screen.blocked/],
  ['[agents.robo]\ncommand = "robo"', /line 2: .*did you mean start/],
  ['[agents.a]\r\nscreen.idle = "x"\r\nscreen.blocked = "("\r\n[agents.b]\r\nscreen = {}', /line 3: agents.a.screen/],
  ['[mail]\n\n[agents.robo.scren]\nblocked = "x"', /line 3: .*did you mean screen/],
  ['[main]\nnote = """\n[mail]\nwake = 1\n"""\n[mail]\nwake = [\n1,\n]', /line 7: .*has no key wake/],
]) {
  test(`${JSON.stringify(text)} is named, and nothing is deleted meanwhile`, t => {
    const {problems, config} = read(text);
    t.regex(problems.join(), problem);
    t.like(config.notifyd, {retention_days: 0, max_rows: 0});
  });
}

test('while a line is wrong, what the file does not validly set keeps its last good value', t => {
  const {config: lastGood} = read('[alerts]\nbell = true\ntmux = true\n[inbox]\nwarm = false');
  const after = text => parseConfig(() => Buffer.from(text), lastGood).config;
  t.like(after('[alerts]\ncommand = say hi'), {alerts: {bell: true, tmux: true}, inbox: {warm: false}});
  t.like(after('[alerts]\nbell = "no"\ntmux = false'), {alerts: {bell: true, tmux: false}});
  t.like(after('[alerts]\nbel = false'), {alerts: {bell: true}});
  t.like(after('[alerts]\ntmux = true'), {alerts: {bell: false}, inbox: {warm: true}});
});

test("the manual's table lists every key, and no other", t => {
  const manual = fs.readFileSync(path.join(repo, 'docs/reference.md'), 'utf8');
  const listed = [...manual.matchAll(/^\| `(\w+)` +\| `(\w+)` /gm)].map(([, section, key]) => `${section}.${key}`);
  const known = Object.entries(parseConfig(() => undefined).config).flatMap(([section, keys]) =>
    Object.keys(keys).map(key => `${section}.${key}`),
  );
  t.deepEqual(listed.sort(), known.sort());
});

test('a machine has a plain name and one way to reach it, which cannot pass for an option', t => {
  const read = text => parseConfig(() => Buffer.from(text));
  t.like(read('[machines.DevBox]\nssh = "dev@box"'), {config: {machines: {devbox: {ssh: 'dev@box'}}}, problems: []});
  for (const [text, problem] of [
    ['[machines.a]\nssh = "-oProxyCommand=x"', /line 2: machines.a.ssh must be a host/],
    ['[machines.a]\nssh = "a"\ncommand = ["sh"]', /line 1: \[machines.a\] needs either/],
    ['[machines.a]\nhost = "a"', /has no key host/],
    ['[machines."a b"]\nssh = "a"', /may have only letters/],
    ['[machine.a]\nssh = "a"', /did you mean \[machines.NAME\]/],
  ]) {
    t.regex(read(text).problems[0], problem);
    t.deepEqual(read(text).config.machines, {});
  }
});

test("an agent's section is checked if it has a key like ours, and is otherwise another program's", t => {
  const read = text => parseConfig(() => Buffer.from(text));
  t.like(read('[agents.Claude]\nstart = ["c"]\n[agents.other]\nimage = "x"'), {
    config: {agents: {claude: {start: ['c']}, other: undefined}},
    problems: [],
  });
  t.regex(
    read('\n[agents.claude]\nstart = "claude"').problems[0],
    /line 3: agents.claude.start must be a list of words/,
  );
  for (const text of [
    '[agents.other]\nimage = "x"\ncommand = "y"',
    '[[agents.other]]\nimage = "x"',
    '[agents]\ndefault = "claude"\nresume = true',
    '[agent.limits]\nstats = true\n[agent.more]',
    '[events.build]\nstart = ["make"]',
  ])
    t.like(read(text), {problems: [], config: {agents: {other: undefined}}}, text);
  t.regex(read('[agents.claude]\nStart = ["c"]').problems[0], /did you mean start/);
  t.regex(read('[worktrees]\nfolder = "~/trees"').problems[0], /must be a path with \{branch\}/);
});
