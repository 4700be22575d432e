// Held mail, in the form of a request: the inbox draws it, marks it and answers it as it does an agent's.
import {explainNoGuard} from '../agents/guard';
import type {Message} from '../core/entries';
import type {Mail} from '../core/mail';
import {quoteLines} from '../core/prompt-author';
import {titleOfSession} from '../core/rows';
import type {Session} from '../core/session';
import {plainRequest} from '../core/signal';
import type {Detail} from '../protocol/data/snapshot';
import type {SessionStore} from '../sessions/record/session-store';
import {digestOf} from './pending';

/** The copies that an open item stands for. Mail to a room can have several, and an undo brings back dismissed ones. */
export function heldCopies({tables}: SessionStore, id: string): Mail[] {
  return tables.mail.copies(id).filter(({state, dismissedAt}) => state === 'held' || dismissedAt !== undefined);
}

export function readersOf(sessionStore: SessionStore, copies: Mail[]): Session[] {
  return copies.flatMap(({box}) => sessionStore.session(box) ?? []);
}

function nameReader(session: Session): string {
  const {name} = session.identity;
  return titleOfSession(session) === name ? name : `${titleOfSession(session)} <${name}>`;
}

/** Returns null unless the entry is held mail that still waits for the user. */
export async function describeHeldMail(sessionStore: SessionStore, {id, item}: Message): Promise<Detail['pending']> {
  const copies = item.isHeld && item.closed === null ? heldCopies(sessionStore, id) : [];
  const [mail] = copies;
  if (!mail) return null;
  const readers = readersOf(sessionStore, copies);
  const heading = [
    `Pass this outside mail on to ${readers.map(nameReader).join(', ')}?`,
    ...new Set(readers.map(({identity}) => `${explainNoGuard(identity)}.`)),
  ];
  const body = [`From ${mail.from} to ${mail.to} (${mail.kind}):`, ...quoteLines(mail.body)];
  const request = plainRequest('mail', heading.join('\n'), body.join('\n'));
  return {id: item.id, request, digest: await digestOf(request), obstacle: ''};
}
