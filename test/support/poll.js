import {setTimeout} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';

const INTERVAL = 20;
const TIMEOUT = 20_000;

/** Returns the last value of `check`, which is falsy if time ran out. */
export const poll = async (check, timeout) => {
  const deadline = performance.now() + timeout;
  for (;;) {
    // Read the clock first, so that a stalled test process still gets one look after the deadline.
    const isLastTry = performance.now() > deadline;
    const value = await check();
    if (value || isLastTry) return value;
    await setTimeout(INTERVAL);
  }
};

export const until = async (check, {timeout = TIMEOUT, describe = () => String(check)} = {}) => {
  const value = await poll(check, timeout);
  if (!value) throw new Error(`Timed out after ${timeout} ms waiting for ${await describe()}`);
  return value;
};

export const eventually = async (t, read, expected, {timeout = TIMEOUT} = {}) => {
  let actual;
  await poll(async () => {
    actual = await read();
    return isDeepStrictEqual(actual, expected);
  }, timeout);
  t.deepEqual(actual, expected);
};

export const matches = (text, pattern) =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) !== -1;

/** Waits until the text that `read` gives shows `pattern` (with `gone`: no longer shows it), and returns that text. */
export const untilText = async (read, pattern, {gone = false, timeout} = {}) => {
  let text;
  await until(
    async () => {
      text = await read();
      return matches(text, pattern) !== gone;
    },
    {timeout, describe: () => `${pattern} to ${gone ? 'leave' : 'appear on'} this screen:\n${text}`},
  );
  return text;
};
