import {type Signal, turnEnd, waitOn} from '../../core/signal';
import {type Check, fail, ok} from '../../system/check';
import type {Agent} from '../agent';
import {parseTime} from '../conversation-log';
import {describeAgent} from '../described';
import {flag, listOf, members, reader, shape, text} from '../fields';
import {findPlainWords} from '../flags';
import {readSettings} from '../json-files';
import {hasFlag, silencedBy} from '../programs';
import {nameCall, permissionRequest, planRequest, questionRequest} from '../requests';
import {ScreenRules} from '../screen';
import {createQwenDriver} from './driver';
import {launch} from './launch';
import {configFolder, folderVariable, plan, settingsFile} from './plan';
import {reporter} from './reports';

const readPayload = reader({agent_id: text, cwd: text, prompt: text, tool_name: text, tool_input: members});

const readStop = reader({
  prompt_id: text,
  last_assistant_message: text,
  background_tasks: listOf(shape({id: text, status: text, description: text})),
  crons: listOf(shape({id: text, prompt: text, next_run: text})),
});

const described = describeAgent(
  'qwen',
  {
    label: 'Qwen Code',
    start: ['qwen'],
    program: ['/qwen', 'qwen-code/cli.js', 'qwen-code/cli-entry.js'],
    resume: ['qwen', '--resume', '{session}'],
    fields: {summary: ['error_details', 'error']},
    // It comes as soon as Qwen is at rest, also after Esc or a denial, which fire no other hook.
    events: {'Notification:idle_prompt': 'idle', StopFailure: 'failed'},
  },
  [
    'auth',
    'board',
    'channel',
    'extensions',
    'hooks',
    'mcp',
    'review',
    'sandbox',
    'serve',
    'sessions',
    'update',
    '--version',
  ],
);

/** Qwen takes a prompt while its background subagents run, and lists them and its schedules in words of its own. */
function endTurn(data: unknown): Signal {
  const {prompt_id: turn, last_assistant_message: reply, background_tasks: tasks, crons} = readStop(data);
  const running = [
    ...tasks
      .filter(({status}) => status === 'running')
      .map(({id, description}) => ({id, kind: 'subagent', description, nextAt: null})),
    ...crons.map(({id, prompt, next_run: at}) => ({id, kind: 'schedule', description: prompt, nextAt: parseTime(at)})),
  ];
  return turnEnd(reply, {turn, running});
}

function interpret(rawEvent: string, data: unknown): Signal {
  const {agent_id: actor, cwd, prompt, tool_name: tool, tool_input: input} = readPayload(data);
  // It fires again, with no text, for each tool's result.
  if (rawEvent === 'UserPromptSubmit' && prompt === '') return {kind: 'telemetry'};
  // It fires only once the call is allowed.
  if (rawEvent === 'PreToolUse') return {kind: 'tool-start', actor, allowed: nameCall(data)};
  if (rawEvent === 'Stop' && actor === '') return endTurn(data);
  if (rawEvent === 'StopFailure' && actor !== '') return {kind: 'subagent-end', actor};
  if (rawEvent !== 'PermissionRequest') {
    const signal = described.interpret(rawEvent, data);
    // It gives the same reason when tmux goes down as when the user quits.
    return signal.kind === 'end' ? {...signal, isQuit: false} : signal;
  }
  let request = permissionRequest(tool === 'write_file' ? 'write' : tool, input, cwd);
  if (tool === 'ask_user_question') request = questionRequest(input);
  if (tool === 'exit_plan_mode') request = planRequest(input);
  return waitOn(request, nameCall(data), actor);
}

function check(): Check[] {
  return [
    reader({disableAllHooks: flag})(readSettings(settingsFile())).disableAllHooks
      ? fail('qwen: enabled', 'disableAllHooks switches our hooks off', `Remove it from ${settingsFile()}.`)
      : ok('qwen: enabled', 'hooks are not switched off'),
  ];
}

export const qwen: Agent = {
  ...described,
  variables: [folderVariable],
  interpret,
  hookHidesDialog: true,
  launch,
  // A prompt with no flag runs once, and exits. An editor talks to it through a pipe too.
  isScripted: ({args, isPiped}) =>
    !hasFlag(args, '-i', '--prompt-interactive', '--acp', '--input-format') &&
    (!!isPiped ||
      hasFlag(args, '-p', '--prompt') ||
      findPlainWords(launch, args).some(word => !/^(true|false)$/.test(word))),
  screen: new ScreenRules({
    inputBox: /^─+\n[>*!] (?:.*\n){1,12}─+\n/m,
    dialogEnd: /(?:Waiting for user confirmation\.\.\.|[╰└]─+[╯┘]?)$/,
    startDialog: [/Do you trust this folder\?/, /Connect a Provider/],
    blocked: [/Allow execution of[^?]+\?/, {sign: /[› ]*1\. Yes, allow once/, name: 'Needs your permission'}],
  }),
  reporter,
  testedVersion: '0.24.4',
  configFolder,
  plan,
  check,
  enforcesGuard: true,
  connectAdvice: 'New sessions connect by themselves. Restart one that already runs.',
  explainSilence: silencedBy('--bare', '--safe-mode'),
  createDriver: createQwenDriver,
};
