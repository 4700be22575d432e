// The results of tool calls in Pi's session file.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {exitFailure, failures, textOf} from '../conversation-results';
import {anything, flag, reader, shape, text} from '../fields';

const readEntry = reader({message: shape({toolCallId: text, content: anything, isError: flag})});

function read(entry: unknown): LoggedResult[] {
  const {toolCallId: callId, content, isError} = readEntry(entry).message;
  const said = textOf(content);
  if (isError && said.endsWith('Command aborted')) return [{callId, failure: failures.cancelled, output: said}];
  const [ending = '', status] = (isError && /\n\nCommand exited with code (\S+)$/.exec(said)) || [];
  const output = said.slice(0, said.length - ending.length).replace(/^\(no output\)$/, '');
  return [{callId, failure: isError ? exitFailure(status) || failures.failed : '', output}];
}

export const results: ResultFormat = {wanted: /"message":\{"role":"toolResult"/, read};
