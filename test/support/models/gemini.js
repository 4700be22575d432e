import {startModel} from './server.js';
import {ERROR_MESSAGE, sendEvents, sendJson, toEntries} from './wire.js';

const readContent = ({role, parts}) =>
  parts.flatMap(part =>
    part.functionResponse
      ? toEntries('tool', JSON.stringify(part.functionResponse.response))
      : toEntries(role === 'model' ? 'assistant' : role, [part]),
  );

const reply = (response, {text, tools}, {path}) => {
  const parts = [...(text ? [{text}] : []), ...tools.map(([name, args]) => ({functionCall: {name, args}}))];
  const result = {
    candidates: [{content: {role: 'model', parts}, finishReason: 'STOP'}],
    usageMetadata: {promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15},
  };
  if (path.endsWith(':streamGenerateContent')) sendEvents(response, [result]);
  else sendJson(response, 200, result);
};

export const startGeminiModel = t =>
  startModel(t, {
    path: /:(streamG|g)enerateContent$/,
    sideReply: body => (body.tools?.length ? undefined : '{}'),
    entries: body => [...toEntries('system', body.systemInstruction?.parts), ...body.contents.flatMap(readContent)],
    error: code => ({error: {code, message: ERROR_MESSAGE, status: 'INVALID_ARGUMENT'}}),
    reply,
  });
