import {randomUUID} from 'node:crypto';

export const ERROR_MESSAGE = 'mock failure';

export const newId = prefix => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export const sendJson = (response, status, body) =>
  response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(body));

const formatEvent = event => {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
};

export const sendEvents = (response, events) =>
  response.writeHead(200, {'content-type': 'text/event-stream'}).end(events.map(formatEvent).join(''));

/** Each API takes a message's content as a string or as a list of parts. */
export const toParts = content => (typeof content === 'string' ? [{text: content}] : (content ?? []));

export const toEntries = (role, content) => toParts(content).map(part => ({role, text: part.text ?? ''}));
