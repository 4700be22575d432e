import {type Contact, mailboxName} from '../core/mail';
import type {Session} from '../core/session';
import {type SharedSession, wireLimits} from './wire';

function cut(text: string): string {
  return text.slice(0, wireLimits.text);
}

function fitting(names: string[]): string[] {
  return names.filter(name => mailboxName.test(name)).slice(0, wireLimits.names);
}

/** Each field is named, so that one added to a session never leaves the machine by accident. */
export function summarizeSession(session: Session, contact: Contact | undefined): SharedSession {
  const {item} = session;
  return {
    name: session.name,
    agent: cut(session.agent),
    sessionId: cut(session.sessionId),
    cwd: cut(session.cwd),
    project: cut(session.project),
    repository: session.repository && cut(session.repository),
    branch: session.branch && cut(session.branch),
    worktree: session.worktree && cut(session.worktree),
    state: session.state,
    since: session.since,
    summary: cut(session.summary),
    isMuted: session.isMuted,
    wait: session.waits.at(-1)?.kind ?? null,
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
