import {Problem} from '../../basics/errors';
import type {alertRequests} from '../../protocol/requests/alerts';
import {afterConfigChange} from '../after-commit';
import type {Routes} from '../dispatch/route';
import type {Parts} from '../parts';

export function alertRoutes(parts: Parts): Routes<typeof alertRequests> {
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

    'phone-share'(params, {peer: {visitor = ''}}) {
      phone.hearVisitor(visitor, params.phone);
      relay.links.visitors.flush();
    },

    'phone-claim': ({itemIds}, {peer: {visitor = ''}}) => phone.claim(itemIds, visitor),

    'phone-keep': ({asked, tokens, topicUrl}) => phone.keepButtons(asked, tokens, topicUrl),

    'phone-checks': ({isTest}) => phone.checks.here(isTest),
  };
}
