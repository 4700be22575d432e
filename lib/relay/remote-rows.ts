import {ownAgent} from '../core/entries';
import {applyMark, type Item} from '../core/items';
import type {Landing} from '../core/landing';
import type {Contact} from '../core/mail';
import {noExtras, type Row} from '../core/rows';
import type {Wait} from '../core/session';
import {noAbilities} from '../core/steering';
import type {RowDetails} from './details';
import type {RemoteMark, SharedSession} from './wire';

/** Adding `shiftMs` to one of the machine's times keeps its age, as the machine measured it, on our clock. */
export type SourceMachine = {name: string; isOnline: boolean; shiftMs: number};

/** Only a session's own machine needs these. */
const noCall = {call: '', toolId: '', folder: '', actor: ''};

function waitOf({wait, item, summary, since}: SharedSession): Wait | null {
  return (
    wait && {
      id: item?.id ?? '',
      kind: wait,
      ...noCall,
      summary,
      text: '',
      isCut: false,
      since,
    }
  );
}

/** A session's item, with its times on our clock. */
export function shiftItem({item, details}: SharedSession, shiftMs: number): Item | null {
  return (
    item && {
      ...item,
      openedAt: item.openedAt + shiftMs,
      snoozedUntil: item.snoozedUntil === null ? null : item.snoozedUntil + shiftMs,
      ...(details?.wait?.kind === 'mail' && {isHeld: true}),
      ...(details?.alertsAt && {alertsAt: details.alertsAt + shiftMs}),
    }
  );
}

function itemOf(session: SharedSession, {isOnline, shiftMs}: SourceMachine, now: number): Item | null {
  const item = shiftItem(session, shiftMs);
  if (!item) return null;
  return {
    ...item,
    snoozedUntil: (item.snoozedUntil ?? 0) > now ? item.snoozedUntil : null,
    // Nobody knows whether an agent on a silent machine still waits.
    closed: item.closed ?? (item.kind === 'blocked' && !isOnline ? 'over' : null),
  };
}

/** The wire format has no field for this. */
function kindOf({agent, item}: SharedSession): Row['kind'] {
  if (agent !== ownAgent) return 'session';
  return item?.kind === 'mail' ? 'mail' : 'note';
}

function shiftLanding({collisions, check, ...landing}: Landing, {name: machine, shiftMs}: SourceMachine): Landing {
  return {
    ...landing,
    collisions: collisions?.map(each => ({...each, names: each.names.map(name => `${name}@${machine}`)})) ?? null,
    check: check && {...check, at: check.at + shiftMs},
  };
}

function fromDetails(details: RowDetails, source: SourceMachine): Partial<Row> {
  const {isOnline, shiftMs} = source;
  const {key: _key, alertsAt: _alertsAt, slot: _slot, wait, activity, queued, ...fields} = details;
  return {
    ...fields,
    isLinked: true,
    landing: shiftLanding(details.landing, source),
    wait: wait && {...noCall, ...wait, since: wait.since + shiftMs},
    activity: activity && {...activity, since: activity.since + shiftMs},
    queued: queued.map(each => ({...each, ...(each.notBefore && {notBefore: each.notBefore + shiftMs})})),
    ...(!isOnline && {...noAbilities, pane: null, activity: null}),
  };
}

export function toRemoteRow(session: SharedSession, source: SourceMachine, now: number): Row {
  const {contact: _, details, ...fields} = session;
  const since = session.since + source.shiftMs;
  return {
    ...fields,
    ...noExtras,
    kind: kindOf(session),
    key: `${session.name}@${source.name}`,
    name: `${session.name}@${source.name}`,
    since,
    item: itemOf(session, source, now),
    wait: waitOf({...session, since}),
    otherWaits: [],
    prompt: '',
    cause: '',
    background: [],
    earlierResults: 0,
    unreadMail: 0,
    lastEventId: '',
    pane: null,
    isConnected: true,
    machine: source.name,
    isRemote: true,
    isOffline: !source.isOnline,
    ...(details && fromDetails(details, source)),
  };
}

/** The name that a remote row has on its own machine. */
export function homeNameOf({name, machine}: Row): string {
  return name.slice(0, -machine.length - 1);
}

export function toRemoteContact(session: SharedSession, {name: machine, isOnline}: SourceMachine): Contact | null {
  const {name, agent, sessionId, contact} = session;
  const state = isOnline ? session.state : 'offline';
  return contact && {name: `${name}@${machine}`, machine, agent, session_id: sessionId, state, ...contact};
}

/** A mark is for one item, and must not touch a newer one. */
export function fitsMark({item}: {item: Item | null}, {mark, itemId}: RemoteMark): boolean {
  return mark === 'mute' || mark === 'unmute' || item?.id === itemId;
}

/** What the session's own machine will make of a mark. */
export function withMark(session: SharedSession, mark: RemoteMark): SharedSession {
  if (!fitsMark(session, mark)) return session;
  const wait = waitOf(session);
  const {item, isMuted} = applyMark({...session, turn: {waits: wait ? [wait] : []}}, mark.mark, mark.until);
  return {...session, item, isMuted};
}
