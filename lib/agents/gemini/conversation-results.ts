// The results of tool calls in Gemini CLI's transcript. It counts a command as a success whatever its exit status.
import type * as v from 'valibot';
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {functionResponse, readResponse} from '../conversation-responses';
import {type CallResult, exitFailure, failures} from '../conversation-results';
import {anything, listOf, reader, shape, text} from '../fields';

const part = shape({functionResponse});
const readEntry = reader({
  content: listOf(part),
  toolCalls: listOf(shape({result: listOf(part), resultDisplay: anything})),
});
const readScreen = reader({lines: listOf(listOf(shape({text})))});

const processLines = /(\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?$/;
const statusLine = /\nExit Code: (\S+)$/;

/** `display` is what the user saw of the output: a text, or a terminal's lines. */
function endsWith(display: unknown, line: string): boolean {
  if (typeof display === 'string') return display.trimEnd().endsWith(line);
  const {lines} = readScreen({lines: Array.isArray(display) ? display.slice(-200) : []});
  const rows = lines.map(pieces => pieces.map(piece => piece.text).join(''));
  return rows.join('\n').trimEnd().endsWith(line);
}

function readCommand(said: string, display: unknown): CallResult {
  const report = said.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  const [ending = '', signal] = processLines.exec(report.slice(-1000)) ?? [];
  const body = report.slice(0, report.length - ending.length);
  const [line = '', status] = statusLine.exec(body.slice(-100)) ?? [];
  const rest = body.slice(0, body.length - line.length);
  // A command that succeeds may print such a line itself.
  const isStatus = line !== '' && (rest.endsWith(line.trim()) || !endsWith(display, line.trim()));
  return {
    failure: (isStatus && exitFailure(status)) || (signal ? failures.failed : ''),
    output: (isStatus ? rest : body).replace(/^Output: (\(empty\)$)?/, ''),
  };
}

function readPart(
  {functionResponse: {id, name, response}}: v.InferOutput<typeof part>,
  display?: unknown,
): LoggedResult {
  const isCommand = name === 'run_shell_command' && response.error === '';
  return {callId: id, ...(isCommand ? readCommand(response.output, display) : readResponse(response))};
}

/** A result is stored with its call, in an entry that may be too large to read, and again as the model was told it. */
function read(entry: unknown): LoggedResult[] {
  const {content, toolCalls} = readEntry(entry);
  return [
    ...content.map(each => ({...readPart(each), isFallback: true})),
    ...toolCalls.flatMap(({result, resultDisplay}) => result.map(each => readPart(each, resultDisplay))),
  ];
}

export const results: ResultFormat = {wanted: /"type":"(gemini"|user","content":\[\{"functionResponse")/, read};
