import {startModel} from './server.js';
import {ERROR_MESSAGE, newId, sendEvents, toEntries} from './wire.js';

const readItem = item => {
  if (item.role) return toEntries(item.role, item.content);
  if (item.type === 'function_call') return toEntries('assistant', '');
  return toEntries('tool', item.output ?? '');
};

// A third element names the tool's namespace, which Codex uses for MCP servers.
const toCall = ([name, input, namespace]) => ({
  type: 'function_call',
  call_id: newId('call'),
  name,
  namespace,
  arguments: JSON.stringify(input),
});

const reply = (response, {text, tools}) => {
  const id = newId('resp');
  const message = {type: 'message', role: 'assistant', id: newId('msg'), content: [{type: 'output_text', text}]};
  const items = [...(text ? [message] : []), ...tools.map(toCall)];
  sendEvents(response, [
    {type: 'response.created', response: {id}},
    ...items.map(item => ({type: 'response.output_item.done', item})),
    {type: 'response.completed', response: {id}},
  ]);
};

export const startResponsesModel = t =>
  startModel(t, {
    path: /^\/v1\/responses$/,
    sideReply: body => (body.text?.format ? '{"title":"Mock title"}' : undefined),
    entries: body => [...toEntries('system', body.instructions), ...body.input.flatMap(readItem)],
    error: () => ({error: {type: 'invalid_request_error', message: ERROR_MESSAGE}}),
    reply,
  });
