// Preloaded into a daemon by clock.js. It moves the time ahead by the milliseconds that a file holds.
const fs = require('node:fs');

/** Shorter timers keep their length: most limit a wait for another process, whose time does not move. */
const SHORTEST_MOVED_MS = 15_000;

const file = process.env.AINB_TEST_CLOCK;
// The daemon's own children keep the real time.
delete process.env.NODE_OPTIONS;

const real = {now: Date.now, setTimeout, clearTimeout};
const pending = new Map();
let aheadMs = 0;

Date.now = () => real.now() + aheadMs;

globalThis.clearTimeout = timer => {
  pending.delete(timer);
  real.clearTimeout(timer);
};

globalThis.setTimeout = (callback, ms = 0, ...args) => {
  if (ms < SHORTEST_MOVED_MS) return real.setTimeout(callback, ms, ...args);
  const fire = () => {
    clearTimeout(timer);
    callback(...args);
  };
  const timer = real.setTimeout(fire, ms);
  pending.set(timer, {fire, dueAt: Date.now() + ms});
  return timer;
};

process.on('SIGUSR2', () => {
  aheadMs = Number(fs.readFileSync(file, 'utf8'));
  for (const [timer, {fire, dueAt}] of pending)
    real.setTimeout(() => pending.has(timer) && fire(), Math.max(0, dueAt - Date.now())).unref();
});
