// Commits what a pass has found.
import {type Entry, isPlaceholder, isSession, stateOf} from '../../core/entries';
import {closeItem, markRead, snooze} from '../../core/items';
import type {AgentProcess} from '../../core/panes';
import {runsIn, withPlace} from '../../core/place';
import {reduce} from '../../core/reducer';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {createId} from '../../system/ids';
import {type ClientSnapshot, wasSeen} from '../../tmux/seen';
import {passOnToSuccessors} from '../identity/inherit';
import {tieToPaneOwner} from '../identity/pane-owner';
import {findResumed, resumeIn} from '../identity/resumed';
import {expiryOf} from '../identity/scripted';
import {findUnconnected} from '../identity/unconnected';
import {bringToPresent} from '../record/clock';
import {storeFoundReply} from '../record/found-reply';
import {saveEntry} from '../record/save';
import type {SessionStore} from '../record/session-store';
import {type Evidence, isCurrent} from './evidence';
import {followLastPane} from './last-pane';
import type {Locator} from './locator';
import {unseenPaneOf} from './poll-schedule';
import {mayShowDialog} from './screen-states';

export type FindingParts = {
  sessionStore: SessionStore;
  locator: Locator;
  /** How long the item of a scripted run stays open. */
  scriptedLifeMs: () => number;
};

/** `earlier` has the clients of the look before this one; null if they were not read this time. */
type Findings = {evidence: Map<string, Evidence>; earlier: ClientSnapshot | null; now: number};

function applyEvidence(entry: Entry, signal: Signal, now: number): Entry {
  if (isSession(entry)) return reduce(entry, signal, {id: createId(), at: now});
  return signal.kind === 'end' ? {...entry, isSourceGone: true, since: now} : entry;
}

function readIfSeen(entry: Entry, locator: Locator, earlier: ClientSnapshot | null): Entry {
  const pane = earlier && unseenPaneOf(entry, locator);
  return pane && wasSeen(pane, entry.item?.openedAt ?? 0, earlier, locator.tmux.clients) ? markRead(entry) : entry;
}

function update(parts: FindingParts, given: Entry, findings: Findings, resumedIn?: AgentProcess): Entry {
  const {evidence, earlier, now} = findings;
  const found = evidence.get(given.key);
  let entry = resumedIn && isSession(given) ? resumeIn(given, resumedIn, now) : bringToPresent(given, now);
  if (!resumedIn && isCurrent(found, given))
    for (const signal of found.signals) entry = applyEvidence(entry, signal, now);
  if (!entry.place.wasPaneListed && parts.locator.tmux.findPane(entry.place.reportedPane))
    entry = withPlace(entry, {wasPaneListed: true});
  if ((entry.item?.snoozedUntil ?? Number.POSITIVE_INFINITY) <= now) entry = snooze(entry, null);
  if (expiryOf(entry, parts.scriptedLifeMs()) <= now) entry = closeItem(entry, 'over');
  return readIfSeen(entry, parts.locator, earlier);
}

function commit(sessionStore: SessionStore, entries: Entry[], {evidence}: Findings, over: Entry[] = []): void {
  const changed = entries.filter(entry => entry !== sessionStore.entry(entry.key));
  if (changed.length + over.length === 0) return;
  sessionStore.transaction(() => {
    for (const entry of changed) {
      storeFoundReply(sessionStore, entry, evidence.get(entry.key)?.signals ?? []);
      saveEntry(sessionStore, entry);
    }
    for (const {key} of over) sessionStore.remove(key);
    if (changed.some(entry => isSession(entry) && entry.turn.successor)) passOnToSuccessors(sessionStore);
  });
}

/** After a whole pass. `wasLive` has the keys of the entries that had not ended when it began. */
export function commitAll(parts: FindingParts, findings: Findings, wasLive: Set<string>): void {
  const {sessionStore, locator} = parts;
  const {evidence, now} = findings;
  const isEnding = ({key}: Session): boolean => evidence.get(key)?.signals[0]?.kind === 'end';
  const sessions = sessionStore.sessions();
  const resumed = findResumed(sessions, locator, isEnding);
  const stored = sessionStore.entries();
  const updated = stored
    .filter(entry => !isPlaceholder(entry))
    .map(entry => update(parts, entry, findings, resumed.get(entry.key)))
    .map(entry => (isSession(entry) ? tieToPaneOwner(entry, sessions, locator.agentProcesses, now) : entry))
    .map(entry => (isSession(entry) ? followLastPane(entry, locator, !wasLive.has(entry.key)) : entry));
  const blocked = findUnconnected(sessionStore, locator, now)
    .filter(placeholder => ![...resumed.values()].some(process => runsIn(placeholder, process)))
    .map(placeholder => update(parts, placeholder, findings))
    .filter(placeholder => stateOf(placeholder) === 'blocked');
  // A session whose first hook came during this pass may show its placeholder's dialog, which only the next can tell.
  const unread = updated.filter(
    entry => isSession(entry) && mayShowDialog(entry, now) && !isCurrent(evidence.get(entry.key), entry),
  );
  const over = stored
    .filter(entry => isPlaceholder(entry) && !blocked.some(({key}) => key === entry.key))
    .filter(({place}) => !unread.some(session => place.processes.some(process => runsIn(session, process))));
  commit(sessionStore, [...updated, ...blocked], findings, over);
}

/** After a check of some sessions. The user may have seen the end of any other. */
export function commitSome(parts: FindingParts, findings: Findings): void {
  const {sessionStore, locator} = parts;
  const {evidence, earlier} = findings;
  const entries = earlier ? sessionStore.entries() : [...evidence.keys()].flatMap(key => sessionStore.entry(key) ?? []);
  const updated = entries.map(entry =>
    evidence.has(entry.key) ? update(parts, entry, findings) : readIfSeen(entry, locator, earlier),
  );
  commit(sessionStore, updated, findings);
}
