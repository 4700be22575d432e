// The rollout file is internal to Codex. It has each message twice: as the model sees it, and as the user does.
import {type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {type LogFormat, loggedCall, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {anything, listOf, reader, shape, text} from '../fields';
import {parseJson} from '../json-files';
import {results} from './conversation-results';
import {findEarlier} from './threads-on-disk';

const readEntry = reader({
  type: text,
  timestamp: text,
  payload: shape({
    type: text,
    message: text,
    call_id: text,
    name: text,
    arguments: text,
    input: text,
    action: anything,
    item: shape({type: text, text, content: listOf(shape({type: text, text}))}),
  }),
});

type Payload = ReturnType<typeof readEntry>['payload'];

function readItem({type, text: plan, content}: Payload['item'], at: number | null): Message[] {
  const words = content.map(part => (/image/i.test(part.type) ? '[image]' : part.text)).join('\n');
  if (type === 'UserMessage') return promptMessages(words, at);
  if (type === 'AgentMessage') return replyMessages(words, at);
  return type === 'Plan' ? replyMessages(plan, at) : [];
}

function read(data: unknown, cwd: string): LoggedMessage[] | null {
  const {type, timestamp, payload} = readEntry(data);
  const at = parseTime(timestamp);
  const call = (name: string, input: unknown): LoggedMessage[] => [loggedCall(payload.call_id, name, input, cwd, at)];
  switch (`${type} ${payload.type}`) {
    case 'event_msg item_completed':
      return readItem(payload.item, at);
    // A session that an earlier release began has these two in place of items.
    case 'event_msg user_message':
      return promptMessages(payload.message, at);
    case 'event_msg agent_message':
      return replyMessages(payload.message, at);
    // A call's item is written only once it has ended.
    case 'response_item function_call':
      return call(payload.name, parseJson(payload.arguments));
    case 'response_item custom_tool_call':
      return call(payload.name, payload.input);
    case 'response_item web_search_call':
      return call('web_search', payload.action);
    default:
      return ['session_meta', 'event_msg', 'response_item'].includes(type) ? [] : null;
  }
}

export const format: LogFormat = {
  skipped:
    /"type":"(compacted|world_state)","payload"|"payload":\{"type":"(\w+_output|message|reasoning)"|"item":\{"type":"(CommandExecution|FileChange|McpToolCall)"/,
  read,
  results,
  findEarlier,
};
