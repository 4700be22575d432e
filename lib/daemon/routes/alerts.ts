// `ainb alerts test`, and what a machine that has linked to this one asks about the phone.
import {Problem} from '../../core/errors';
import {afterConfigChange} from '../after-commit';
import type {Parts} from '../parts';
import type {Peer} from '../server';
import type {Routes} from './route';

function visitorOf({visitor}: Peer): string {
  if (!visitor) throw new Problem('This connection is not an open link.');
  return visitor;
}

export function alertRoutes(
  parts: Parts,
): Routes<'test-alerts' | 'phone-share' | 'phone-claim' | 'phone-keep' | 'phone-checks'> {
  const {alerts, phone, relay} = parts;
  return {
    async 'test-alerts'() {
      // The user may have saved the config a moment ago.
      afterConfigChange(parts);
      if (parts.settings.problems.length > 0)
        throw new Problem('config.toml has a problem, so nothing was sent.', 'Fix that first.');
      await relay.links.hosts.untilTried();
      return (await Promise.all([alerts.test(), phone.checks.everywhere(true)])).flat();
    },

    'phone-share'(params, peer) {
      phone.hearVisitor(visitorOf(peer), params.phone);
      relay.links.visitors.flush();
      return null;
    },

    'phone-claim': ({itemIds}, peer) => phone.claim(itemIds, visitorOf(peer)),

    'phone-keep'({asked, tokens, topicUrl}, peer) {
      visitorOf(peer);
      return phone.keepButtons(asked, tokens, topicUrl);
    },

    'phone-checks': ({isTest}) => phone.checks.here(isTest),
  };
}
