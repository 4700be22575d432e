import {openItem} from '../core/items';
import type {Row} from '../core/rows';
import {Budget, shareOut} from './budget';

type Waiting = {budget: Budget; itemIds: Set<string>; hasBacklog: boolean};

const mostInBurst = 6;

/** Rate-limits each linked host's alerts separately, so that no host can flood the desk or delay another. */
export class HostAlerts {
  readonly #byHost = new Map<string, Waiting>();

  /** A backlog shares one summary, whatever the budget. */
  add({machine, item}: Row, isBacklog: boolean): void {
    const host = this.#byHost.get(machine) ?? {budget: new Budget(mostInBurst), itemIds: new Set(), hasBacklog: false};
    this.#byHost.set(machine, host);
    host.itemIds.add(item?.id ?? '');
    host.hasBacklog ||= isBacklog;
  }

  /** The rows of each alert that may go now. Items that have closed meanwhile are dropped. */
  take(rows: Row[], now: number): Row[][] {
    return [...this.#byHost].flatMap(([machine, host]) => {
      const {budget, itemIds, hasBacklog} = host;
      if (itemIds.size === 0 || budget.left(now) < 1) return [];
      const open = rows.filter(row => row.machine === machine && !row.isMuted && itemIds.has(openItem(row)?.id ?? ''));
      const shares = shareOut(open, hasBacklog ? 1 : budget.left(now));
      for (const _ of shares) budget.spend(now);
      itemIds.clear();
      host.hasBacklog = false;
      return shares;
    });
  }

  /** The time until `take` has more; infinite if nothing waits. */
  waitMs(now: number): number {
    const waiting = [...this.#byHost.values()].filter(({itemIds}) => itemIds.size > 0);
    return Math.min(...waiting.map(({budget}) => budget.waitMs(now)));
  }
}
