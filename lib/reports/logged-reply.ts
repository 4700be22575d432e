// Reads a reply from an agent's own log, for a hook that left it out or cut it short. The log may lag behind the hook.
import {setTimeout as delay} from 'node:timers/promises';
import type {Session} from '../core/session';
import type {Message} from '../protocol/data/conversation';
import {hasConversation, readPage} from './conversation';

/** The times of a turn's first prompt hook and of the hook that ended it. */
type TurnTimes = {beganAt: number; endedAt: number};

/** How long after the end of a turn its reply may still reach the log. */
const logLagMs = 10_000;

async function pollLog(session: Session, endedAt: number, find: () => Promise<string>): Promise<string> {
  const deadline = performance.now() + Math.min(logLagMs, endedAt + logLagMs - Date.now());
  for (; ; await delay(50)) {
    const reply = await find();
    if (reply !== '' || performance.now() >= deadline || !hasConversation(session)) return reply;
  }
}

/** The newest messages, back to one from `time` or before. */
async function readBackTo(session: Session, time: number): Promise<Message[]> {
  const messages: Message[] = [];
  for (let before: string | null = ''; before !== null && !messages.some(({at}) => at !== null && at <= time); ) {
    const page = await readPage(session, before, '');
    messages.unshift(...page.messages);
    before = page.before;
  }
  return messages;
}

/** A reply may be stamped a little after the hook that ended its turn, so the turn reaches up to the next prompt. */
function findReplyOfTurn(messages: Message[], {beganAt, endedAt}: TurnTimes): string {
  const lastBeforeEnd = messages.findLastIndex(({at}) => at !== null && at <= endedAt);
  const nextPrompt = messages.findIndex(({kind}, index) => kind === 'prompt' && index > lastBeforeEnd);
  const last = (nextPrompt === -1 ? messages : messages.slice(0, nextPrompt)).at(-1);
  return last?.kind === 'reply' && last.at !== null && last.at >= beganAt ? last.text : '';
}

/** Empty if the log does not get that turn's reply in time. */
export function waitForReply(session: Session, times: TurnTimes): Promise<string> {
  return pollLog(session, times.endedAt, async () => findReplyOfTurn(await readBackTo(session, times.endedAt), times));
}

/** The whole of the reply that begins with `start`. Empty if the log does not get it in time. */
export function waitForWholeReply(session: Session, endedAt: number, start: string): Promise<string> {
  return pollLog(session, endedAt, async () => {
    const {messages} = await readPage(session, '', start);
    return messages.findLast(({kind}) => kind === 'reply')?.text ?? '';
  });
}
