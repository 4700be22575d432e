/** After a burst, one more alert may go each time that this has passed. */
const refillMs = 10_000;

/** Lets a few alerts through at once, and turns a flood into a summary now and then. */
export class Budget {
  readonly #most: number;
  /** What was left at `#countedAt`. */
  #left: number;
  #countedAt = 0;

  constructor(most: number) {
    this.#most = most;
    this.#left = most;
  }

  /** How many alerts may go now. */
  left(now: number): number {
    return Math.floor(this.#exactlyLeft(now));
  }

  /** How long it is until one may go. */
  waitMs(now: number): number {
    return Math.max(0, Math.ceil((1 - this.#exactlyLeft(now)) * refillMs));
  }

  spend(now: number): void {
    this.#left = this.#exactlyLeft(now) - 1;
    this.#countedAt = now;
  }

  refill(): void {
    this.#left = this.#most;
  }

  #exactlyLeft(now: number): number {
    return Math.min(this.#most, this.#left + (now - this.#countedAt) / refillMs);
  }
}

/** Shares items out among at most that many alerts: one each, and the last alert for all that remain. With no alert, none goes. */
export function shareOut<Each>(items: Each[], mostAlerts: number): Each[][] {
  return items.slice(0, mostAlerts).map((item, index) => (index === mostAlerts - 1 ? items.slice(index) : [item]));
}
