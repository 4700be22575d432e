import {earlierResults, openItem} from '../core/items';
import type {Row} from '../core/rows';
import {type Signal, summarize} from '../core/signal';
import type {Detail} from '../core/snapshot';
import {interpret} from '../hosts';
import {parseStored} from '../ingest/recorder';
import {describeWait} from '../steering/pending';
import type {StoredEvent} from '../store/events';
import type {Daemon} from './context';

function describeRemote(row: Row): Detail {
  const place = `It is on ${row.machine}${row.isOffline ? ', which is offline' : ''}; Enter connects to it.`;
  return {event: null, text: `${openItem(row)?.summary ?? row.summary}\n${place}`.trim(), earlier: [], pending: null};
}

function signalOf(event: StoredEvent): Signal {
  return interpret(event.agent, event.raw_event, parseStored(event));
}

/** All that the inbox shows of one session, by `key`, or of one past event. */
export async function describeDetail({ledger, controls, relay}: Daemon, key: string, eventId: string): Promise<Detail> {
  const remote = relay.rows().find(row => row.key === key);
  if (remote) return describeRemote(remote);
  const session = ledger.get(key);
  const wait = session?.waits.at(-1);
  const isEnded = session?.item?.closed === null || session?.state === 'done' || session?.state === 'failed';
  const id = eventId || wait?.id || (isEnded && session?.item?.id) || session?.lastEventId;
  const event = ledger.store.events.find(id ?? '') ?? null;
  const earlier = (session ? earlierResults(session) : []).toReversed().map(({id, summary, cause}) => {
    const stored = ledger.store.events.find(id);
    return {text: (stored && summarize(signalOf(stored))) || summary, cause};
  });
  if (session && wait) {
    const shown = await describeWait(session, wait, event ?? undefined);
    return {event, text: '', earlier, pending: {id: wait.id, ...shown, obstacle: controls.obstacle(session, wait)}};
  }
  const signal = event && signalOf(event);
  const text = signal && (eventId || signal.kind !== 'prompt') ? summarize(signal) : '';
  return {event, text: signal && 'request' in signal ? signal.request.body : text, earlier, pending: null};
}
