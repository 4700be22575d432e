// The commands here are only text to classify. Nothing runs them.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {configureAgents, interpret, name} from '../../dist/agents/index.js';
import {reduce} from '../../dist/core/reducer.js';
import {createSession} from '../../dist/core/session.js';
import {check, fromHost} from '../../dist/relay/link/wire.js';
import {SessionSharer} from '../../dist/relay/session-sharer.js';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, writeSocket} from '../support/events.js';
import {sequence, sequenceNames} from '../support/recordings.js';
import {request} from '../support/socket.js';
import {rowUpdate} from '../support/ssh.js';

const cwd = '/home/dev/project';

const waitAfter = (agent, ...events) =>
  events
    .reduce(
      (session, [event, data], at) => reduce(session, interpret(agent, event, {cwd, ...data}), {id: `${at}`, at, cwd}),
      createSession({key: 'a', agent, sessionId: 'a', name: 'a', cwd, project: 'project'}, 0),
    )
    .turn.waits.at(-1);

const call = (tool_name, tool_input) => ['PermissionRequest', {tool_name, tool_input}];
const patch = heading => call('apply_patch', {command: `*** Begin Patch\n${heading}\n*** End Patch`});
const ofGemini = details => ['Notification:ToolPermission', {details}];
const ofCopilot = message => ['Notification:permission_prompt', {message}];
const ofOpenCode = (permission, metadata) => [
  'permission.asked',
  {properties: {id: 'p', sessionID: 'a', permission, metadata}},
];

test("each agent's recorded request for a command is marked once that command is risky", t => {
  for (const agent of ['claude', 'codex', 'copilot', 'gemini', 'kimi', 'opencode', 'qwen']) {
    const event = sequenceNames(agent)
      .flatMap(recording => sequence(agent, recording))
      .filter(({payload}) => payload)
      .map(({event = '', payload}) => [name(agent, payload, event).rawEvent, payload])
      .find(each => waitAfter(agent, each)?.summary.includes(': touch '));
    t.false('risks' in waitAfter(agent, event), agent);
    const risky = JSON.parse(JSON.stringify(event).replaceAll('touch ', 'sudo rm '));
    t.deepEqual(waitAfter(agent, risky).risks, ['deletes', 'sudo'], agent);
  }
});

test('edits, writes, patches and other tools are marked by what they would do', t => {
  configureAgents({mine: {events: {PermissionRequest: 'blocked'}}});
  const outside = 'outside-project';
  for (const [agent, event, ...expected] of [
    ['claude', call('Write', {file_path: `${cwd}/a.sh`, content: 'sudo rm -rf /'})],
    ['claude', call('Write', {file_path: '~/.bashrc', content: ''}), outside],
    ['claude', call('Edit', {file_path: `${cwd}/../a`, old_string: 'a', new_string: 'b'}), outside],
    ['claude', call('NotebookEdit', {notebook_path: '/a.ipynb'}), outside],
    ['claude', call('Read', {file_path: '/etc/hosts'})],
    ['claude', call('Bash', {command: 'ls', description: 'rm x'})],
    ['claude', call('ExitPlanMode', {plan: 'rm x'})],
    ['claude', call('mcp__files__delete_file', {path: '/a'}), 'deletes', outside],
    ['claude', call('mcp__remove_bg__preview', {path: '/a'})],
    ['codex', patch('*** Delete File: a'), 'deletes'],
    ['codex', patch('*** Update File: a\n*** Move to: ../a'), outside],
    ['codex', patch('*** Add File: a\n+*** Delete File: b\n+rm x')],
    ['other', call('shell', {command: ['bash', '-lc', 'rm x']}), 'deletes'],
    ['mine', call('run', {command: 'rm x'}), 'deletes'],
    ['kimi', call('Write', {path: '/a', content: ''}), outside],
    ['kimi', call('Bash', {command: 'touch a', cwd: '/etc'}), outside],
    ['qwen', call('write_file', {file_path: '/a', content: ''}), outside],
    ['qwen', call('run_shell_command', {command: 'touch a', directory: '..'}), outside],
    ['gemini', ofGemini({type: 'edit', filePath: '/a'}), outside],
    ['gemini', ofGemini({type: 'edit', filePath: `${cwd}/a`})],
    ['gemini', ofGemini({type: 'mcp', serverName: 'db', toolName: 'deleteRows'}), 'deletes'],
    ['copilot', ofCopilot('Edit file: /a'), outside],
    ['copilot', ofCopilot(`Edit file: ${cwd}/a`)],
    ['opencode', ofOpenCode('edit', {filepath: '/a', diff: ''}), outside],
    ['opencode', ofOpenCode('edit', {diff: '', files: [{filePath: `${cwd}/a`, type: 'delete'}]}), 'deletes'],
    ['opencode', ofOpenCode('external_directory', {filepath: '/a'}), outside],
    ['opencode', ofOpenCode('external_directory', {command: 'cat /a'})],
  ])
    t.deepEqual(waitAfter(agent, event).risks ?? [], expected, JSON.stringify([agent, event]));
});

test("a patch within Codex's shell command is judged in that command's folder", t => {
  const [event, data] = patch('*** Add File: a');
  const begun = ['PreToolUse', {...data, cwd: '/etc', tool_use_id: 'one'}];
  t.deepEqual(waitAfter('codex', begun, [event, data]).risks, ['outside-project']);
});

test('marks cross a link, without any that are not known', t => {
  const wait = {...waitAfter('claude', call('Bash', {command: 'ls'})), risks: ['sudo', 'safe', 'deletes']};
  const sent = new SessionSharer('link', 60_000).next(rowUpdate({name: 'a'}, {wait}).changed);
  t.deepEqual(check(fromHost, JSON.parse(JSON.stringify(sent))).changed[0].details.wait.risks, ['deletes', 'sudo']);
});

test("a row has the marks of the whole request, judged against the session's checkout, also after a restart", async t => {
  const desk = await startDesk(t);
  for (const top of [desk.home, desk.folder('shop')]) await desk.run('git', ['init', '-q', top]);
  fs.mkdirSync(path.join(desk.home, 'shop/src'));
  await desk.ainb('daemon', 'start');
  const asked = [
    ['long', 'shop/src', `${'echo filler\n'.repeat(20_000)}git push -f`],
    ['inside', 'shop/src', 'touch ../a ~/shop/b'],
    ['outside', 'shop/src', 'touch ../../a'],
    ['dotfiles', 'notes', 'touch ~/.bashrc'],
  ].map(([id, folder, command]) => {
    const [raw_event, payload] = call('Bash', {command});
    return envelope({session_id: id, cwd: desk.folder(folder), raw_event, payload});
  });
  await writeSocket(desk, asLines(...asked));
  const marks = async () =>
    Object.fromEntries((await request(desk, 'rows')).map(({sessionId, wait}) => [sessionId, wait.risks]));
  const expected = {
    long: ['force-push'],
    inside: undefined,
    outside: ['outside-project'],
    dotfiles: ['outside-project'],
  };
  t.deepEqual(await marks(), expected);
  await desk.ainb('daemon', 'stop');
  await desk.ainb('daemon', 'start');
  t.deepEqual(await marks(), expected);
});
