import {type Signal, waitOn} from '../../core/signal';
import {type Check, fail, ok} from '../../system/check';
import type {Agent} from '../agent';
import {describeAgent} from '../described';
import {flag, members, reader, text} from '../fields';
import {readSettings} from '../json-files';
import {bypassIfPlain, bypassUnless} from '../launch';
import {silencedBy} from '../programs';
import {nameCall, permissionRequest, planRequest, questionRequest} from '../requests';
import {ScreenRules} from '../screen';
import {createQwenDriver, inputFlag, newInputFile} from './driver';
import {configFolder, folderVariable, plan, settingsFile} from './plan';
import {reporter} from './reports';

const readPayload = reader({agent_id: text, cwd: text, prompt: text, tool_name: text, tool_input: members});

const described = describeAgent(
  'qwen',
  {
    label: 'Qwen Code',
    start: ['qwen'],
    program: ['/qwen', 'qwen-code/cli.js', 'qwen-code/cli-entry.js'],
    resume: ['qwen', '--resume', '{session}'],
    scripted: ['-p', '--prompt'],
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

function interpret(rawEvent: string, data: unknown): Signal {
  const {agent_id: actor, cwd, prompt, tool_name: tool, tool_input: input} = readPayload(data);
  // It fires again, with no text, for each tool's result.
  if (rawEvent === 'UserPromptSubmit' && prompt === '') return {kind: 'telemetry'};
  // It fires only once the call is allowed.
  if (rawEvent === 'PreToolUse') return {kind: 'tool-start', actor, allowed: nameCall(data)};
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
  launch: {
    variables: [],
    folderVariable,
    firstPrompt: ['--prompt-interactive={prompt}'],
    addedFlags: startId => [inputFlag, newInputFile(startId)],
    flags: [
      {names: '-s --sandbox --screen-reader'},
      {names: `-m --model --auth-type --include-directories --add-dir ${inputFlag}`, takes: 'value'},
      {names: '--exclude-tools --core-tools', takes: 'list'},
      {names: '--approval-mode', takes: 'value', verdict: bypassUnless('default', 'plan')},
      {names: '-y --yolo', verdict: 'bypass'},
      {names: '--allowed-tools', takes: 'list', verdict: bypassIfPlain},
    ],
  },
  screen: new ScreenRules({
    inputBox: /^─+\n[>*!] (?:.*\n){1,12}─+\n/m,
    dialogEnd: /(?:Waiting for user confirmation\.\.\.|[╰└]─+[╯┘]?)$/,
    startDialog: [/Do you trust this folder\?/, /Connect a Provider/],
    blocked: [/Allow execution of[^?]+\?/, {sign: /[› ]*1\. Yes, allow once/, name: 'Needs your permission'}],
  }),
  reporter,
  configFolder,
  plan,
  check,
  enforcesGuard: true,
  connectAdvice: 'New sessions connect by themselves. Restart one that already runs.',
  explainSilence: silencedBy('--bare', '--safe-mode'),
  createDriver: createQwenDriver,
};
