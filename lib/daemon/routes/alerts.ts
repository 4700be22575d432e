// `ainb alerts test`, and what a machine that has linked to this one asks about the phone.
import {Problem} from '../../basics/errors';
import {afterConfigChange} from '../after-commit';
import type {Parts} from '../parts';
import {requireVisitor} from './links';
import type {Routes} from './route';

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
      phone.hearVisitor(requireVisitor(peer), params.phone);
      relay.links.visitors.flush();
      return null;
    },

    'phone-claim': ({itemIds}, peer) => phone.claim(itemIds, requireVisitor(peer)),

    'phone-keep'({asked, tokens, topicUrl}, peer) {
      requireVisitor(peer);
      return phone.keepButtons(asked, tokens, topicUrl);
    },

    'phone-checks': ({isTest}) => phone.checks.here(isTest),
  };
}
