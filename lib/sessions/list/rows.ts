// Turns entries into the rows that the commands and the inbox show.
import {type Entry, isSession, namesOf, stateOf} from '../../core/entries';
import {labelsOf} from '../../core/labels';
import {earlierResults} from '../../core/results';
import {type Extras, noExtras, type Row, toChoice} from '../../core/rows';
import type {Wait} from '../../core/session';
import {isLost} from '../observe/last-pane';
import type {Locator} from '../observe/locator';

const goneShownMs = 12 * 3_600_000;

function describeTurn(entry: Entry): Pick<Row, 'since' | 'summary' | 'prompt' | 'cause' | 'lastEventId'> {
  if (!isSession(entry))
    return {since: entry.since, summary: entry.item.summary, prompt: '', cause: '', lastEventId: entry.item.id};
  const {since, summary, prompt, cause, lastEventId} = entry.turn;
  return {since, summary, prompt, cause, lastEventId};
}

/** Held mail waits for the user's answer, as an agent's request does. */
function waitsOf(entry: Entry): Wait[] {
  if (isSession(entry)) return entry.turn.waits;
  const {id, summary, openedAt: since, isHeld, closed} = entry.item;
  const noCall = {call: '', toolId: '', folder: '', actor: '', text: '', isCut: false};
  return isHeld && closed === null ? [{id, kind: 'mail', summary, since, ...noCall}] : [];
}

function describeExtras(entry: Entry): Extras {
  if (!isSession(entry)) return {...noExtras, canAnswer: waitsOf(entry).length > 0};
  const {facts, queued, turn} = entry;
  return {
    ...noExtras,
    facts,
    queued,
    ...labelsOf(entry),
    base: entry.place.base,
    lostWhile: isLost(entry) ? turn.leftWhile : '',
    isStandIn: entry.identity.kind === 'stand-in',
    bypassFlags: entry.launch.bypassFlags,
    omittedFlags: entry.launch.omittedFlags,
    activity: turn.state === 'working' ? turn.activity : null,
  };
}

export function toRow(entry: Entry, locator: Locator): Row {
  const {kind, key, item, isMuted, place} = entry;
  const turn = describeTurn(entry);
  const waits = waitsOf(entry);
  const pane = locator.paneOf(entry);
  return {
    kind,
    key,
    ...namesOf(entry),
    cwd: place.cwd,
    project: place.project,
    repository: place.repository,
    branch: place.branch,
    worktree: place.worktree,
    state: stateOf(entry),
    ...turn,
    background: isSession(entry) ? entry.turn.background : [],
    earlierResults: isSession(entry) ? earlierResults(entry).length : 0,
    unreadMail: 0,
    item,
    isMuted,
    machine: '',
    isRemote: false,
    isOffline: false,
    wait: waits.at(-1) ?? null,
    otherWaits: waits.slice(0, -1).map(wait => wait.summary),
    ...describeExtras(entry),
    pane: pane && toChoice(pane),
    isConnected: turn.lastEventId !== '',
  };
}

export function isListed(entry: Entry, now: number): boolean {
  if (entry.item?.closed === null) return true;
  if (!isSession(entry)) return false;
  const {state, isReplaced, successor, since} = entry.turn;
  if (entry.identity.lead) return state !== 'gone';
  if (state !== 'gone' || isLost(entry)) return true;
  // With several candidate processes no successor is found, so the queued prompts stay on this row.
  const keepsQueue = successor === 'next' && entry.place.processes.length > 1 && entry.queued.length > 0;
  return (!isReplaced || keepsQueue) && !entry.identity.isScripted && now - since < goneShownMs;
}

/** A session with no process or pane to watch may never report its end, so it expires like one that has gone. */
export function isExpired(entry: Entry, now: number, keptMs: number): boolean {
  if (entry.item?.closed === null) return false;
  if (!isSession(entry)) return now - entry.since > keptMs;
  const {turn, place} = entry;
  const isWatched = turn.state !== 'gone' && (place.processes.length > 0 || place.wasPaneListed);
  const lifeMs = entry.identity.isScripted ? Math.min(keptMs, goneShownMs) : keptMs;
  return !isWatched && now - Math.max(turn.since, turn.lastEventAt) > lifeMs;
}
