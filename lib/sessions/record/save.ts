import {type Entry, isSession} from '../../core/entries';
import {yieldToCopy} from '../identity/copies';
import {mergeRuns} from '../identity/scripted';
import type {SessionStore} from './session-store';

/** Stores an entry that a signal has changed, along with what that change means for other sessions. */
export function saveEntry(sessionStore: SessionStore, given: Entry): void {
  const before = sessionStore.entry(given.key);
  const entry = isSession(given) ? yieldToCopy(sessionStore, given) : given;
  sessionStore.put(entry);
  if (!isSession(entry)) return;
  const isNewlyScripted = entry.identity.isScripted && isSession(before) && !before.identity.isScripted;
  if (entry.item?.id === before?.item?.id && !isNewlyScripted) return;
  for (const merged of mergeRuns(entry, sessionStore.sessions())) sessionStore.put(merged);
}
