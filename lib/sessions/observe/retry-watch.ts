// Most agents show only on their screen that they are retrying a request to the model.
import {findAgent} from '../../agents';
import type {Observation} from '../../agents/agent';
import {keepOnly} from '../../agents/pane-watch';
import {findRetry} from '../../agents/screen';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';

/** A stall counts only after a minute, so a turn that fires no hook is looked at no more often than this. */
const everyMs = 5000;

export class RetryWatch {
  /** By the session's key. */
  readonly #looks = new Map<string, {at: number; wasRetrying: boolean}>();

  follow(sessions: Session[]): void {
    keepOnly(this.#looks, sessions);
  }

  async see({key, identity, turn}: Session, {now, pane, readScreen}: Observation): Promise<Signal | null> {
    const rules = findAgent(identity.agent)?.screen;
    if (!rules?.retry || !pane || turn.state !== 'working') return null;
    const earlier = this.#looks.get(key);
    if (!turn.stall && Math.abs(now - Math.max(turn.lastEventAt, earlier?.at ?? 0)) < everyMs) return null;
    const retry = findRetry(rules, await readScreen(), now);
    this.#looks.set(key, {at: now, wasRetrying: !!retry});
    if (retry) return {kind: 'stall', ...retry};
    // The line goes for a moment at each attempt.
    return turn.stall && !earlier?.wasRetrying ? {kind: 'stall-end'} : null;
  }
}
