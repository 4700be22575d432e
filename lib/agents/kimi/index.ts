import path from 'node:path';
import {onGoal} from '../../core/prompts';
import {type Signal, turnEnd, waitOn} from '../../core/signal';
import type {Agent, Plan} from '../agent';
import {logReporter} from '../conversation-log';
import {describeAgent} from '../described';
import {members, reader, text} from '../fields';
import {hookWithFolder} from '../hook-command';
import {mode} from '../modes';
import {mailSkill} from '../owned-files';
import {permissionRequest, planRequest, questionRequest} from '../requests';
import {ScreenRules} from '../screen';
import {configFolder, findCause, folderVariable, format, logOf} from './log';
import {refuseBeforeMigration} from './migration';
import {createKimiDriver, findHelpers} from './status';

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

const readPayload = reader({
  cwd: text,
  agent_id: text,
  origin_kind: text,
  origin_name: text,
  tool_name: text,
  tool_call_id: text,
  tool_input: members,
  display: members,
});

const described = describeAgent('kimi', {
  label: 'Kimi Code',
  // It gives its process the second name, and so writes over its arguments.
  program: ['/kimi', '/kimi-code'],
  start: ['kimi'],
  resume: ['kimi', '--session', '{session}'],
  fields: {summary: ['prompt.0.text', 'error_message']},
  events: {SessionStart: 'started', UserPromptSubmit: 'working', StopFailure: 'failed', Interrupt: 'idle'},
});

/** A schedule, a goal or a background task starts a turn with no prompt hook. */
function interpretTurnStart(kind: string, name: string): Signal {
  const cause = findCause({kind, name});
  if (cause === '' || name === 'subagent') return {kind: 'telemetry'};
  return cause === onGoal ? {kind: 'continue', cause} : {kind: 'prompt', text: '', byPerson: false, cause};
}

function interpret(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  const {cwd, tool_name: tool, tool_call_id: call, tool_input: input, display} = payload;
  // Only a permission's two hooks name their agent.
  const actor = payload.agent_id === 'main' ? '' : payload.agent_id;
  switch (rawEvent) {
    case 'TurnStarted':
      return interpretTurnStart(payload.origin_kind, payload.origin_name);
    case 'PreToolUse':
      return tool === 'AskUserQuestion' ? waitOn(questionRequest(input), call) : {kind: 'tool-start', actor: ''};
    case 'PermissionRequest':
      return waitOn(
        tool === 'ExitPlanMode'
          ? planRequest({...input, plan: display.plan})
          : permissionRequest(tool, input, cwd, 'seconds'),
        call,
        actor,
      );
    case 'PermissionResult':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return {kind: 'tool-end', actor, call};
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
  launch: {
    variables: [],
    folderVariable,
    flags: [...described.launch.flags, {names: '--plan'}, {names: '-m --model', takes: 'value'}],
    model: {flags: ['--model', '-m']},
    modes: {flags: ['--plan', '--yolo', '-y', '--auto'], offered: [mode('plan', '--plan')]},
    firstPrompt: null,
    hidesFlags: true,
  },
  screen: new ScreenRules({
    inputBox: /╭─+╮\n *│ [>!] /,
    dialogEnd: /\n *─+(?:(?:\n.*){1,2}\n *context: .*)?$/,
    startDialog: [/Trust this folder\?/, {sign: /Exit Kimi Code\. Asked again/, name: 'Trust this folder?'}],
    blocked: [{sign: /[▶ ]*1\. Approve once/, name: 'Needs your permission'}],
    retrying:
      /\n +\S+ Retrying \(\d+\/\d+\) · (?<cause>\w+) · in (?<delay>\d+s)\n +(?<detail>.*)\n+ *╭.*(?:\n *│.*)+\n *╰.*(?:\n.*){1,3}$/,
  }),
  reporter: {...logReporter(format, logOf), findHelpers},
  makesUpTitles: true,
  testedVersion: '2.1.0',
  configFolder,
  plan,
  checkBeforeInstall: refuseBeforeMigration,
  showsFromFirstPrompt: true,
  connectAdvice: 'Restart sessions that already run. A session shows from its first prompt.',
  createDriver: createKimiDriver,
};
