// The last resort, for agents that fire no hook on Yes, No or Esc: what their pane shows.
import {isInTurn, type Session} from '../core/session';
import type {Observation} from './host';

/** Null is a pane that is not recognised, which is no evidence. */
export type Sight = 'idle' | 'busy' | 'waiting' | null;

/** How long a pane, or other evidence, may lag behind a hook. */
export const lagMs = 1000;
/** A pane passes through other states as it redraws. */
const steadyMs = 300;

export class PaneWatch {
  readonly #sights = new Map<string, {sight: Sight; eventId: string; since: number}>();
  readonly #look: (observation: Observation) => Sight | Promise<Sight>;

  constructor(look: (observation: Observation) => Sight | Promise<Sight>) {
    this.#look = look;
  }

  follow(sessions: Session[]): void {
    const keys = new Set(sessions.filter(isInTurn).map(({key}) => key));
    for (const key of this.#sights.keys()) if (!keys.has(key)) this.#sights.delete(key);
  }

  /** What the pane has shown on two looks in a row, with no hook in between. */
  async see(session: Session, observation: Observation): Promise<Sight> {
    if (!isInTurn(session) || session.processes.length === 0 || !observation.pane) return null;
    const {now} = observation;
    const sight = await this.#look(observation);
    const earlier = this.#sights.get(session.key);
    if (earlier?.sight === sight && earlier.eventId === session.lastEventId)
      return now - earlier.since >= steadyMs && now - session.lastEventAt >= lagMs ? sight : null;
    this.#sights.set(session.key, {sight, eventId: session.lastEventId, since: now});
    return null;
  }
}
