import path from 'node:path';
import {type Signal, turnEnd, waitOn} from '../../core/signal';
import type {Agent, Plan} from '../agent';
import {describeAgent} from '../described';
import {members, reader, text} from '../fields';
import {hookWithFolder} from '../hook-command';
import {checkTranscripts} from '../json-files';
import {mailSkill} from '../owned-files';
import {permissionRequest, planRequest, questionRequest} from '../requests';
import {ScreenRules} from '../screen';
import {configFolder, findEnd, folderVariable, logOf, reporter} from './log';
import {refuseBeforeMigration} from './migration';

const hooks = [
  ...[
    'SessionStart',
    'SessionEnd',
    'UserPromptSubmit',
    'TurnStarted',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
  ],
  ...['PermissionRequest', 'PermissionResult', 'Stop', 'StopFailure', 'Interrupt'],
];

const readPayload = reader({cwd: text, origin_kind: text, tool_name: text, tool_call_id: text, tool_input: members});

const described = describeAgent('kimi', {
  label: 'Kimi Code',
  // It gives its process the second name, and so writes over its arguments.
  program: ['/kimi', '/kimi-code'],
  start: ['kimi'],
  resume: ['kimi', '--session', '{session}'],
  fields: {summary: ['prompt.0.text', 'error_message']},
  events: {SessionStart: 'started', UserPromptSubmit: 'working', StopFailure: 'failed', Interrupt: 'idle'},
});

function interpret(rawEvent: string, data: unknown): Signal {
  const {cwd, origin_kind: origin, tool_name: tool, tool_call_id: call, tool_input: input} = readPayload(data);
  switch (rawEvent) {
    // A schedule or a background task starts a turn with no prompt.
    case 'TurnStarted':
      return origin === 'user' ? {kind: 'telemetry'} : {kind: 'prompt', text: '', byPerson: false};
    case 'PreToolUse':
      return tool === 'AskUserQuestion' ? waitOn(questionRequest(input), call) : {kind: 'tool-start', actor: ''};
    case 'PermissionRequest':
      return waitOn(tool === 'ExitPlanMode' ? planRequest(input) : permissionRequest(tool, input, cwd), call);
    case 'PermissionResult':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return {kind: 'tool-end', actor: '', call};
    // It carries no reply, and a subagent's looks the same. So this end is held until the log has it.
    case 'Stop':
      return turnEnd('', {isHeld: true});
    default:
      return described.interpret(rawEvent, data);
  }
}

function plan(): Plan {
  const entries = hooks.map(event => {
    const script = event === 'UserPromptSubmit' ? 'prompt.sh' : 'notify.sh';
    return {event, command: hookWithFolder('kimi', script, folderVariable), timeout: 5};
  });
  return {
    steps: [
      {kind: 'toml-list', path: path.join(configFolder(), 'config.toml'), name: 'hooks', entries},
      mailSkill(configFolder()),
    ],
  };
}

export const kimi: Agent = {
  ...described,
  variables: [folderVariable],
  interpret,
  formatContext: message => ({message}),
  launch: {variables: [], folderVariable, flags: [], firstPrompt: null},
  screen: new ScreenRules({
    inputBox: /╭─+╮\n *│ [>!] /,
    dialogEnd: /\n *─+(?:(?:\n.*){1,2}\n *context: .*)?$/,
    startDialog: [/Trust this folder\?/, {sign: /Exit Kimi Code\. Asked again/, name: 'Trust this folder?'}],
    blocked: [{sign: /[▶ ]*1\. Approve once/, name: 'Needs your permission'}],
    retrying:
      /\n +\S+ Retrying \(\d+\/\d+\) · (?<cause>\w+) · in (?<delay>\d+s)\n +(?<detail>.*)\n+ *╭.*(?:\n *│.*)+\n *╰.*(?:\n.*){1,3}$/,
  }),
  reporter,
  makesUpTitles: true,
  configFolder,
  plan,
  checkBeforeInstall: refuseBeforeMigration,
  showsFromFirstPrompt: true,
  connectAdvice: 'Restart sessions that already run. A session shows from its first prompt.',
  createDriver: () => ({
    observe: (session, {now}) => (session.turn.heldEnd?.background ? findEnd(session, now) : null),
    evidenceFile: session => (session.turn.heldEnd ? logOf(session) : ''),
    checks: sessions =>
      checkTranscripts(
        'kimi: session log',
        sessions.map(each => ({...each, identity: {...each.identity, transcript: logOf(each)}})),
        /"type":"turn\.ended"/,
      ),
  }),
};
