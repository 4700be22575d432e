// The result of a tool call in the form of Gemini's API, which Gemini CLI and Qwen Code both store.
import {type CallResult, failures} from './conversation-results';
import {shape, text} from './fields';

export const functionResponse = shape({id: text, name: text, response: shape({output: text, error: text})});

export function readResponse({output, error}: {output: string; error: string}): CallResult {
  if (error === '') return {failure: '', output};
  if (!error.startsWith('[Operation Cancelled]')) return {failure: failures.failed, output: error};
  return {failure: /User (denied|did not allow)/.test(error) ? failures.denied : failures.cancelled, output: error};
}
