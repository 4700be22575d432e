import {isDeepStrictEqual} from 'node:util';
import {Problem} from '../../basics/errors';
import type {Wait} from '../../core/session';
import type {Decision} from '../../core/signal';
import {realFolder} from '../../system/files';
import {attempt} from '../../system/log';
import {anything, reader, shape, text} from '../fields';
import {findTaken} from '../wider';
import type {AppServer, ServerMessage} from './app-server';
import {findOffers} from './wider';

const readHook = reader({
  cwd: text,
  tool_name: text,
  tool_use_id: text,
  turn_id: text,
  tool_input: shape({command: text, approval_id: text}),
});
const readInput = reader({tool_input: anything});
const readParams = reader({
  threadId: text,
  turnId: text,
  itemId: text,
  approvalId: text,
  command: text,
  cwd: text,
  _meta: shape({codex_approval_kind: text, tool_params: anything}),
});

function plainName(name: string): string {
  return name.replace(/\W/g, '_');
}

/** The last word of a shell command line, such as the script in `bash -lc '…'`. */
function lastShellWord(line: string): string {
  const word = [...line.matchAll(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/gs)].at(-1)?.[0] ?? '';
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, '$1'),
  );
}

function isFor({method, params}: ServerMessage, wait: Wait, data: unknown): boolean {
  const hook = readHook(data);
  const {turnId, itemId, approvalId, command, cwd, _meta: meta} = readParams(params);
  if (turnId !== hook.turn_id) return false;
  switch (method) {
    case 'item/tool/requestUserInput':
      return itemId === hook.tool_use_id;
    case 'item/fileChange/requestApproval':
      return hook.tool_name === 'apply_patch' && itemId === wait.toolId;
    case 'item/commandExecution/requestApproval':
      if (hook.tool_input.approval_id !== '') return approvalId === hook.tool_input.approval_id;
      // One call can ask more than once, for the commands inside it, so the command must fit too.
      return (
        itemId === wait.toolId &&
        (cwd === '' || realFolder(cwd) === realFolder(hook.cwd)) &&
        [command, lastShellWord(command)].includes(hook.tool_input.command)
      );
    // An MCP tool's request has no id in common with the hook, so it must be for the same server and input.
    default:
      return (
        meta.codex_approval_kind === 'mcp_tool_call' &&
        plainName(hook.tool_name).startsWith(plainName(`mcp__${params.serverName}__`)) &&
        isDeepStrictEqual(meta.tool_params ?? {}, readInput(data).tool_input ?? {})
      );
  }
}

/** Undefined unless exactly one fits. */
export function findFitting(requests: ServerMessage[], wait: Wait, data: unknown): ServerMessage | undefined {
  const fitting = requests.filter(request => isFor(request, wait, data));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** The server's request for the wait that the user saw; undefined if nothing waits. It is never guessed. */
export function findRequest(requests: ServerMessage[], wait: Wait, data: unknown): ServerMessage | undefined {
  const fitting = findFitting(requests, wait, data);
  if (fitting || requests.length === 0) return fitting;
  throw new Problem(
    'Codex waits for something that may not be this request, so nothing was sent.',
    'Look at its pane.',
  );
}

function resultOf({method}: ServerMessage, decision: Decision): unknown {
  if (method === 'item/tool/requestUserInput') {
    const answers = decision.kind === 'answers' ? Object.entries(decision.answers) : [];
    return {answers: Object.fromEntries(answers.map(([id, chosen]) => [id, {answers: chosen}]))};
  }
  const verdict = decision.kind === 'allow' ? 'accept' : 'decline';
  return method === 'mcpServer/elicitation/request' ? {action: verdict, content: {}} : {decision: verdict};
}

export async function answerRequest(
  server: AppServer,
  request: ServerMessage | undefined,
  decision: Decision,
  folder: string,
): Promise<boolean> {
  if (!request) return false;
  if (decision.kind === 'deny' && decision.reason !== '') {
    // A denial has no field for a reason, so it joins the running turn as a message.
    const {threadId, turnId} = readParams(request.params);
    const input = [{type: 'text', text: decision.reason}];
    await attempt('codex reason', () => server.call('turn/steer', {threadId, expectedTurnId: turnId, input}));
  }
  server.respond(request.id, findTaken(findOffers(request, folder), decision)?.result ?? resultOf(request, decision));
  return true;
}
