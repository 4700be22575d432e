import {type Entry, isSession, namesOf, stateOf} from '../core/entries';
import type {Contact} from '../core/mail';
import {mailboxName} from '../mail/address';
import {type SharedSession, wireLimits} from './wire';

function cut(text: string): string {
  return text.slice(0, wireLimits.text);
}

function fitting(names: string[]): string[] {
  return names.filter(name => mailboxName.test(name)).slice(0, wireLimits.names);
}

/** All that a linked host learns of a session here: how to address it. */
export function summarizeContact(entry: Entry, contact: Contact): SharedSession {
  const {name, agent, state, contact: addresses} = summarizeEntry(entry, contact);
  const place = {cwd: '', project: '', repository: null, branch: null, worktree: null};
  const rest = {sessionId: '', since: 0, summary: '', isMuted: false, wait: null, item: null};
  return {name, agent, state, contact: addresses, ...place, ...rest};
}

/** Each field is named, so that one added to a session never leaves the machine by accident. */
export function summarizeEntry(entry: Entry, contact: Contact | undefined): SharedSession {
  const {item, place} = entry;
  const {name, agent, sessionId} = namesOf(entry);
  const {since, summary, waits} = isSession(entry)
    ? entry.turn
    : {since: entry.since, summary: entry.item.summary, waits: []};
  const waitKind = waits.at(-1)?.kind ?? null;
  return {
    name,
    agent: cut(agent),
    sessionId: cut(sessionId),
    cwd: cut(place.cwd),
    project: cut(place.project),
    repository: place.repository && cut(place.repository),
    branch: place.branch && cut(place.branch),
    worktree: place.worktree && cut(place.worktree),
    state: stateOf(entry),
    since,
    summary: cut(summary),
    isMuted: entry.isMuted,
    // The wire format has three kinds.
    wait: waitKind === 'dialog' || waitKind === 'stall' || waitKind === 'mail' ? 'question' : waitKind,
    item: item && {
      id: cut(item.id),
      kind: item.kind,
      summary: cut(item.summary),
      openedAt: item.openedAt,
      closed: item.closed,
      isRead: item.isRead,
      snoozedUntil: item.snoozedUntil,
    },
    contact: contact
      ? {
          projects: fitting(contact.projects),
          roles: fitting(contact.roles),
          rooms: fitting(contact.rooms),
          wakes: contact.wakes,
        }
      : null,
  };
}
