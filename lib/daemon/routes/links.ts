// Both ends of a link: the requests that a visitor makes of this machine, and the list of our own hosts.

import {isWorkedIn} from '../../alerts/rules';
import {Problem} from '../../basics/errors';
import {isSession} from '../../core/entries';
import {linkProtocol} from '../../protocol/link';
import {daemonId, identify} from '../../relay/identity';
import {listHosts} from '../../relay/link/checks';
import {hostResults} from '../../relay/link/results';
import {build} from '../../system/build';
import {afterConfigChange, lookHere} from '../after-commit';
import type {Parts} from '../parts';
import type {Peer, ServerHandlers} from '../server';
import type {Routes} from './route';
import {isAgent} from './targets';

/** Returns the name of the machine at the other end of the link. */
export function requireVisitor({visitor}: Peer): string {
  if (!visitor) throw new Problem('This connection is not an open link.');
  return visitor;
}

/** `answerRequest` knows only this machine, so a visitor cannot reach through it to its hosts. */
export function linkRoutes(
  parts: Parts,
  answerRequest: ServerHandlers['onRequest'],
): Routes<
  | 'link-greet'
  | 'link-open'
  | 'link-ping'
  | 'link-tell'
  | 'link-call'
  | 'link-look'
  | 'link-attach'
  | 'is-watched'
  | 'machines'
> {
  const {sessionStore, accounts, locator, tracker, relay} = parts;
  const {hosts, visitors} = relay.links;
  const greeted = new WeakSet<Peer>();

  return {
    async 'link-greet'({who, login}, peer) {
      await parts.catchUp();
      if (isAgent(await accounts.whoIs(who)))
        throw new Problem('A link speaks for the user, so an agent may not open one.');
      greeted.add(peer);
      parts.servers.noteLogin(login);
      return {
        protocol: linkProtocol,
        version: build.version,
        daemon: daemonId,
        identity: identify(sessionStore.tables.values),
      };
    },

    'link-open'(introduction, peer) {
      if (!greeted.has(peer)) throw new Problem('Only `ainb link` opens a link.');
      // The visitor's daemon lets only its own inbox answer.
      peer.speaksForUser = true;
      peer.visitor = visitors.open(peer, introduction);
      return null;
    },

    'link-ping'(_, peer) {
      visitors.notePing(peer);
      return Date.now();
    },

    'link-tell'({message}, peer) {
      visitors.hear(peer, message);
      return null;
    },

    async 'link-call'({request, params, notAfter}, peer) {
      requireVisitor(peer);
      if (!Object.hasOwn(hostResults, request))
        throw new Problem('This release takes no such request over a link.', 'Update ainb on both machines.');
      if (notAfter !== undefined && Date.now() > notAfter)
        throw new Problem('That took too long to arrive, so nothing was done.', 'Try again.');
      const result = await answerRequest(request, params, peer);
      // The visitor's rows show what it has done, or waited for, by the time that it has the result.
      if (notAfter !== undefined || request.startsWith('await-') || request === 'link-look') visitors.flush();
      return result;
    },

    async 'link-look'() {
      await lookHere(parts);
      visitors.noteLook();
      return null;
    },

    'link-attach'({identity, pid}) {
      visitors.jumpClients.add(identity, pid);
      return null;
    },

    async 'is-watched'({key}) {
      await tracker.refresh(false);
      const entry = sessionStore.entry(key);
      return isSession(entry) && isWorkedIn(locator.surePaneOf(entry), locator.tmux.clients, Date.now());
    },

    async machines({sshAgent, mayRetry}) {
      hosts.noteSshAgent(sshAgent);
      // The command may have changed the config a moment ago.
      afterConfigChange(parts);
      if (mayRetry) await relay.links.retry();
      return listHosts(hosts);
    },
  };
}
