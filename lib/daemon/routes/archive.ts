// Requests about the archive, here or on a linked host.

import {Problem} from '../../basics/errors';
import {unarchive} from '../../lifecycle/archived-rows';
import type {Who} from '../../mail/accounts';
import type {Unarchived} from '../../protocol/data/archived';
import type {Host} from '../../relay/link/host';
import type {Uses} from '../parts';
import type {Routes} from './route';
import {findHost, isAgent} from './targets';

type Used = Uses<'sessionStore' | 'accounts' | 'archive' | 'relay' | 'catchUp'>;

/** An entry on a host is `ID@MACHINE`, or else `machine` names that host. Null for this machine. */
function locateEntry(parts: Pick<Used, 'relay'>, given: string, machine: string): {host: Host | null; id: string} {
  const [, id = given, suffix = ''] = /^(.+)@([\w-]+)$/s.exec(given) ?? [];
  const named = parts.relay.links.hosts.get(suffix.toLowerCase());
  return named ? {host: named, id} : {host: findHost(parts, machine), id: given};
}

/** The inbox's undo comes here too. */
export async function restoreEntry(
  parts: Pick<Used, 'sessionStore' | 'archive' | 'relay'>,
  given: string,
  machine = '',
): Promise<Unarchived> {
  const {host, id} = locateEntry(parts, given, machine);
  if (!host) return unarchive(parts.archive, parts.sessionStore, id);
  const {text, name} = await host.call('archive-restore', {who: {}, id});
  return {text, name: `${name}@${host.name}`, key: `${name}@${host.name}`};
}

type Names = 'archive-list' | 'archive-restore' | 'archive-purge';

export function archiveRoutes(parts: Used): Routes<Names> {
  const {accounts, archive, sessionStore, catchUp} = parts;

  async function refuseAgent(who: Who, verb: string): Promise<void> {
    await catchUp();
    if (who.afar?.isAgent || isAgent(await accounts.whoIs(who)))
      throw new Problem(`An agent may not ${verb} what is in the archive.`, 'Ask the user.');
  }

  // A visitor reaches this machine's own archive, and not those of its hosts.
  return {
    'archive-list'({machine}, peer) {
      const host = !peer.visitor && findHost(parts, machine);
      return host ? host.call('archive-list', {}) : archive.list();
    },

    async 'archive-restore'({who, id, machine}, peer) {
      await refuseAgent(who, 'restore');
      return peer.visitor ? unarchive(archive, sessionStore, id) : restoreEntry(parts, id, machine);
    },

    async 'archive-purge'({who, id: given, machine}, peer) {
      await refuseAgent(who, 'delete');
      if (peer.visitor) return archive.purge(given);
      const {host, id} = locateEntry(parts, given ?? '', machine);
      const wanted = given === null ? null : id;
      return host ? host.call('archive-purge', {who: {}, id: wanted}) : archive.purge(wanted);
    },
  };
}
