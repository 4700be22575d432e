import type {RunningTurn} from '../agents/agent';
import {isInTurn, type Session} from '../core/session';
import type {Recorded} from '../sessions/record/recorder';
import type {Change} from '../sessions/record/session-store';
import {createId} from '../system/ids';

/** Names each running turn. No name is used twice, so after a restart of the daemon an old one fits no turn. */
export class Turns {
  readonly #running = new Map<string, RunningTurn>();

  of({key}: Session): RunningTurn {
    const turn = this.#running.get(key) ?? {id: createId(), data: undefined};
    this.#running.set(key, turn);
    return turn;
  }

  follow(changes: Change<Session>[]): void {
    for (const {before, after} of changes) if (before && !(after && isInTurn(after))) this.#running.delete(before.key);
  }

  /** Esc fires no hook, so a prompt in the middle of a turn may be the start of another. */
  take({id, key, signal, event}: Recorded): void {
    if (key !== null && signal.kind === 'prompt') this.#running.set(key, {id, data: event.data});
    // An agent that goes on after this end may do so in a turn that no hook announces.
    const turn = signal.kind === 'turn-end' && this.#running.get(key ?? '');
    if (turn) turn.data = undefined;
  }
}
