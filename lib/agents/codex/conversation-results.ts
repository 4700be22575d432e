// The results of tool calls in Codex's rollout. A call's item says how it ended, even long after the model has gone on.
// What the model was told stands in where there is no item.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {type CallResult, exitFailure, failures, textOf} from '../conversation-results';
import {anything, reader, shape, text} from '../fields';

const readEntry = reader({
  payload: shape({
    call_id: text,
    output: anything,
    item: shape({id: text, status: text, exit_code: anything, aggregated_output: text}),
  }),
});

const heading =
  /^(?:(?:Chunk ID:|Wall time:|Process|Exit code:|Original token count:|Total output lines:) .*\n){1,6}Output:\n?/;

function readToldOutput(told: string): CallResult {
  const [lines = ''] = heading.exec(told) ?? [];
  const [, status] = /^(?:Process exited with code|Exit code:) (\S+)$/m.exec(lines) ?? [];
  const isRefusedPatch = told.startsWith('apply_patch verification failed');
  return {failure: isRefusedPatch ? failures.failed : exitFailure(status), output: told.slice(lines.length)};
}

function read(entry: unknown): LoggedResult[] {
  const {call_id: callId, output, item} = readEntry(entry).payload;
  if (callId !== '') return [{callId, ...readToldOutput(textOf(output)), isFallback: true}];
  const failure =
    item.status === 'declined'
      ? failures.denied
      : exitFailure(item.exit_code) || (item.status === 'failed' ? failures.failed : '');
  return [{callId: item.id, failure, output: item.aggregated_output}];
}

export const results: ResultFormat = {
  wanted: /"payload":\{"type":"\w+_output"|"item":\{"type":"(CommandExecution|FileChange|McpToolCall)"/,
  read,
};
