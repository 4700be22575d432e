import {Problem} from '../../basics/errors';
import {isRow} from '../../core/rows';
import type {jumpRequests} from '../../protocol/requests/jumps';
import {holdKey} from '../../tmux/held-keys';
import type {Routes} from '../dispatch/route';
import {findListed, type TargetParts} from '../dispatch/targets';
import type {Uses} from '../parts';

export function jumpRoutes(parts: TargetParts & Uses<'jumps' | 'servers'>): Routes<typeof jumpRequests> {
  const {jumps, servers} = parts;
  return {
    jump: {
      here({caller, ...options}, {key}) {
        const found = findListed(parts, key);
        return isRow(found) ? jumps.jumpToRemote(found, caller) : jumps.jump(found, caller, options);
      },

      async onHost({caller, pane, resume}, {host, row, pass}) {
        // If the host may have a question, ask it now. The window that the jump opens would close before it was read.
        if (host.isOnline && (row.state === 'gone' || !row.pane || pane || resume)) {
          const outcome = await pass({caller: {}, attach: true});
          if (outcome.kind !== 'moved') return outcome;
          if (resume) return {kind: 'nowhere', reason: `Resumed on ${row.machine}. Jump to it once it shows.`};
          if (row.state === 'gone')
            throw new Problem(`Its old pane is now selected on ${row.machine}.`, 'Attach to tmux there.');
        }
        return jumps.jumpToRemote(row, caller);
      },
    },

    next: ({caller}) => jumps.next(caller),

    back: ({caller}) => jumps.back(caller),

    'hold-key': ({caller}) => holdKey(servers.get(caller.socket), caller),
  };
}
