import {type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {callMessage, logReporter, parseTime} from '../conversation-log';
import {anything, flag, listOf, reader, shape, text} from '../fields';

const part = shape({text, thought: flag, functionCall: shape({name: text, args: anything})});
const readEntry = reader({type: text, timestamp: text, message: shape({parts: listOf(part)})});

function read(entry: unknown, cwd: string): Message[] | null {
  const {type, timestamp, message} = readEntry(entry);
  const at = parseTime(timestamp);
  const said = message.parts.map(each => (each.thought ? '' : each.text)).join('');
  if (type === 'user') return promptMessages(said, at);
  if (type !== 'assistant') return at ? [] : null;
  const calls = message.parts.map(each => each.functionCall).filter(({name}) => name !== '');
  return [...replyMessages(said, at), ...calls.map(({name, args}) => callMessage(name, args, cwd, at))];
}

export const reporter = logReporter({skipped: /"type":"(system|tool_result)"/, read});
