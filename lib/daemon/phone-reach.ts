// What the phone's alerts need of the agents here, and of the machines that this one is linked with.
import type {Reach} from '../alerts/phone/service';
import {describeDetail} from '../control/detail';
import {LinkFailure} from '../relay/link/failures';
import {settleWithin} from '../system/coalesce';
import type {Uses} from './parts';

export function phoneReach({
  sessionStore,
  controls,
  relay,
  intake,
}: Uses<'sessionStore' | 'controls' | 'relay' | 'intake'>): Reach {
  return {
    async read(key) {
      const place = relay.placeOf(key);
      try {
        return await (place
          ? place.host.call('detail', {key: place.key})
          : describeDetail({sessionStore, controls, remoteRows: () => relay.rows()}, key, ''));
      } catch (error) {
        return error instanceof LinkFailure ? 'offline' : null;
      }
    },

    async answer({key, waitId, digest}, decision) {
      const host = relay.links.hosts.get(/@([\w-]+)$/.exec(key)?.[1] ?? '');
      if (host) {
        // After a start or a sleep, the press may be here before the link and its rows are.
        await host.ping();
        host.connect();
        await settleWithin(10_000, host.attempt);
        return host.call('answer', {key: relay.placeOf(key)?.key, waitId, digest, decision, by: 'phone'});
      }
      await intake.drain();
      return controls.answer(key, waitId, digest, decision, 'phone');
    },

    hosts: () =>
      relay.links.hosts.all().map(host => ({
        name: host.name,
        phone: (host.isOnline && host.about?.phone) || null,
        shiftMs: host.shiftMs ?? 0,
        share: phone => host.call('phone-share', {phone}),
        claim: itemIds => host.call('phone-claim', {itemIds}),
        keepButtons: (asked, tokens, topicUrl) =>
          host.call('phone-keep', {asked: {...asked, key: relay.placeOf(asked.key)?.key}, tokens, topicUrl}),
        checks: isTest => host.call('phone-checks', {isTest}),
      })),

    isVisitorLinked: name => !!relay.links.visitors.findPost(name),
  };
}
