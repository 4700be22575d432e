// Which session a command means, and whether its caller may act on that one.

import {Problem} from '../../basics/errors';
import {nearMatches} from '../../basics/text';
import {isSession} from '../../core/entries';
import {isRow} from '../../core/rows';
import {type Session, scriptAgent} from '../../core/session';
import type {Who} from '../../mail/accounts';
import type {Author} from '../../mail/sender';
import type {Host} from '../../relay/link/host';
import {findEntry} from '../../sessions/list/lookup';
import type {Uses} from '../parts';
import type {Peer} from '../server';

export type TargetParts = Uses<'sessionStore' | 'directory' | 'overview' | 'relay'>;

/** The session itself, or the one that has taken over from it, as at its first hook or after `/clear`. */
export function findLatest({directory}: TargetParts, key: string): Session {
  const session = directory.lastSuccessorOf(key);
  if (!session) throw new Problem('That session is no longer listed.');
  return session;
}

export function findTarget(parts: TargetParts, id: string): Session {
  const found = findEntry([...parts.overview.localEntries(), ...parts.relay.rows()], id);
  if (isRow(found))
    throw new Problem(`${found.name} is on another machine.`, 'Run this there, or link it with `ainb machine add`.');
  if (!isSession(found)) throw new Problem(`"${id}" is a ${found.kind}, and not an agent.`);
  if (found.identity.isPlaceholder)
    throw new Problem(`${found.identity.name} has fired no hook yet.`, found.turn.summary);
  return findLatest(parts, found.key);
}

/** Null for this machine, which an empty name means too. */
export function findHost({relay}: Uses<'relay'>, machine: string): Host | null {
  if (machine === '' || machine.toLowerCase() === relay.ownName) return null;
  return requireHost({relay}, machine);
}

export function requireHost({relay}: Uses<'relay'>, machine: string): Host {
  const {hosts} = relay.links;
  const host = hosts.get(machine.toLowerCase());
  if (host) return host;
  const [near] = nearMatches(
    machine,
    hosts.all().map(({name}) => name),
  );
  throw new Problem(
    `No linked machine is called "${machine}".`,
    near ? `Did you mean ${near}?` : 'See `ainb machine list`.',
    2,
  );
}

export function isAgent(author: Session | null): author is Session {
  return !!author && author.identity.agent !== scriptAgent;
}

/** Returns null for the user. */
export async function findAuthor(
  {accounts, mail}: Uses<'accounts' | 'mail'>,
  who: Who,
  peer: Peer,
): Promise<Author | null> {
  if (who.afar) {
    // Its own machine holds it to mail's limits.
    const {keys, name, isAgent, hop, isOutside} = who.afar;
    const author = {name: `${name}@${peer.visitor ?? 'unknown'}`, hop, isOutside};
    const [key = '', ...formerKeys] = keys.map(each => `${peer.visitor} ${each}`);
    return {key, formerKeys, isAgent, isGuarded: isOutside, admit: () => ({author, withdraw: () => {}})};
  }
  const session = await accounts.whoIs(who);
  return (
    session && {
      key: session.key,
      formerKeys: [],
      isAgent: isAgent(session),
      isGuarded: mail.delivery.guards.isGuarded(session.key),
      admit: (receiver, text) => mail.sender.admitPrompt(session, receiver, text),
    }
  );
}

/** Whether `key` is that of the author's session, or of one that it has taken over from. */
export function isAuthorsKey({directory}: TargetParts, author: Author, key: string): boolean {
  return [author.key, ...author.formerKeys].includes(directory.lastSuccessorOf(key)?.key ?? key);
}

/** An agent may act only on what it has started itself. `starterKey` is that of whoever did. */
export function hasAuthority(parts: TargetParts, author: Author | null, starterKey: string): boolean {
  return !author?.isAgent || isAuthorsKey(parts, author, starterKey);
}

export function checkAuthority(parts: TargetParts, author: Author | null, key: string, verb: string): void {
  if (!hasAuthority(parts, author, parts.sessionStore.session(key)?.start?.authorKey ?? ''))
    throw new Problem(`An agent may ${verb} only the agents that it has started.`, 'Ask the user.');
}
