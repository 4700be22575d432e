// The results of tool calls in Qwen Code's transcript.
import type {LoggedResult, ResultFormat} from '../conversation-pairing';
import {functionResponse, readResponse} from '../conversation-responses';
import {exitFailure, failures} from '../conversation-results';
import {anything, listOf, reader, shape, text} from '../fields';

const readEntry = reader({
  message: shape({parts: listOf(shape({functionResponse}))}),
  toolCallResult: shape({resultDisplay: shape({type: text, exitCode: anything, output: text, error: text})}),
});

function read(entry: unknown): LoggedResult[] {
  const {message, toolCallResult} = readEntry(entry);
  const {type, exitCode, output, error} = toolCallResult.resultDisplay;
  return message.parts.map(({functionResponse: {id: callId, response}}) => {
    const told = readResponse(response);
    if (type !== 'shell_result') return {callId, ...told};
    const failure = (told.failure === failures.failed && exitFailure(exitCode)) || told.failure;
    return {callId, failure, output: output || error};
  });
}

export const results: ResultFormat = {wanted: /"type":"tool_result"/, read};
