/** The budget gains one alert in this time. */
const refillMs = 10_000;

/** A token bucket: it allows a burst of `most` alerts, and then one each `refillMs`. */
export class Budget {
  readonly #most: number;
  /** As of `#countedAt`. */
  #left: number;
  #countedAt = 0;

  constructor(most: number) {
    this.#most = most;
    this.#left = most;
  }

  left(now: number): number {
    return Math.floor(this.#exactlyLeft(now));
  }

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

/** Splits items among at most `mostAlerts` alerts: one item each, and all the rest in the last. */
export function shareOut<Each>(items: Each[], mostAlerts: number): Each[][] {
  return items.slice(0, mostAlerts).map((item, index) => (index === mostAlerts - 1 ? items.slice(index) : [item]));
}
