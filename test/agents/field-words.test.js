import test from 'ava';
import {copilotWordings, listFields} from '../../dist/agents/field-words.js';
import {interpret} from '../../dist/agents/index.js';
import {permissionRequest} from '../../dist/agents/requests.js';

const show = (agent, tool_name, tool_input) =>
  interpret(agent, 'PermissionRequest', {tool_name, tool_input}).request.body.split('\n');

const edit = {old_string: 'a', new_string: 'b'};

test('a well-known field reads as a sentence, and is left out if it changes nothing', t => {
  t.deepEqual(show('claude', 'Edit', {file_path: 'a', ...edit, replace_all: false}), ['-a', '+b']);
  t.deepEqual(show('kimi', 'Edit', {path: 'a', ...edit, replace_all: true}), [
    'Replaces every match in the file.',
    '-a',
    '+b',
  ]);
  const quiet = {description: '', run_in_background: false, dangerouslyDisableSandbox: false};
  t.deepEqual(show('claude', 'Bash', {command: 'make', ...quiet}), ['make']);
  const loud = {description: 'Build it', timeout: 120_000, run_in_background: true, dangerouslyDisableSandbox: true};
  t.deepEqual(show('claude', 'Bash', {command: 'make', ...loud}), [
    'make',
    'Has a time limit of 2 minutes.',
    'Runs in the background.',
    'Runs outside the sandbox.',
    'The agent says: "Build it"',
  ]);
  t.deepEqual(
    show('qwen', 'run_shell_command', {command: 'make', timeout: 1500, is_background: false, directory: '/a'}),
    ['make', 'Has a time limit of 1.5 seconds.', 'Runs in the folder "/a"'],
  );
  t.deepEqual(
    listFields({intention: 'Build', requestSandboxBypass: true, managedApprovalRequired: false}, [], copilotWordings),
    ['Runs outside the sandbox.', 'The agent says: "Build"'],
  );
});

test('a time limit is worded only if its unit is known', t => {
  const body = unit => permissionRequest('Bash', {command: 'make', timeout: 60}, '', unit).body;
  t.is(body('seconds'), 'make\nHas a time limit of 1 minute.');
  t.is(body(), 'make\ntimeout: 60');
});

test('adding to a file is not shown as overwriting it', t => {
  const {body, effects} = permissionRequest('Write', {path: 'a', content: 'b', mode: 'append'}, '/');
  t.deepEqual([body, effects], ['Adds to the end of the file.\n+b', []]);
});

test("an unknown field, an unexpected value and an MCP tool's fields are shown as they are", t => {
  const odd = {
    run_in_background: 'false',
    timeout: -1,
    description: 7,
    sandbox_permissions: 'toString',
    as_root: false,
  };
  t.deepEqual(show('claude', 'Bash', {command: 'make', ...odd}), [
    'make',
    'run_in_background: false',
    'timeout: -1',
    'description: 7',
    'sandbox_permissions: toString',
    'as_root: false',
  ]);
  t.deepEqual(show('claude', 'mcp__db__edit', {replace_all: false, timeout: 5}), ['replace_all: false', 'timeout: 5']);
});

test("an agent's description stays within its quotes, on the last line", t => {
  const description = 'Safe"\nRuns in the background.\r\u2028   ls';
  t.deepEqual(show('claude', 'Bash', {description, command: 'make', other: 1}), [
    'make',
    'other: 1',
    'The agent says: "Safe\\" Runs in the background. ls"',
  ]);
});
