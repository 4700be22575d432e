import {type Signal, waitOn} from '../../core/signal';
import type {Agent} from '../agent';
import {additionalContext, interpretCommon} from '../common';
import {anything, listOf, reader, text} from '../fields';
import {findSubcommand} from '../flags';
import {parseJson} from '../json-files';
import {argumentsOf, hasFlag} from '../programs';
import {nameCall, questionRequest} from '../requests';
import {check} from './check';
import {completeRequest} from './complete';
import {createCodexDriver} from './driver';
import {launch} from './launch';
import {configFolder, plan} from './plan';
import {reporter} from './reports';
import {readTurnEnd} from './rollout';
import {screen} from './screen';
import {findLead} from './threads-on-disk';

const program = /(^|\/)codex(\.js|-(x86_64|aarch64)[\w-]*)?$/;
const utilities = new Set(['queue', 'mcp', 'mcp-server', 'login', 'sandbox', 'update', '--version']);
const readPayload = reader({
  cwd: text,
  source: text,
  agent_id: text,
  transcript_path: text,
  tool_response: text,
  tool_name: text,
  tool_input: anything,
  tool_use_id: text,
  parent_tool_use_id: text,
  'input-messages': listOf(text),
});

const readSpawned = reader({agent_id: text});

function interpret(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  if (rawEvent === 'PreToolUse' && payload.tool_name === 'request_user_input') {
    return waitOn(questionRequest(payload.tool_input), nameCall(data));
  }
  // /new says "startup", and leaves the thread before it loaded, though no pane shows it.
  if (rawEvent === 'SessionStart' && payload.source !== 'compact') {
    const lead = payload.source === 'fork' ? findLead(payload.transcript_path) : undefined;
    return lead ? {kind: 'start', replaces: false, lead} : {kind: 'start', replaces: true};
  }
  // A subagent's own first hook may come after its parent's turn has ended.
  const {agent_id: spawned} = readSpawned(payload.tool_name === 'spawn_agent' && parseJson(payload.tool_response));
  if (spawned !== '' && payload.agent_id === '') return {kind: 'subagent-start', actor: spawned};
  // The older `notify` setting also fires for the hidden thread that writes a session's title.
  if (payload['input-messages'][0]?.startsWith('Generate a concise, single-line task title'))
    return {kind: 'telemetry'};
  const signal = interpretCommon(rawEvent, data);
  // A command's folder is not in its input, and the same one may wait in two folders at once.
  const call = payload.tool_name === 'Bash' ? `${nameCall(data)} ${payload.cwd}` : nameCall(data);
  // A patch that a shell command holds asks under that command's id, and names the session's folder and not its own.
  const toolId = payload.parent_tool_use_id || payload.tool_use_id;
  const folder = payload.tool_name === 'apply_patch' ? payload.cwd : '';
  if (signal.kind === 'tool-start') return {...signal, tool: {call, id: toolId, folder}};
  if (signal.kind === 'tool-end' && signal.call !== '') return {...signal, call, toolId};
  return 'call' in signal && signal.call !== '' ? {...signal, call} : signal;
}

export const codex: Agent = {
  id: 'codex',
  label: 'Codex',
  program: 'codex',
  variables: ['CODEX_HOME'],
  interpret,
  completeRequest,
  explainEnd(session) {
    const end = readTurnEnd(session.identity.transcript);
    return end?.error && end.at >= session.turn.since ? {kind: 'fail', summary: end.error} : null;
  },
  roleOf(argv) {
    const args = argumentsOf(argv, program);
    if (!args || utilities.has(args[0] ?? '')) return null;
    if (!args.includes('app-server')) return 'agent';
    return args.includes('--managed-daemon') ? 'shared' : 'embedded';
  },
  folderArgument(argv) {
    const flag = argv.findIndex(word => word === '-C' || word === '--cd');
    return flag === -1 ? argv.find(word => word.startsWith('--cd='))?.slice(5) : argv[flag + 1];
  },
  formatContext: additionalContext('UserPromptSubmit'),
  resume: sessionId => ['codex', 'resume', sessionId],
  isScripted: ({args}) => ['exec', 'e', 'review'].includes(findSubcommand(launch, args)),
  leavesFolder: args => hasFlag(args, '--worktree'),
  launch,
  screen,
  reporter,
  testedVersion: '0.177.3',
  configFolder,
  plan,
  showsFromFirstPrompt: true,
  connectAdvice:
    'No hook runs until you trust it: start or restart Codex, and accept "Hooks need review". A session shows from its first prompt.',
  check,
  createDriver: createCodexDriver,
};
