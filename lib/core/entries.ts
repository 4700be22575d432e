// An entry is anything that can hold an item in the inbox: an agent's session, a note, or mail to the user.
import type {Item} from './items';
import type {Place} from './place';
import {type Session, type SessionState, sessionKey} from './session';

/** The `agent` that events and rows give for notes and mail. It is also the sender of a bounce. */
export const ownAgent = 'ainb';

/** A note from `ainb notify` or `ainb run`, or a mail to the user. It is listed only while its item is open. */
export type Message = {
  kind: 'note' | 'mail';
  key: string;
  id: string;
  name: string;
  /** Where it came from. For mail, `project` is the sender's name. */
  place: Place;
  /** True once the pane or the agent that it came from has gone. */
  isSourceGone: boolean;
  /** When the message arrived, or when its source ended. */
  since: number;
  item: Item;
  isMuted: boolean;
};

export type Entry = Session | Message;

export function isSession(entry: Entry | undefined): entry is Session {
  return entry?.kind === 'session';
}

export function isPlaceholder(entry: Entry): boolean {
  return isSession(entry) && entry.identity.kind === 'placeholder';
}

export function messageKey(id: string): string {
  return sessionKey(ownAgent, id, '');
}

export function namesOf(entry: Entry): {agent: string; sessionId: string; name: string} {
  if (!isSession(entry)) return {agent: ownAgent, sessionId: entry.id, name: entry.name};
  const {agent, sessionId, name} = entry.identity;
  return {agent, sessionId, name};
}

export function stateOf(entry: Entry): SessionState {
  if (isSession(entry)) return entry.turn.state;
  return entry.isSourceGone ? 'gone' : 'idle';
}

/** What the count and a window's marker go by. */
export function statusOf(entry: Entry): {item: Item | null; state: SessionState} {
  return {item: entry.item, state: stateOf(entry)};
}
