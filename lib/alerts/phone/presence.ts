import type {Client} from '../../core/panes';
import type {Values} from '../../store/tables';

/** When the user was last active in tmux, and last pressed a button on the phone. */
export type Whereabouts = {activeAt: number; pressedAt: number};

const valueName = 'whereabouts';

export function isAtPhone({activeAt, pressedAt}: Whereabouts): boolean {
  return pressedAt > activeAt;
}

/** Where the user is, by what this machine and those linked with it have seen. */
export class Presence {
  last: Whereabouts;
  readonly #values: Values;

  constructor(values: Values) {
    this.#values = values;
    this.last = values.get<Whereabouts>(valueName, {activeAt: 0, pressedAt: 0});
  }

  noteClients(clients: Client[]): void {
    this.note({activeAt: Math.max(0, ...clients.map(({activeAt}) => activeAt))});
  }

  /** Times are capped at now, since a clock may be wrong or have been set back. */
  note({activeAt = 0, pressedAt = 0}: Partial<Whereabouts>): void {
    const before = this.last;
    const latest = (...times: number[]): number => Math.min(Date.now(), Math.max(...times));
    this.last = {activeAt: latest(before.activeAt, activeAt), pressedAt: latest(before.pressedAt, pressedAt)};
    // Every key moves `activeAt`, so it is stored only when `isAtPhone` changes.
    if (this.last.pressedAt !== before.pressedAt || isAtPhone(this.last) !== isAtPhone(before))
      this.#values.set(valueName, this.last);
  }
}
