// Payloads are OpenCode's own, with the fields that inside/main.ts adds at the top level.
import type {Acts} from '../../core/risks';
import {plainRequest, type Request, type Signal, waitOn} from '../../core/signal';
import type {WiderAllow} from '../../core/steering';
import {findActs} from '../acts';
import type {Naming} from '../agent';
import {interpretCommon, isTyped, nameEvent} from '../common';
import {listFields} from '../field-words';
import {anything, flag, listOf, members, reader, shape, text, unwrapError} from '../fields';
import {diffRequest, permissionRequest, questionRequest, relativeTo} from '../requests';

const readPayload = reader({
  cwd: text,
  session_id: text,
  agent_id: text,
  agent_type: text,
  last_assistant_message: text,
  from_ainb: flag,
  input: shape({sessionID: text}),
  output: shape({parts: listOf(shape({text, command: text, synthetic: flag}))}),
  properties: shape({
    id: text,
    sessionID: text,
    requestID: text,
    reply: text,
    permission: text,
    patterns: listOf(text),
    always: listOf(text),
    metadata: members,
    questions: listOf(members),
    status: shape({type: text, message: text, next: anything}),
    error: shape({name: text, data: shape({message: text})}),
  }),
});

const readFiles = reader({filepath: text, files: listOf(shape({filePath: text, movePath: text, type: text}))});

type Payload = ReturnType<typeof readPayload>;

function sessionOf({session_id: root, properties, input}: Payload): string {
  return root || properties.sessionID || input.sessionID;
}

export function name(data: unknown, hint: string): Naming {
  return {...nameEvent(data, hint), sessionId: sessionOf(readPayload(data))};
}

export function describeQuestions(data: unknown): Request {
  const {questions} = readPayload(data).properties;
  return questionRequest({questions: questions.map(question => ({...question, multiSelect: question.multiple}))});
}

function describePermission({cwd, properties: {permission, patterns, metadata}}: Payload): Request {
  const {diff, filepath, command} = metadata;
  if (typeof diff === 'string') {
    const files = typeof filepath === 'string' ? relativeTo(cwd, filepath) : patterns.join(', ');
    return diffRequest(`Allow ${permission}: ${files}`, [diff]);
  }
  if (permission === '' || (permission === 'bash' && command)) return permissionRequest(permission, metadata, cwd);
  const body = [...patterns, ...listFields(metadata)].join('\n');
  return plainRequest('permission', `Allow ${permission}: ${patterns.join(', ')}`, body);
}

/** Leave to use an outside folder does not say whether it is for reading or writing, and may be all that a write asks. */
function readActs({properties: {permission, patterns, metadata}}: Payload): Acts {
  const {filepath, files} = readFiles(metadata);
  if (files.length > 0)
    return {
      writes: files.flatMap(({filePath, movePath}) => [filePath, movePath].filter(Boolean)),
      deletes: files.some(({type}) => type === 'delete'),
    };
  const acts = findActs(permission, metadata);
  const mayWrite = permission === 'edit' || (permission === 'external_directory' && !acts.command);
  return mayWrite ? {writes: filepath ? [filepath] : patterns} : acts;
}

function findWiderAllows({properties: {permission, always}}: Payload): WiderAllow[] {
  // With `*` as the permission, the rule would cover every tool.
  if (always.length === 0 || ['', '*'].includes(permission)) return [];
  const effects = [
    ...always.map(pattern =>
      pattern === '*' ? `Allows every use of ${permission}` : `Allows ${permission} for all that matches: ${pattern}`,
    ),
    'It holds for every session of this OpenCode until that exits, and for requests that already wait. Nothing is saved.',
  ];
  return [
    {id: 'always', label: `Don't ask again for ${permission} ${always.join(', ')}, until OpenCode exits`, effects},
  ];
}

function wait({agent_id: actor, agent_type: type, properties}: Payload, request: Request): Signal {
  return waitOn(request, properties.id, actor, type);
}

function interpretOwnTurn(rawEvent: string, payload: Payload): Signal | null {
  const {error, status, reply} = payload.properties;
  switch (rawEvent) {
    case 'session.created':
      return {kind: 'start', replaces: false};
    case 'chat.message': {
      // A slash command that runs in a subagent has no text.
      const typed = payload.output.parts.map(part =>
        part.synthetic ? '' : part.text || (part.command && `/${part.command}`),
      );
      const prompt = typed.filter(Boolean).join('\n');
      const byPerson = prompt !== '' && isTyped(prompt);
      // No event tells of /new, or of a change of session.
      return {kind: 'prompt', text: prompt, byPerson, replaces: byPerson && !payload.from_ainb};
    }
    case 'session.status':
      return status.type === 'busy' ? {kind: 'tool-start', actor: ''} : null;
    // A rejection ends the turn. One with a reason does not, and `busy` follows it.
    case 'permission.replied':
      return reply === 'reject' ? {kind: 'interrupt'} : null;
    case 'question.rejected':
      return {kind: 'interrupt'};
    case 'session.error':
      if (error.name === 'MessageAbortedError') return {kind: 'interrupt'};
      // OpenCode compacts the conversation and goes on.
      if (error.name === 'ContextOverflowError') return null;
      return {kind: 'fail', summary: unwrapError(error.data.message) || error.name || 'Failed'};
    // It also follows an error, a rejection and Esc, which have ended the turn already.
    case 'session.idle':
      return {kind: 'end-reminder', summary: payload.last_assistant_message};
    case 'dispose':
      return {kind: 'end', isReplaced: false};
    default:
      return null;
  }
}

function interpretSubagent(rawEvent: string, actor: string): Signal | null {
  if (rawEvent === 'chat.message') return {kind: 'subagent-start', actor};
  return rawEvent === 'session.idle' ? {kind: 'subagent-end', actor} : null;
}

export function interpret(rawEvent: string, data: unknown): Signal {
  const payload = readPayload(data);
  const actor = payload.agent_id;
  // Errors of plugins and settings belong to no session.
  if (sessionOf(payload) === '') return interpretCommon(rawEvent, data);
  if (rawEvent === 'permission.asked')
    return wait(payload, {
      ...describePermission(payload),
      acts: readActs(payload),
      widerAllows: findWiderAllows(payload),
    });
  if (rawEvent === 'question.asked') return wait(payload, describeQuestions(data));
  if (rawEvent === 'retry.ended') return {kind: 'stall-end'};
  const {type, message, next} = payload.properties.status;
  if (type === 'retry')
    return {kind: 'stall', cause: unwrapError(message), retryAt: typeof next === 'number' ? next : null};
  const signal = actor === '' ? interpretOwnTurn(rawEvent, payload) : interpretSubagent(rawEvent, actor);
  if (signal) return signal;
  const isAnswer = ['permission.replied', 'question.replied', 'question.rejected'].includes(rawEvent);
  return isAnswer ? {kind: 'tool-end', actor, call: payload.properties.requestID} : interpretCommon(rawEvent, data);
}
