// The results of tool calls in Copilot's events.jsonl. It counts a command as a success whatever its exit status.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {exitFailure, failures} from '../conversation-results';
import {anything, reader, shape, text} from '../fields';

const readEntry = reader({
  type: text,
  agentId: text,
  data: shape({
    toolCallId: text,
    success: anything,
    shellExecution: shape({exitCode: anything}),
    result: shape({content: text, kind: text}),
    error: shape({message: text, code: text}),
  }),
});

function read(entry: unknown): LoggedResult[] {
  const {type, agentId, data} = readEntry(entry);
  const {toolCallId: callId, success, shellExecution, result, error} = data;
  if (agentId !== '') return [];
  // Esc in the dialog ends the turn, and the call then gets no result of its own.
  if (type === 'permission.completed')
    return /^(denied|cancelled)/.test(result.kind)
      ? [{callId, failure: failures.denied, output: '', isFallback: true}]
      : [];
  const failure = /denied|rejected/.test(error.code) ? failures.denied : failures.failed;
  const output = result.content.replace(/<shellId: \S+ completed with exit code \S+>$/, '') || error.message;
  return [{callId, failure: exitFailure(shellExecution.exitCode) || (success === false ? failure : ''), output}];
}

export const results: ResultFormat = {wanted: /^\{"type":"(tool\.execution_complete|permission\.completed)"/, read};
