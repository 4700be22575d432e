import {openItem} from '../core/items';
import type {Row} from '../core/rows';
import {nameFolder, plainRequest, summarize} from '../core/signal';
import type {Detail} from '../core/snapshot';
import {interpret} from '../hosts';
import {parseStored} from '../ingest/recorder';
import type {Daemon} from './context';

function describeRemote(row: Row): Detail {
  const place = `It is on ${row.machine}${row.isOffline ? ', which is offline' : ''}; Enter connects to it.`;
  return {event: null, text: `${openItem(row)?.summary ?? row.summary}\n${place}`.trim(), pending: null};
}

/** All that the inbox shows of one session, by `key`, or of one past event. */
export function describeDetail({ledger, controls, relay}: Daemon, key: string, eventId: string): Detail {
  const remote = relay.rows().find(row => row.key === key);
  if (remote) return describeRemote(remote);
  const session = ledger.get(key);
  const wait = session?.waits.at(-1);
  const isEnded = session?.item?.closed === null || session?.state === 'done' || session?.state === 'failed';
  const id = eventId || wait?.id || (isEnded && session?.item?.id) || session?.lastEventId;
  const event = ledger.store.events.find(id ?? '') ?? null;
  const signal = event && interpret(event.agent, event.raw_event, parseStored(event));
  const asked = signal && 'request' in signal && signal.request;
  if (!session || !wait) {
    const text = signal && (eventId || signal.kind !== 'prompt') ? summarize(signal) : '';
    return {event, text: asked ? asked.body : text, pending: null};
  }
  // A wait that no hook announced has no event.
  const request = asked ? nameFolder(asked, event.cwd, session.cwd) : plainRequest(wait.kind, wait.summary, wait.text);
  return {event, text: '', pending: {id: wait.id, request, obstacle: controls.obstacle(session, wait)}};
}
