import {shellWork} from '../../core/background';
import {onGoal, startedOnSchedule} from '../../core/prompts';
import type {ReportedWork} from '../../core/session';
import {plainRequest, type Request, type Signal, turnEnd, waitOn} from '../../core/signal';
import type {Naming} from '../agent';
import {interpretCommon, isTyped, nameEvent} from '../common';
import {anything, members, reader, shape, text, unwrapError} from '../fields';
import {nameCall, permissionRequest, planRequest} from '../requests';
import {formRequest} from './forms';

export const questionTool = 'ask_user';
export const planTool = 'exit_plan_mode';
export const formPrefix = 'form:';

const readPayload = reader({
  transcriptPath: text,
  agentId: text,
  agentType: text,
  parentAgentId: text,
  prompt: text,
  reason: text,
  message: text,
  timestamp: anything,
  requestId: text,
  elicitationSource: text,
  requestedSchema: anything,
  toolName: text,
  toolArgs: members,
  toolResult: shape({textResultForLlm: text}),
  recoverable: anything,
  errorContext: text,
  error: shape({message: text}),
});
const readQuestion = reader({message: text, question: text});

type Payload = ReturnType<typeof readPayload>;

/** A subagent's events carry its own id as the session's. */
export function name(data: unknown, hint: string): Naming {
  const naming = nameEvent(data, hint);
  const {parentAgentId, transcriptPath} = readPayload(data);
  if (parentAgentId === '') return naming;
  return {...naming, sessionId: /([^/]+)\/events\.jsonl$/.exec(transcriptPath)?.[1] ?? parentAgentId};
}

function callOf(subject: unknown): string {
  return nameCall({tool_name: 'call', tool_input: {command: subject}});
}

function askPermission({message, timestamp, agentId: actor, agentType}: Payload): Signal {
  const command = /^Run command: ([\s\S]+)/.exec(message)?.[1];
  const file = /^Edit file: ([\s\S]+)/.exec(message)?.[1];
  const request = command
    ? permissionRequest('bash', {command}, '')
    : {...plainRequest('permission', message || 'Needs your permission', message), acts: {writes: file ? [file] : []}};
  // Two edits of one file have the same message.
  return waitOn(request, callOf(command ?? [message, timestamp]), actor, agentType);
}

/** A dialog with no field to fill in is left to the pane, as any wait that names no call is. */
function waitForAnswers(request: Request, call: string): Signal {
  return waitOn(request, request.questions.length > 0 ? call : '');
}

function askQuestion(input: Record<string, unknown>): Signal {
  const {message, question} = readQuestion(input);
  const request = formRequest(message || question || 'Has a question', input);
  return waitForAnswers(request, questionTool);
}

function askToFillForm({message, requestId, elicitationSource: server, requestedSchema}: Payload): Signal {
  const request = formRequest(`${server} asks: ${message}`, {message, requestedSchema});
  return waitForAnswers(request, formPrefix + requestId);
}

/** It fires at each failed attempt, and only the log tells that Copilot gave up. */
function interpretError({recoverable, errorContext, error}: Payload): Signal {
  const cause = unwrapError(error.message) || 'Failed';
  if (recoverable === false) return {kind: 'fail', summary: cause};
  return errorContext === 'model_call' ? {kind: 'stall', cause, retryAt: null} : {kind: 'telemetry'};
}

function findChangeOfWork({toolName, toolArgs, toolResult}: Payload): {started?: ReportedWork; ended?: string} {
  if (toolName === 'stop_bash') return {ended: String(toolArgs.shellId)};
  const id = /^<command started in (?:detached )?background with shellId: ([^>\s]+)>/.exec(
    toolResult.textResultForLlm,
  )?.[1];
  return id && typeof toolArgs.command === 'string' ? {started: shellWork(id, toolArgs.command)} : {};
}

/** Copilot writes these prompts itself, and the hook does not say so. */
function interpretPrompt(prompt: string): Signal {
  if (prompt.startsWith('You have not yet marked the task as complete')) return {kind: 'continue', cause: onGoal};
  const scheduled = /^\[Scheduled prompt #\d+\]\n(.*)/s.exec(prompt)?.[1];
  if (scheduled !== undefined)
    return {kind: 'prompt', text: prompt, byPerson: false, cause: startedOnSchedule(scheduled)};
  return {kind: 'prompt', text: prompt, byPerson: isTyped(prompt) && !prompt.startsWith('<system_notification>')};
}

export function interpret(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  const {agentId: actor, toolName, toolArgs, prompt} = payload;
  if (rawEvent === 'Notification:permission_prompt') return askPermission(payload);
  if (actor !== '') {
    if (rawEvent === 'subagentStart') return {kind: 'subagent-start', actor};
    if (rawEvent === 'preToolUse') return {kind: 'tool-start', actor};
    if (rawEvent.startsWith('postToolUse'))
      return {kind: 'tool-end', actor, call: callOf(toolArgs.command ?? toolName)};
    return rawEvent === 'subagentStop' ? {kind: 'subagent-end', actor} : {kind: 'telemetry'};
  }
  switch (rawEvent) {
    case 'sessionStart':
      return {kind: 'start', replaces: false};
    case 'sessionEnd':
      // With -p, this comes before the log has the error. The process's exit then ends the session.
      return payload.reason === 'error'
        ? {kind: 'fail', summary: 'Ended with an error'}
        : // /clear gives the same reason as leaving does.
          {kind: 'end', isReplaced: false, ...(payload.reason === 'user_exit' && {successor: 'next'})};
    case 'userPromptSubmitted':
      return interpretPrompt(prompt);
    case 'preToolUse':
      // No other event tells that a plan waits for review.
      if (toolName === planTool) return waitOn(planRequest({plan: toolArgs.summary}), planTool);
      // The notification that follows does not carry the question.
      return toolName === questionTool ? askQuestion(toolArgs) : {kind: 'tool-start', actor};
    case 'postToolUse':
    case 'postToolUseFailure':
      return {
        kind: 'tool-end',
        actor,
        call: [questionTool, planTool].includes(toolName) ? toolName : callOf(toolArgs.command ?? toolName),
        ...findChangeOfWork(payload),
      };
    case 'Notification:shell_completed':
    case 'Notification:shell_detached_completed':
      return {kind: 'background-end', ended: /\(shellId: ([^)\s]+)\)/.exec(payload.message)?.[1] ?? ''};
    // Our extension sends these two.
    case 'formRequested':
      return askToFillForm(payload);
    case 'formCompleted':
      return {kind: 'tool-end', actor, call: formPrefix + payload.requestId};
    case 'agentStop':
      // It carries no reply, and fires before the log has one, so this end is held until the driver has read it.
      return turnEnd('', {isHeld: true});
    case 'errorOccurred':
      return interpretError(payload);
    // It also fires for calls that a rule then allows.
    case 'PermissionRequest':
      return {kind: 'telemetry'};
    default:
      return interpretCommon(rawEvent, data);
  }
}
