import {messageOf, Problem} from '../basics/errors';
import {type Check, fail, warn} from '../system/check';
import {logChange} from '../system/log';

const timeoutMs = 10_000;
const slowMs = 3000;
const mostAtOnce = 20;
const defaultRemedy = 'Fix it, or turn it off, under [alerts] in config.toml.';

/** Runs one channel's sends under a time limit, and records failures and slowness. */
export class Health {
  /** Why the last alert failed; null if it did not. */
  failure: Problem | null = null;
  /** What `doctor` calls the channel. */
  readonly name: string;
  readonly #underWay = new Set<{startedAt: number}>();
  #tookMs: number | null = null;

  constructor(channel: string) {
    this.name = `alerts: ${channel}`;
  }

  /** `signal` aborts on a timeout. Returns the failure, or null. */
  async send(work: (signal: AbortSignal) => Promise<unknown>): Promise<Problem | null> {
    const run = {startedAt: Date.now()};
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      if (this.#underWay.add(run).size > mostAtOnce)
        throw new Error(`${mostAtOnce} earlier alerts are still under way`);
      await work(signal);
      this.failure = null;
    } catch (error) {
      const cause = signal.aborted ? `it took over ${timeoutMs / 1000} s, and was stopped` : messageOf(error);
      this.failure = error instanceof Problem ? error : new Problem(cause, defaultRemedy);
      logChange(this.name, this.failure.message);
    }
    this.#underWay.delete(run);
    this.#tookMs = Date.now() - run.startedAt;
    return this.failure;
  }

  forget(): void {
    this.failure = null;
    this.#tookMs = null;
  }

  findTrouble(): Check | null {
    if (this.failure) return fail(this.name, `the last alert failed: ${this.failure.message}`, this.failure.remedy);
    const longestMs = Math.max(this.#tookMs ?? 0, ...[...this.#underWay].map(({startedAt}) => Date.now() - startedAt));
    if (longestMs <= slowMs) return null;
    return warn(this.name, `it is slow: an alert took over ${Math.floor(longestMs / 1000)} s`, defaultRemedy);
  }

  describeUse(): string {
    return this.#tookMs === null ? 'on, and not used yet' : 'the last alert was sent';
  }
}
