/** A client that wants to wait longer asks again. */
export const longestWaitMs = 30_000;

/** Requests that wait for something to become true of a session. Each is checked again after every change. */
export class Waiters {
  readonly #checks = new Set<() => void>();

  follow(): void {
    for (const check of this.#checks) check();
  }

  /** Resolves with the first value of `check` that is not null, or with null after `timeoutMs`. `check` may throw. */
  until<Value>(check: () => Value | null, timeoutMs = longestWaitMs): Promise<Value | null> {
    return new Promise((resolve, reject) => {
      const stop = (): void => {
        clearTimeout(timer);
        this.#checks.delete(run);
      };
      const run = (): void => {
        try {
          const value = check();
          if (value === null) return;
          resolve(value);
        } catch (error) {
          reject(error);
        }
        stop();
      };
      const timer = setTimeout(
        () => {
          stop();
          resolve(null);
        },
        Math.min(timeoutMs, longestWaitMs),
      );
      this.#checks.add(run);
      run();
    });
  }
}
