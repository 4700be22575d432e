import {startModel} from './server.js';
import {ERROR_MESSAGE, newId, sendEvents, sendJson, toEntries} from './wire.js';

const toCall = ([name, input], index) => ({
  index,
  id: newId('call'),
  type: 'function',
  function: {name, arguments: JSON.stringify(input)},
});

const reply = (response, {text, tools}, {body}) => {
  const hasTools = tools.length > 0;
  const message = {role: 'assistant', content: text || undefined, tool_calls: hasTools ? tools.map(toCall) : undefined};
  const end = {index: 0, finish_reason: hasTools ? 'tool_calls' : 'stop'};
  const usage = {prompt_tokens: 10, completion_tokens: 5, total_tokens: 15};
  const completion = {id: newId('chat'), object: 'chat.completion', created: 1, model: body.model};
  if (!body.stream) return sendJson(response, 200, {...completion, choices: [{...end, message}], usage});
  const chunk = {...completion, object: 'chat.completion.chunk'};
  sendEvents(response, [
    {...chunk, choices: [{index: 0, delta: message}]},
    {...chunk, choices: [{...end, delta: {}}], usage},
    '[DONE]',
  ]);
};

export const startChatModel = t =>
  startModel(t, {
    path: /^\/v1\/chat\/completions$/,
    sideReply: body => (body.tools?.length ? undefined : 'Mock title'),
    entries: body => body.messages.flatMap(({role, content}) => toEntries(role, content ?? '')),
    error: () => ({error: {type: 'invalid_request_error', message: ERROR_MESSAGE}}),
    reply,
  });
