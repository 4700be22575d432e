// The results of tool calls in Kimi Code's wire.jsonl.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {exitFailure, failures, textOf} from '../conversation-results';
import {anything, flag, reader, shape, text} from '../fields';

const readEntry = reader({event: shape({toolCallId: text, result: shape({output: anything, isError: flag})})});

/** After long output, further lines say where all of it is kept. */
const statusLine = /^Command failed with exit code: (\S+)\.$/gm;
const noOutput = /^(Command executed successfully\.|Process exited with code \S+\n)$/;

function read(entry: unknown): LoggedResult[] {
  const {toolCallId: callId, result} = readEntry(entry).event;
  const said = textOf(result.output);
  if (!result.isError) return [{callId, failure: '', output: said.replace(noOutput, '')}];
  if (/^Tool "[^"]*" was not run because the user rejected/.test(said))
    return [{callId, failure: failures.denied, output: said}];
  if (said.endsWith('Interrupted by user')) return [{callId, failure: failures.cancelled, output: said}];
  const [line = '', status] = [...said.matchAll(statusLine)].at(-1) ?? [];
  const output = said.endsWith(line) ? said.slice(0, said.length - line.length) : said;
  return [{callId, failure: exitFailure(status) || failures.failed, output: output.replace(noOutput, '')}];
}

export const results: ResultFormat = {wanted: /"event":\{"type":"tool\.result"/, read};
