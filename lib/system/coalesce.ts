/**
 * Runs `work` one at a time. A call made during a run gets the next run, which it shares with all other such calls,
 * so the result never reflects a moment before the call.
 */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | null = null;
  let queued: Promise<T> | null = null;

  function start(): Promise<T> {
    queued = null;
    running = work().finally(() => {
      running = null;
    });
    return running;
  }

  return () => {
    if (queued) return queued;
    if (!running) return start();
    queued = running.then(start, start);
    return queued;
  };
}

/** Waits for `work`, but no longer than this. */
export async function settleWithin(mostMs: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise(resolve => {
    timer = setTimeout(resolve, mostMs);
  });
  await Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

/** After `close`, unlike `cancel`, work that is still running cannot set the alarm again. */
export type Alarm = {within: (delayMs: number) => void; cancel: () => void; close: () => void};

/** A timer that can only be brought forward. */
export function createAlarm(ring: () => unknown): Alarm {
  let timer: NodeJS.Timeout | undefined;
  let due = Number.POSITIVE_INFINITY;

  function cancel(): void {
    clearTimeout(timer);
    due = Number.POSITIVE_INFINITY;
  }

  function within(delayMs: number): void {
    // Timers stop while a laptop sleeps, so a far one is checked against the clock now and then.
    const delay = Math.min(Math.max(delayMs, 0), 60_000);
    if (!Number.isFinite(delayMs) || performance.now() + delay >= due) return;
    cancel();
    due = performance.now() + delay;
    timer = setTimeout(() => {
      cancel();
      ring();
    }, delay);
  }

  function close(): void {
    cancel();
    due = Number.NEGATIVE_INFINITY;
  }

  return {within, cancel, close};
}
