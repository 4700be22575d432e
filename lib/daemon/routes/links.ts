import {Problem} from '../../basics/errors';
import {linkProtocol} from '../../protocol/link';
import {isRequestName, type Params, requests} from '../../protocol/messages';
import type {linkRequests} from '../../protocol/requests/links';
import {daemonId, identify} from '../../relay/identity';
import {listHosts} from '../../relay/link/checks';
import {build} from '../../system/build';
import {afterConfigChange, lookHere} from '../after-commit';
import type {Routes} from '../dispatch/route';
import type {Parts} from '../parts';
import type {Peer} from '../server';

export function linkRoutes(parts: Parts): Routes<typeof linkRequests> {
  const {sessionStore, relay, dispatch} = parts;
  const {hosts, visitors} = relay.links;
  const greeted = new WeakSet<Peer>();

  return {
    async machines({sshAgent, mayRetry}) {
      hosts.noteSshAgent(sshAgent);
      // The command may have changed the config a moment ago.
      afterConfigChange(parts);
      if (mayRetry) await relay.links.retry();
      return listHosts(hosts);
    },

    'link-greet'({login}, {peer}) {
      greeted.add(peer);
      parts.servers.noteLogin(login);
      const identity = identify(sessionStore.tables.values);
      return {protocol: linkProtocol, version: build.version, daemon: daemonId, identity};
    },

    'link-open'(introduction, {peer}) {
      if (!greeted.has(peer)) throw new Problem('Only `ainb link` opens a link.');
      // The visitor's daemon passes on an answer only from its own inbox or phone.
      peer.speaksForUser = true;
      peer.visitor = visitors.open(peer, introduction);
    },

    'link-ping'(_, {peer}) {
      visitors.notePing(peer);
      return Date.now();
    },

    'link-tell': ({message}, {peer}) => visitors.hear(peer, message),

    async 'link-call'({request, params, notAfter}, {peer}) {
      if (!isRequestName(request) || !requests[request].link)
        throw new Problem('This release takes no such request over a link.', 'Update ainb on both machines.');
      if (notAfter !== undefined && Date.now() > notAfter)
        throw new Problem('That took too long to arrive, so nothing was done.', 'Try again.');
      const result = await dispatch(request, params as Params<typeof request>, peer);
      // Send the rows first, so that the visitor already shows what it did or waited for when the result arrives.
      if (notAfter !== undefined || request.startsWith('await-') || request === 'link-look') visitors.flush();
      return result;
    },

    async 'link-look'() {
      await lookHere(parts);
      visitors.noteLook();
    },

    'link-attach': ({identity, pid}) => visitors.jumpClients.add(identity, pid),
  };
}
