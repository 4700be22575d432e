// Stores a reply that a hook left out and a driver found. It becomes an event, so that it can be read whole.
import {replyEvent} from '../../agents/own';
import {excerpt} from '../../basics/text';
import {type Entry, isSession} from '../../core/entries';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {ownEvent} from '../../protocol/envelope';
import type {SessionStore} from './session-store';

function endIdOf({turn, item}: Session): string | undefined {
  return turn.heldEnd?.id ?? (turn.state === 'done' ? item?.id : undefined);
}

/** `entry` has had `signals` applied, and is not stored yet. In History, the reply takes the place of the hook's event. */
export function storeFoundReply(sessionStore: SessionStore, entry: Entry, signals: Signal[]): void {
  const before = sessionStore.session(entry.key);
  const message = signals.find(signal => signal.kind === 'turn-end')?.summary;
  if (!message || !before || !isSession(entry)) return;
  const id = endIdOf(entry);
  if (!id || id === endIdOf(before)) return;
  const {events, history} = sessionStore.tables;
  const event = ownEvent({...entry.identity, ...entry.place}, replyEvent, {message});
  events.insert(id, event, {telemetry: false, summary: excerpt(message)});
  history.list(id, event.ts);
  if (before.turn.heldEnd) history.unlist(before.turn.heldEnd.id);
}
