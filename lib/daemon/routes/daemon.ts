import {probeEvent} from '../../agents/own';
import {checkArchive} from '../../archive/checks';
import {messageKey, ownAgent} from '../../core/entries';
import type {daemonRequests} from '../../protocol/requests/daemon';
import {checkAgents} from '../../sessions/list/checks';
import {build} from '../../system/build';
import {attempt} from '../../system/log';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';

type Used = Uses<
  | 'sessionStore'
  | 'intake'
  | 'servers'
  | 'locator'
  | 'drivers'
  | 'tracker'
  | 'relay'
  | 'overview'
  | 'alerts'
  | 'phone'
  | 'archive'
  | 'branches'
  | 'badge'
  | 'warmInbox'
  | 'sidebars'
  | 'subscribers'
>;

export function daemonRoutes(parts: Used): Routes<typeof daemonRequests> {
  const {sessionStore, intake, servers, locator, drivers, tracker, relay, overview, alerts, badge, warmInbox} = parts;
  return {
    status: () => ({
      pid: process.pid,
      build,
      counts: overview.counts(),
      problems: overview.problems(),
      fault: intake.fault,
    }),

    async register({socket, program, sshAgent}) {
      relay.links.hosts.noteSshAgent(sshAgent);
      const isNew = servers.add(socket, program);
      // Only the plugin sends `program`, and only the plugin opens popups.
      const isPlugin = program !== '';
      if (isNew || isPlugin || !badge.serves(socket)) {
        await attempt(`claiming ${socket}`, () => badge.claim(socket, isPlugin));
        await tracker.refresh(true);
      }
      if (isPlugin) warmInbox.start();
      const refusal = badge.refusalOf(socket);
      return refusal && {cause: refusal.message, remedy: refusal.remedy};
    },

    'toggle-sidebar': ({socket}) => parts.sidebars.toggle(socket),

    subscribe({isInbox}, {peer}) {
      if (isInbox) peer.speaksForUser = true;
      parts.branches.doubtChecked();
      parts.subscribers.add(peer);
    },

    async checks({sshAgent}) {
      relay.links.hosts.noteSshAgent(sshAgent);
      return [
        ...(await checkAgents(sessionStore.sessions(), locator, drivers)),
        await checkArchive(parts.archive),
        ...alerts.checks(),
        ...(await relay.checks()),
        ...(await parts.phone.checks.everywhere(false)),
      ];
    },

    async 'forget-probes'() {
      const {events, retention} = sessionStore.tables;
      sessionStore.transaction(() => {
        for (const id of events.removeAll(ownAgent, probeEvent)) sessionStore.remove(messageKey(id));
      });
      retention.forgetCount();
      await badge.push();
    },
  };
}
