// The names that users and scripts give to agents. No two that run share one, so a name never reaches the wrong agent.

import {Problem} from '../basics/errors';
import {nameSession, numberIfTaken, slug} from '../basics/names';
import {excerpt} from '../basics/text';
import {ownAgent} from '../core/entries';
import {user} from '../core/mail';
import {chosenName} from '../core/rows';
import {type Session, withIdentity} from '../core/session';
import type {Directory} from '../mail/directory';
import {isListed} from '../sessions/list/rows';
import {isLost} from '../sessions/observe/last-pane';
import type {SessionStore} from '../sessions/record/session-store';

export type NameParts = {sessionStore: SessionStore; directory: Directory};

const longestLabel = 60;

export function checkLabel(label: string): void {
  if (label.length > longestLabel) throw new Problem(`A name can have ${longestLabel} characters at most.`);
  if (label !== excerpt(label)) throw new Problem('A name must be one line, with no control characters.');
}

/** The running session that a name leads to now. */
function findHolder({sessionStore, directory}: NameParts, name: string): Session | undefined {
  const named = sessionStore.sessions().find(({identity}) => identity.name === name.toLowerCase());
  const labelled = directory.live().find(each => chosenName(each).toLowerCase() === name.toLowerCase());
  return (named && directory.readerOf(named.key)) ?? labelled;
}

function taken(name: string): Problem {
  return new Problem(`The name "${name}" is in use.`, 'Choose another; `ainb sessions` shows them.');
}

function shortNameFor(wanted: string): string {
  return slug(wanted).replace(/-$/, '') || 'agent';
}

/** One that went down with tmux is to come back under its name. */
function isReserved(parts: NameParts, name: string): boolean {
  return (
    [user, ownAgent].includes(name) ||
    !!findHolder(parts, name) ||
    parts.directory.addresses().includes(`s/${name}`) ||
    parts.sessionStore.sessions().some(session => session.identity.name === name && isLost(session))
  );
}

/** Throws unless a new agent can have exactly this name. */
export function checkFree(parts: NameParts, wanted: string): void {
  const {sessionStore} = parts;
  const base = shortNameFor(wanted);
  const isOfMessage =
    sessionStore.hasName(base) && !sessionStore.sessions().some(({identity}) => identity.name === base);
  if (isReserved(parts, base) || findHolder(parts, wanted) || isOfMessage) throw taken(wanted);
}

/** Whether an agent that is named after `wanted` would need a number. A name that is cut short cannot be told by its end. */
export function isNameTaken(parts: NameParts, wanted: string): boolean {
  const base = shortNameFor(wanted);
  if (base === shortNameFor(`${wanted}-2`)) return false;
  const former = parts.sessionStore.sessions().find(({identity}) => identity.name === base);
  return isReserved(parts, base) || (former ? isListed(former, Date.now()) : parts.sessionStore.hasName(base));
}

/** Returns a free short name. A session with no row gives its own up; with `isExact`, so does any other that has gone. */
export function claimName(parts: NameParts, wanted: string, isExact: boolean): string {
  const {sessionStore} = parts;
  const base = shortNameFor(wanted);
  const former = sessionStore.sessions().find(({identity}) => identity.name === base);
  const isTaken = (name: string): boolean => isReserved(parts, name) || sessionStore.hasName(name);
  const isUnlisted = !!former && !isListed(former, Date.now()) && !isReserved(parts, base);
  if (!isExact && !isUnlisted) return numberIfTaken(base, isTaken);
  if (isExact) checkFree(parts, wanted);
  if (former) {
    const name = nameSession(base, former.identity.sessionId, isTaken);
    sessionStore.put(withIdentity(former, {name}));
  }
  return base;
}

/** An empty `label` takes the user's name for it away. */
export function rename(parts: NameParts, session: Session, given: string): void {
  const label = excerpt(given);
  const {key} = session;
  checkLabel(label);
  if (label !== '' && (findHolder(parts, label)?.key ?? key) !== key) throw taken(label);
  parts.sessionStore.put({...session, label});
}
