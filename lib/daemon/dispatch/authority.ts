// Who makes a request, and whether its access rule lets them.
import * as v from 'valibot';
import {Problem} from '../../basics/errors';
import {type Session, scriptAgent} from '../../core/session';
import type {Author} from '../../mail/sender';
import {type Access, type Who, who as whoSchema} from '../../protocol/requests/declare';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import type {Asker} from './route';

export type AuthorityParts = Uses<'sessionStore' | 'directory' | 'accounts' | 'mail'>;
export type Clues = {who?: Who | undefined};

const theUser = v.parse(whoSchema, {});

export function needsAuthor(access: Access<never>, params: Clues): boolean {
  if (typeof access === 'string') return access === 'any-author';
  return 'starterMay' in access || (access.when?.(params as never) ?? true);
}

/** The checks that need only the connection. A client that does not say who it is must be an inbox. */
export function checkPeer(access: Access<never>, params: Clues, {speaksForUser, visitor}: Peer): void {
  if (access === 'visitor' && !visitor) throw new Problem('This connection is not an open link.');
  if (!speaksForUser && (access === 'inbox' || (needsAuthor(access, params) && !params.who)))
    throw new Problem('Only the inbox speaks for the user.', 'Open it with prefix+I or `ainb inbox`.');
}

export function unidentified({who = theUser}: Clues, peer: Peer): Asker {
  return {peer, who, author: null, ownSession: null};
}

export async function findAsker({accounts, mail}: AuthorityParts, params: Clues, peer: Peer): Promise<Asker> {
  const asker = unidentified(params, peer);
  if (asker.who.remoteAuthor) {
    const {keys, name, isAgent, hop, isOutside} = asker.who.remoteAuthor;
    const [key = '', ...formerKeys] = keys.map(each => `${peer.visitor} ${each}`);
    // The author's own machine has applied mail's limits.
    const admitted = {author: {name: `${name}@${peer.visitor ?? 'unknown'}`, hop, isOutside}, withdraw: (): void => {}};
    return {...asker, author: {key, formerKeys, isAgent, isGuarded: isOutside, admit: () => admitted}};
  }
  const ownSession = await accounts.whoIs(asker.who);
  const author: Author | null = ownSession && {
    key: ownSession.key,
    formerKeys: [],
    isAgent: ownSession.identity.agent !== scriptAgent,
    isGuarded: mail.delivery.guards.isGuarded(ownSession.key),
    admit: (receiver, text) => mail.sender.admitPrompt(ownSession, receiver, text),
  };
  return {...asker, author, ownSession};
}

/** Whether `key` is the author's session, or a session that the author has succeeded. */
export function isAuthorsKey({directory}: Uses<'directory'>, author: Author, key: string): boolean {
  return [author.key, ...author.formerKeys].includes(directory.lastSuccessorOf(key)?.key ?? key);
}

/** An agent may act only on what it has started. The user and programs may act on anything. */
export function hasAuthority(parts: Uses<'directory'>, author: Author | null, starterKey: string): boolean {
  return !author?.isAgent || isAuthorsKey(parts, author, starterKey);
}

/** There is no `session` where the target is on a host. Only the host knows who started it, and checks that itself. */
export function checkAuthor(
  parts: Uses<'directory'>,
  access: Access<never>,
  author: Author | null,
  session: Session | undefined,
): void {
  if (typeof access === 'string' || !author?.isAgent) return;
  if ('refuseAgents' in access) throw new Problem(access.refuseAgents, 'Ask the user.');
  if (!session || (access.itselfToo && author.key === session.key)) return;
  if (!hasAuthority(parts, author, session.start?.authorKey ?? ''))
    throw new Problem(`An agent may ${access.starterMay} only the agents that it has started.`, 'Ask the user.');
}
