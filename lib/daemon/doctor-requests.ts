import {ownAgent, sessionKey} from '../core/session';
import {probeEvent} from '../hosts/own';
import type {Handler} from './requests';

export const doctorHandlers: {checks: Handler<'checks'>; 'forget-probes': Handler<'forget-probes'>} = {
  async checks(daemon) {
    await daemon.catchUp();
    return daemon.checks();
  },

  async 'forget-probes'({ledger, publisher}) {
    ledger.transaction(() => {
      for (const id of ledger.store.events.removeAll(ownAgent, probeEvent)) ledger.remove(sessionKey(ownAgent, id, ''));
    });
    ledger.store.retention.forgetCount();
    await publisher.push();
    return null;
  },
};
