// The hook vocabulary that most agents share. An agent that we do not know is read with this alone.
import {isAwaited} from '../core/background';
import {wakePrompt} from '../core/mail';
import type {ReportedWork} from '../core/session';
import {plainRequest, type Signal, turnEnd, waitOn} from '../core/signal';
import type {Naming} from './agent';
import {listFields} from './field-words';
import {anything, listOf, members, reader, shape, text} from './fields';
import {nameCall, permissionRequest, planRequest, questionRequest} from './requests';

const readNaming = reader({
  hook_event_name: text,
  type: text,
  notification_type: text,
  session_id: text,
  sessionId: text,
  'thread-id': text,
  cwd: text,
});

const readPayload = reader({
  agent_id: text,
  agent_type: text,
  cwd: text,
  source: text,
  reason: text,
  prompt: text,
  message: text,
  error: text,
  turn_id: text,
  'turn-id': text,
  last_assistant_message: text,
  'last-assistant-message': text,
  tool_name: text,
  tool_input: members,
  mcp_server_name: text,
  requested_schema: anything,
  background_tasks: listOf(shape({id: text, type: text, status: text, description: text, command: text})),
  session_crons: listOf(shape({id: text, prompt: text, next_fire_at: anything})),
});

type Payload = ReturnType<typeof readPayload>;

export function nameEvent(data: unknown, hint: string): Naming {
  const fields = readNaming(data);
  const event = fields.hook_event_name || hint || fields.type || 'unknown';
  return {
    rawEvent: fields.notification_type ? `${event}:${fields.notification_type}` : event,
    sessionId: fields.session_id || fields.sessionId || fields['thread-id'],
    cwd: fields.cwd,
  };
}

/** To a hook, a turn that mail or a background task started differs from a typed one only by its text. */
export function isTyped(prompt: string): boolean {
  return !prompt.includes(wakePrompt) && !prompt.startsWith('<task-notification>');
}

/** How most agents take context from the hook for a prompt. */
export function additionalContext(hookEventName: string): (text: string) => unknown {
  return text => ({hookSpecificOutput: {hookEventName, additionalContext: text}});
}

function askPermission(payload: Payload, call: string): Signal {
  const {tool_name: tool, tool_input: input, agent_id: actor} = payload;
  let request = permissionRequest(tool, input, payload.cwd, 'milliseconds');
  if (tool === 'AskUserQuestion') request = questionRequest(input);
  if (tool === 'ExitPlanMode') request = planRequest(input);
  if (tool === '' && payload.message) request = plainRequest('permission', payload.message);
  return waitOn(request, call, actor, payload.agent_type);
}

function listBackground({background_tasks: tasks, session_crons: schedules}: Payload): ReportedWork[] {
  const running = tasks.filter(({status}) => !['completed', 'failed', 'killed'].includes(status));
  return [
    ...running.map(({id, type, description, command}) => ({
      id,
      kind: type,
      description: description || command,
      nextAt: null,
    })),
    ...schedules.map(({id, prompt, next_fire_at: at}) => {
      const nextAt = typeof at === 'string' || typeof at === 'number' ? new Date(at).getTime() : null;
      return {id, kind: 'schedule', description: prompt, nextAt: nextAt || null};
    }),
  ];
}

function endTurn(payload: Payload, listsWork: boolean): Signal {
  if (payload.agent_id !== '') return {kind: 'subagent-end', actor: payload.agent_id};
  const scheduled = payload.session_crons.map(({prompt}) => prompt);
  const running = listBackground(payload);
  return turnEnd(payload.last_assistant_message || payload.message, {
    isHeld: running.some(isAwaited),
    turn: payload.turn_id,
    scheduled,
    // An agent that lists no background work may report it in another way.
    ...(listsWork && {running}),
  });
}

export function interpretCommon(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  const actor = payload.agent_id;
  const form = `form:${payload.mcp_server_name}`;
  switch (rawEvent) {
    case 'SessionStart':
      return payload.source === 'compact'
        ? {kind: 'telemetry'}
        : {kind: 'start', replaces: payload.source === 'clear' || payload.source === 'resume'};
    case 'SessionEnd':
      return {
        kind: 'end',
        isReplaced: payload.reason === 'clear' || payload.reason === 'resume',
        ...(payload.reason === 'prompt_input_exit' && {isQuit: true}),
      };
    case 'UserPromptSubmit':
      if (actor !== '') return {kind: 'telemetry'};
      return {kind: 'prompt', text: payload.prompt, byPerson: isTyped(payload.prompt)};
    // Our module in Claude Code sends this.
    case 'PromptSource':
      return {kind: 'prompt-source', source: payload.source};
    case 'PreToolUse':
      return {kind: 'tool-start', actor};
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PermissionDenied':
      return {kind: 'tool-end', actor, call: nameCall(data)};
    case 'PostToolBatch':
      return {kind: 'tool-end', actor, call: ''};
    case 'SubagentStart':
    case 'SubagentStop':
      if (actor === '') return {kind: 'telemetry'};
      return {kind: rawEvent === 'SubagentStart' ? 'subagent-start' : 'subagent-end', actor};
    case 'PermissionRequest':
      return askPermission(payload, nameCall(data));
    case 'Elicitation': {
      const body = [payload.message, ...listFields({fields: payload.requested_schema})].join('\n\n');
      const summary = `${payload.mcp_server_name || 'A server'} asks: ${payload.message}`;
      return {kind: 'wait', actor, call: form, request: plainRequest('question', summary, body)};
    }
    case 'ElicitationResult':
      return {kind: 'tool-end', actor, call: form};
    case 'Notification:permission_prompt':
      return {kind: 'wait-reminder', request: plainRequest('permission', payload.message || 'Needs your permission')};
    case 'Notification:elicitation_dialog':
      return {kind: 'wait-reminder', request: plainRequest('question', payload.message || 'Needs your input')};
    case 'Notification:idle_prompt':
      return {kind: 'end-reminder', summary: payload.message || 'Waiting for your input'};
    case 'Stop':
      return endTurn(payload, 'background_tasks' in Object(data));
    case 'agent-turn-complete':
      return turnEnd(payload['last-assistant-message'], {turn: payload['turn-id'], isEcho: true});
    case 'StopFailure':
      if (actor !== '') return {kind: 'subagent-end', actor};
      return {kind: 'fail', summary: payload.last_assistant_message || payload.message || payload.error || 'Failed'};
    case 'Interrupt':
      return actor === '' ? {kind: 'interrupt'} : {kind: 'subagent-end', actor};
    default:
      return {kind: 'telemetry'};
  }
}
