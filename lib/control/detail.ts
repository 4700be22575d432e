import {type Entry, isSession} from '../core/entries';
import {openItem} from '../core/items';
import {earlierResults} from '../core/results';
import type {Row} from '../core/rows';
import {type Signal, summarize} from '../core/signal';
import type {Detail} from '../protocol/data/snapshot';
import {readStored} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import type {Controls} from './controls';
import {describeHeldMail} from './held-request';
import {describeWait} from './pending';

const blank: Detail = {event: null, text: '', isMarkdown: false, earlier: [], pending: null};

export function describeRemote(row: Row): Detail {
  const place = `It is on ${row.machine}${row.isOffline ? ', which is offline' : ''}; Enter connects to it.`;
  return {...blank, text: `${openItem(row)?.summary ?? row.summary}\n${place}`.trim()};
}

/** OpenCode's reply arrives in its idle report, which is an `end-reminder`. */
function holdsMarkdown(signal: Signal): boolean {
  return 'request' in signal ? signal.request.kind === 'plan' : ['turn-end', 'end-reminder'].includes(signal.kind);
}

/** The event that best describes an entry's present state. */
function findEventId(entry: Entry | undefined): string | undefined {
  if (!isSession(entry)) return entry?.item.id;
  const {item, turn} = entry;
  const isEnded = item?.closed === null || turn.state === 'done' || turn.state === 'failed';
  return turn.waits.at(-1)?.id || (isEnded && item?.id) || turn.lastEventId;
}

/** All that the inbox shows of one entry, by its `key`, or of one past event. */
export async function describeDetail(
  {sessionStore, controls}: {sessionStore: SessionStore; controls: Controls},
  key: string,
  eventId: string,
): Promise<Detail> {
  const entry = sessionStore.entry(key);
  const session = sessionStore.session(key);
  const wait = session?.turn.waits.at(-1);
  const event = sessionStore.tables.events.find(eventId || (findEventId(entry) ?? '')) ?? null;
  const earlier = (session ? earlierResults(session) : []).toReversed().map(({id, summary, cause}) => {
    const stored = sessionStore.tables.events.find(id);
    return {text: (stored && summarize(readStored(stored).signal)) || summary, cause};
  });
  if (session && wait) {
    const shown = await describeWait(session, wait, event ?? undefined);
    return {...blank, event, earlier, pending: {id: wait.id, ...shown, obstacle: controls.obstacle(session, wait)}};
  }
  const signal = event && readStored(event).signal;
  const text = signal && (eventId || signal.kind !== 'prompt') ? summarize(signal) : '';
  return {
    event,
    text: signal && 'request' in signal ? signal.request.body : text,
    isMarkdown: !!signal && holdsMarkdown(signal),
    earlier,
    pending: entry?.kind === 'mail' ? await describeHeldMail(sessionStore, entry) : null,
  };
}
