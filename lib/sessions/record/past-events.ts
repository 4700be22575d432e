// History's events, each with what happened in the user's words.
import {setImmediate as pause} from 'node:timers/promises';
import {reader, text} from '../../agents/fields';
import type {HistoryQuery, PastEvent} from '../../core/event';
import type {Signal} from '../../core/signal';
import type {Tables} from '../../store/tables';
import {readStored} from './recorder';

const pauseEveryMs = 0.5;
const longText = 2000;
const mostKept = 10_000;

/** By the event's id. An open History asks again after every event, and a payload is slow to read. */
const known = new Map<string, string>();

const readReply = reader({last_assistant_message: text});

function nameSignal(signal: Signal, data: unknown): string {
  switch (signal.kind) {
    case 'start':
      return 'started';
    case 'prompt':
    case 'prompt-source':
    case 'seen-steer':
      return 'prompt';
    case 'continue':
    case 'stall-end':
      return 'continued';
    case 'tool-start':
    case 'tool-end':
      return 'tool';
    case 'background-end':
    case 'seen-background':
      return 'background';
    case 'subagent-start':
    case 'subagent-end':
      return 'subagent';
    case 'wait':
    case 'wait-reminder':
      return signal.request.kind === 'permission' ? 'request' : signal.request.kind;
    case 'decided':
      return 'answer';
    case 'turn-end':
      return 'reply';
    // An agent may give its reply only when it falls idle.
    case 'end-reminder':
      return readReply(data).last_assistant_message === signal.summary ? 'reply' : 'idle';
    case 'fail':
      return 'failed';
    case 'interrupt':
      return 'interrupted';
    case 'stall':
      return 'retrying';
    case 'end':
      return signal.isReplaced ? 'replaced' : 'exited';
    case 'message':
      return signal.item;
    case 'seen-busy':
      return 'working';
    case 'seen-idle':
      return 'idle';
    case 'seen-transcript':
    case 'telemetry':
      return 'other';
  }
}

/** The start of a long text means the same as all of it, and spares building a whole file's diff. */
function shorten(payload: string): string {
  if (payload.length < 4 * longText) return payload;
  try {
    return JSON.stringify(JSON.parse(payload), (_, value) =>
      typeof value === 'string' ? value.slice(0, longText) : value,
    );
  } catch {
    return payload;
  }
}

function nameEvent(tables: Tables, id: string): string {
  const row = tables.events.find(id);
  // Retention may have removed it since the search.
  if (!row) return 'other';
  const {signal, event} = readStored({...row, payload: shorten(row.payload)});
  const what = nameSignal(signal, event.data);
  if (known.size >= mostKept) known.clear();
  known.set(id, what);
  return what;
}

/** Like the search, it pauses to let events be stored. */
export async function findPastEvents(tables: Tables, query: HistoryQuery): Promise<PastEvent[]> {
  const named: PastEvent[] = [];
  let resumedAt = performance.now();
  for (const event of await tables.search(query)) {
    named.push({...event, what: known.get(event.id) ?? nameEvent(tables, event.id)});
    if (performance.now() - resumedAt < pauseEveryMs) continue;
    await pause();
    resumedAt = performance.now();
  }
  return named;
}
