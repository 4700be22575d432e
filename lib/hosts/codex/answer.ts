import type {Session, Wait} from '../../core/session';
import type {Decision} from '../../core/signal';
import {realFolder} from '../../system/files';
import {attempt} from '../../system/log';
import {reader, shape, text} from '../fields';
import type {AppServer, ServerMessage} from './app-server';

const readHook = reader({
  cwd: text,
  tool_name: text,
  tool_use_id: text,
  turn_id: text,
  tool_input: shape({command: text}),
});
const readParams = reader({
  threadId: text,
  turnId: text,
  itemId: text,
  command: text,
  cwd: text,
  _meta: shape({codex_approval_kind: text}),
});
/** The hook's time comes from a file's stamp, which is coarse on old kernels. */
const clockSlackMs = 50;

/** The last word of a shell command line, such as the script in `bash -lc '…'`. */
function lastShellWord(line: string): string {
  const word = [...line.matchAll(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/gs)].at(-1)?.[0] ?? '';
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, '$1'),
  );
}

/** The server's request for the wait that the user saw. Gives undefined unless exactly one fits. */
export function findRequest(
  requests: ServerMessage[],
  session: Session,
  wait: Wait,
  data: unknown,
): ServerMessage | undefined {
  const hook = readHook(data);
  const nextWait = session.waits[session.waits.findIndex(({id}) => id === wait.id) + 1];
  const fitting = requests.filter(({method, params}) => {
    const {turnId, itemId, command, cwd, _meta: meta} = readParams(params);
    const startedAt = Number(params.startedAtMs);
    const isInTime = startedAt >= wait.since - clockSlackMs && (!nextWait || startedAt < nextWait.since);
    if (turnId !== hook.turn_id) return false;
    if (method === 'item/tool/requestUserInput') return itemId === hook.tool_use_id;
    if (method === 'item/fileChange/requestApproval') return hook.tool_name === 'apply_patch' && isInTime;
    if (method === 'item/commandExecution/requestApproval')
      return (
        isInTime &&
        (cwd === '' || realFolder(cwd) === realFolder(hook.cwd)) &&
        [command, lastShellWord(command)].includes(hook.tool_input.command)
      );
    return (
      meta.codex_approval_kind === 'mcp_tool_call' && hook.tool_name.startsWith('mcp__') && session.waits.length === 1
    );
  });
  return fitting.length === 1 ? fitting[0] : undefined;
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
): Promise<boolean> {
  if (!request) return false;
  if (decision.kind === 'deny' && decision.reason !== '') {
    // A denial has no field for a reason, so it joins the running turn as a message.
    const {threadId, turnId} = readParams(request.params);
    const input = [{type: 'text', text: decision.reason}];
    await attempt('codex reason', () => server.call('turn/steer', {threadId, expectedTurnId: turnId, input}));
  }
  server.respond(request.id, resultOf(request, decision));
  return true;
}
