import path from 'node:path';
import {shellWork} from '../../core/background';
import type {ReportedWork} from '../../core/session';
import {plainRequest, type Request, type Signal, turnEnd, waitOn} from '../../core/signal';
import {findActs} from '../acts';
import {interpretCommon, isTyped} from '../common';
import {listOf, members, reader, shape, text} from '../fields';
import {diffRequest, nameCall, permissionRequest, questionRequest, relativeTo} from '../requests';

const noReply = 'The turn ended with no reply';

const readPayload = reader({
  cwd: text,
  prompt: text,
  prompt_response: text,
  message: text,
  tool_name: text,
  tool_input: members,
  tool_response: shape({llmContent: text}),
  details: shape({
    type: text,
    title: text,
    command: text,
    filePath: text,
    fileDiff: text,
    serverName: text,
    toolName: text,
    prompt: text,
    urls: listOf(text),
  }),
});

type Payload = ReturnType<typeof readPayload>;

// A confirmation names no tool, so a call goes by what it works on.
function callOn(command: unknown, file: unknown, cwd: string): string {
  if (typeof command === 'string' && command !== '') return nameCall({tool_name: 'shell', tool_input: {command}});
  return typeof file === 'string' && file !== '' ? `file:${path.resolve(cwd, file)}` : '';
}

function describe({details, message, cwd}: Payload): Request {
  switch (details.type) {
    case 'exec':
      return permissionRequest('shell', {command: details.command}, cwd);
    case 'edit':
      return {
        ...diffRequest(`Allow edit: ${relativeTo(cwd, details.filePath)}`, [details.fileDiff]),
        acts: {writes: [details.filePath]},
      };
    case 'mcp':
      return {
        ...plainRequest('permission', `Allow ${details.serverName}: ${details.toolName}`),
        acts: findActs(details.toolName, {}),
      };
    case 'exit_plan_mode':
      return plainRequest('plan', 'Approve the plan');
    default: {
      const body = [details.prompt, ...details.urls].join('\n').trim();
      const summary = [details.title, details.prompt].filter(Boolean).join(': ');
      return plainRequest('permission', summary || message || 'Needs your permission', body);
    }
  }
}

/** Its id is the command's pid. */
function findStartedWork({tool_name: tool, tool_input: {command}, tool_response: response}: Payload): {
  started?: ReportedWork;
} {
  const pid = /\bCommand (?:moved to|is running in) background\W+PID: (\d+)/.exec(
    response.llmContent.slice(0, 200),
  )?.[1];
  return pid && tool === 'run_shell_command' && typeof command === 'string' ? {started: shellWork(pid, command)} : {};
}

export function interpret(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  const {prompt, details, tool_name: tool, tool_input: input} = payload;
  switch (rawEvent) {
    case 'BeforeAgent':
      // Gemini reports a background command's end to the model as a prompt.
      return {kind: 'prompt', text: prompt, byPerson: isTyped(prompt) && !prompt.startsWith('User steering update:')};
    case 'AfterAgent':
      // An API error looks like an empty reply, so this end is held until the driver has told them apart.
      return payload.prompt_response === '[no response text]'
        ? turnEnd(noReply, {isHeld: true})
        : turnEnd(payload.prompt_response);
    case 'BeforeTool':
      // The confirmation that follows does not carry the questions.
      if (tool === 'ask_user') return waitOn(questionRequest(input), tool);
      return {kind: 'tool-start', actor: ''};
    case 'AfterTool':
      return {
        kind: 'tool-end',
        actor: '',
        call: callOn(input.command, input.file_path, payload.cwd) || tool || 'unknown',
        ...findStartedWork(payload),
      };
    case 'Notification:ToolPermission':
      if (details.type === 'ask_user')
        return {kind: 'wait-reminder', request: plainRequest('question', 'Has a question')};
      return waitOn(describe(payload), callOn(details.command, details.filePath, payload.cwd));
    default:
      return interpretCommon(rawEvent, data);
  }
}
