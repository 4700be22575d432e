import test from 'ava';
import {findRequest} from '../../../dist/agents/codex/answer.js';

const command = (itemId, fields) => ({
  method: 'item/commandExecution/requestApproval',
  params: {turnId: 't1', itemId, command: `/bin/sh -lc 'touch "it'\\''s"'`, cwd: '/', ...fields},
});
const patch = itemId => ({method: 'item/fileChange/requestApproval', params: {turnId: 't1', itemId}});
const mcp = (serverName, input) => ({
  method: 'mcpServer/elicitation/request',
  params: {turnId: 't1', serverName, _meta: {codex_approval_kind: 'mcp_tool_call', tool_params: input}},
});
const hook = (tool_name, tool_input, fields) => ({turn_id: 't1', cwd: '/', tool_name, tool_input, ...fields});
const touch = hook('Bash', {command: `touch "it's"`});
const placeOf = (requests, toolId, data) => requests.indexOf(findRequest(requests, {toolId}, data));

test('the same command in two calls, and two patches, are told apart by their call', t => {
  t.is(placeOf([command('call1'), command('call2')], 'call2', touch), 1);
  t.is(placeOf([patch('call1'), patch('call2')], 'call1', hook('apply_patch', {command: '*** Begin Patch'})), 0);
});

test('input for a running command is found by its approval id', t => {
  const requests = ['a', 'b'].map(approvalId => command('call1', {approvalId}));
  t.is(placeOf(requests, '', hook('write_stdin', {approval_id: 'b'})), 1);
});

test('a question is found by its call, and an MCP call by its server and input', t => {
  const question = itemId => ({method: 'item/tool/requestUserInput', params: {turnId: 't1', itemId}});
  t.is(placeOf([question('q1'), question('q2')], '', hook('request_user_input', {}, {tool_use_id: 'q2'})), 1);
  const calls = [mcp('db', {table: 'users'}), mcp('web', {table: 'logs'}), mcp('db', {table: 'logs'})];
  t.is(placeOf(calls, '', hook('mcp__db__drop', {table: 'logs'})), 2);
});

test('it never guesses: the only request that waits is not taken for another', t => {
  t.is(findRequest([], {toolId: 'call1'}, touch), undefined);
  for (const requests of [
    [command('call2')],
    [command('call1', {turnId: 't2'})],
    [command('call1', {command: 'rm -rf ~'})],
    [command('call1', {cwd: '/tmp'})],
    [patch('call1')],
    [command('call1'), command('call1')],
  ])
    t.throws(() => findRequest(requests, {toolId: 'call1'}, touch), {message: /may not be this request/});
});
