// How the phone's alerts reach the agents here and on linked hosts. Reading and answering take the same path as the inbox.
import type {Reach} from '../alerts/phone/service';
import {splitMachine} from '../basics/names';
import {settleWithin} from '../system/coalesce';
import type {Uses} from './parts';
import {ownPeer} from './server';

export function phoneReach({relay, dispatch}: Uses<'relay' | 'dispatch'>): Reach {
  const {links} = relay;
  return {
    async read(key) {
      const detail = await dispatch('detail', {key}, ownPeer).catch(() => null);
      return links.findOnHost(relay.findRow(key))?.host.isOnline === false ? 'offline' : detail;
    },

    async answer({key, waitId, digest}, decision) {
      const host = links.hosts.get(splitMachine(key).machine);
      if (host) {
        // After a start or a sleep, the press may arrive before the link and its rows do.
        await host.ping();
        host.connect();
        await settleWithin(10_000, host.attempt);
        if (!host.isOnline) throw host.describeOffline(true);
      }
      return dispatch('answer', {key, waitId, digest, decision, by: 'phone'}, ownPeer);
    },

    hosts: () =>
      links.hosts.all().map(host => ({
        name: host.name,
        phone: (host.isOnline && host.about?.phone) || null,
        shiftMs: host.shiftMs ?? 0,
        share: phone => host.call('phone-share', {phone}),
        claim: itemIds => host.call('phone-claim', {itemIds}),
        keepButtons(asked, tokens, topicUrl) {
          const key = links.findOnHost(relay.findRow(asked.key))?.key;
          return host.call('phone-keep', {asked: {...asked, key}, tokens, topicUrl});
        },
        checks: isTest => host.call('phone-checks', {isTest}),
      })),

    isVisitorLinked: name => !!links.visitors.findPost(name),
  };
}
