// How a tool call ended, in the same words whichever agent made it.
import type {Message} from '../protocol/data/conversation';
import {cutMark} from './conversation-json';
import {listOf, reader, shape, text} from './fields';

/** `failure` is empty unless the call is known to have failed. `output` is as the agent stored it. */
export type CallResult = {failure: string; output: string};

export const failures = {failed: 'failed', denied: 'denied', cancelled: 'cancelled'};

const keptAtEachEnd = 3950;
/** Node's stripVTControlCharacters leaves parts of some, such as colours that are written with colons. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes are made of them.
const terminalCode = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

const readParts = reader({parts: listOf(shape({type: text, text}))});

/** Empty for 0, and for anything that is no exit status. */
export function exitFailure(status: unknown): string {
  return /^-?[1-9]\d{0,9}$/.test(typeof status === 'string' || typeof status === 'number' ? `${status}` : '')
    ? `exit ${status}`
    : '';
}

/** Takes a text, or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  const {parts} = readParts({parts: content});
  return parts.flatMap(part => (/image/.test(part.type) ? '[image]' : part.text || [])).join('\n');
}

/** Of a line that was drawn several times, as a progress bar is, the last version stays. */
function toPlainText(output: string): string {
  const lines = output.replace(terminalCode, '').split('\n');
  const drawn = lines.map(line => line.trimEnd()).map(line => line.slice(line.lastIndexOf('\r') + 1));
  return drawn.join('\n').replace(/^\n+/, '').trimEnd();
}

/** It cuts between lines where a line ends near the cut, and never inside a character. */
function leaveOutMiddle(output: string): string {
  if (output.length <= 2 * keptAtEachEnd + 100) return output;
  const start = output.slice(0, keptAtEachEnd).replace(/\n.{0,200}$|[\ud800-\udbff]$/, '');
  // The end of so long a text was never read.
  if (output.endsWith(cutMark)) return `${start}\n[The rest is left out]`;
  const end = output.slice(-keptAtEachEnd).replace(/^.{0,200}\n|^[\udc00-\udfff]/, '');
  return `${start}\n[${(output.length - start.length - end.length).toLocaleString('en')} characters left out]\n${end}`;
}

export function withResult(call: Message, {failure, output: stored}: CallResult): Message {
  const output = leaveOutMiddle(toPlainText(stored));
  return {...call, ...(failure !== '' && {failure}), ...(output !== '' && {output})};
}
