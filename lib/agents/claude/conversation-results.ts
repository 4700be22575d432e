// The results of tool calls in Claude Code's transcript.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {type CallResult, exitFailure, failures, textOf} from '../conversation-results';
import {anything, flag, listOf, reader, shape, text} from '../fields';

const readEntry = reader({
  isSidechain: flag,
  toolDenialKind: text,
  message: shape({content: listOf(shape({tool_use_id: text, content: anything, is_error: flag}))}),
});

function readError(said: string, denial: string): CallResult {
  const [heading = '', status] = /^Exit code (\d+)(?:\n|$)/.exec(said) ?? [];
  const output = said.slice(heading.length).replace(/^<tool_use_error>|<\/tool_use_error>$/g, '');
  // Esc during a call is stored as a refusal too.
  if (denial !== '')
    return {failure: said.includes('stopped while running') ? failures.cancelled : failures.denied, output};
  return {failure: exitFailure(status) || failures.failed, output};
}

function read(entry: unknown): LoggedResult[] {
  const {isSidechain, toolDenialKind, message} = readEntry(entry);
  if (isSidechain) return [];
  return message.content.map(({tool_use_id: callId, content, is_error: isError}) => {
    const said = textOf(content);
    if (isError) return {callId, ...readError(said, toolDenialKind)};
    return {callId, failure: '', output: said.replace(/^\(\S+ completed with no output\)$/, '')};
  });
}

export const results: ResultFormat = {
  wanted: /^(?!\{"type":"api-request).*"role":"user","content":\[\{("tool_use_id"|"type":"tool_result")/,
  read,
};
