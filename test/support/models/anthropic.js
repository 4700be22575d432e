import {startModel} from './server.js';
import {ERROR_MESSAGE, newId, sendEvents, sendJson, toEntries, toParts} from './wire.js';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const readMessage = ({role, content}) =>
  toParts(content).flatMap(block =>
    block.type === 'tool_result' ? toEntries('tool', block.content ?? '') : toEntries(role, [block]),
  );

const streamBlock = (block, index) => {
  const [empty, delta] =
    block.type === 'text'
      ? [{text: ''}, {type: 'text_delta', text: block.text}]
      : [{input: {}}, {type: 'input_json_delta', partial_json: JSON.stringify(block.input)}];
  return [
    {type: 'content_block_start', index, content_block: {...block, ...empty}},
    {type: 'content_block_delta', index, delta},
    {type: 'content_block_stop', index},
  ];
};

const reply = (response, {text, tools}, {body}) => {
  const content = [
    ...(text ? [{type: 'text', text}] : []),
    ...tools.map(([name, input]) => ({type: 'tool_use', id: newId('toolu'), name, input})),
  ];
  const usage = {input_tokens: 10, output_tokens: 5};
  const message = {id: newId('msg'), type: 'message', role: 'assistant', model: body.model, usage};
  const stop = {stop_reason: tools.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null};
  if (!body.stream) return sendJson(response, 200, {...message, ...stop, content});
  sendEvents(response, [
    {type: 'message_start', message: {...message, content: [], stop_reason: null, stop_sequence: null}},
    ...content.flatMap(streamBlock),
    {type: 'message_delta', delta: stop, usage},
    {type: 'message_stop'},
  ]);
};

export const startAnthropicModel = t =>
  startModel(t, {
    path: /^\/v1\/messages$/,
    sideReply: body => (body.tools?.length ? undefined : 'Mock title'),
    entries: body => [...toEntries('system', body.system), ...body.messages.flatMap(readMessage)],
    error: status => ({type: 'error', error: {type: ERROR_TYPES[status] ?? 'api_error', message: ERROR_MESSAGE}}),
    reply,
  });
