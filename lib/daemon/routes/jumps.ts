// Requests that move a tmux client.

import {Problem} from '../../basics/errors';
import {isRow} from '../../core/rows';
import type {Accounts, Who} from '../../mail/accounts';
import {findEntry} from '../../sessions/list/lookup';
import {holdKey} from '../../tmux/held-keys';
import type {Uses} from '../parts';
import type {Routes} from './route';
import {isAgent} from './targets';

type Used = Uses<'intake' | 'tracker' | 'relay' | 'overview' | 'jumps' | 'accounts' | 'servers' | 'catchUp'>;

export async function checkMayBypass(accounts: Accounts, who: Who): Promise<void> {
  if (isAgent(await accounts.whoIs(who)))
    throw new Problem('An agent may not bring one back with flags that skip permissions.', 'Ask the user.');
}

export function jumpRoutes(parts: Used): Routes<'jump' | 'next' | 'back' | 'hold-key'> {
  const {intake, tracker, relay, overview, jumps, accounts, servers, catchUp} = parts;
  return {
    async jump({who, id, caller, ...options}) {
      await intake.drainBriefly();
      await tracker.refresh(true);
      if (options.bypass) await checkMayBypass(accounts, who);
      const found = findEntry([...overview.localEntries(), ...relay.rows()], id);
      return isRow(found) ? jumps.jumpToRemote(found, caller) : jumps.jump(found, caller, options);
    },

    async next({caller}) {
      await catchUp();
      return jumps.next(caller);
    },

    async back({caller}) {
      await tracker.refresh(false);
      return jumps.back(caller);
    },

    async 'hold-key'({caller}) {
      await holdKey(servers.get(caller.socket), caller);
      return null;
    },
  };
}
