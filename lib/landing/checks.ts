import fs from 'node:fs';
import {createCache} from '../basics/cache';
import {explain, Problem} from '../basics/errors';
import type {Config} from '../config/config';
import {settingsOfProject} from '../config/launch-settings';
import type {Landing} from '../core/landing';
import {findMainFolder} from '../git/checkout';
import type {Values} from '../store/tables';
import {paths, shorten} from '../system/paths';
import {type CheckOutcome, runCheck} from './run-check';

/** `fingerprint` names the files as they were when the check began. */
export type StoredCheck = CheckOutcome & {command: string; fingerprint: string; at: number};

/** `end` stores the outcome. With null, the check was cut short, and the earlier result stays. */
export type RunningCheck = {command: string; top: string; end: (outcome: CheckOutcome | null) => void};

type CheckParts = {
  values: Values;
  config: () => Config;
  /** Reads the checkout's files afresh. */
  takeFingerprint: (top: string) => Promise<string>;
  readEnvironment: (folder: string) => Promise<NodeJS.ProcessEnv>;
  afterChange: () => void;
};

const valueName = 'checks';
const mostKept = 200;

const cachedChecks = createCache<Map<string, string>>();

/** Cached, since every row asks, and finding a project resolves its path. Empty if the project has no check. */
export function findCheck({projects}: Config, repository: string): string {
  const known = cachedChecks(projects, [], () => new Map());
  if (!known.has(repository)) known.set(repository, settingsOfProject(projects, repository)?.check?.trim() ?? '');
  return known.get(repository) ?? '';
}

/** The latest result of each checkout's check, by the checkout's top, and the checks that are running. */
export class CheckService {
  readonly #parts: CheckParts;
  #results: Map<string, StoredCheck>;
  /** Null for a check that a command runs. */
  readonly #running = new Map<string, AbortController | null>();
  readonly #problems = new Map<string, string>();

  constructor(parts: CheckParts) {
    this.#parts = parts;
    this.#results = new Map(parts.values.get<[string, StoredCheck][]>(valueName, []));
  }

  resultOf(top: string): StoredCheck | undefined {
    return this.#results.get(top);
  }

  isOfInterest(top: string): boolean {
    return this.#results.has(top) || this.#running.has(top);
  }

  /** `fingerprint` is undefined while the files have not been read, and the result then counts as stale. */
  describe(
    top: string,
    repository: string,
    fingerprint: string | undefined,
  ): Pick<Landing, 'hasCheck' | 'isChecking' | 'check' | 'problem'> {
    const command = findCheck(this.#parts.config(), repository);
    const result = command === '' ? undefined : this.#results.get(top);
    const isStale = result?.fingerprint !== fingerprint || result?.command !== command;
    return {
      hasCheck: command !== '',
      isChecking: this.#running.has(top),
      check: result ? {hasPassed: result.exitCode === 0, at: result.at, isStale} : null,
      problem: this.#problems.get(top) ?? '',
    };
  }

  async begin(top: string, stopper: AbortController | null = null): Promise<RunningCheck> {
    const {config, takeFingerprint, afterChange} = this.#parts;
    const repository = findMainFolder(top);
    const command = findCheck(config(), repository);
    if (command === '')
      throw new Problem(
        'This project has no check.',
        `Set one, such as check = "npm test", under [projects.${JSON.stringify(shorten(repository))}] in ${shorten(paths.config)}.`,
      );
    if (this.#running.has(top))
      throw new Problem(`The check is already running in ${shorten(top)}.`, 'Wait for it, or stop it.');
    this.#running.set(top, stopper);
    this.#problems.delete(top);
    afterChange();
    const leave = (): void => {
      this.#running.delete(top);
      afterChange();
    };
    const fingerprint = await takeFingerprint(top).catch(error => {
      leave();
      throw error;
    });
    let hasEnded = false;
    const end = (outcome: CheckOutcome | null): void => {
      if (hasEnded) return;
      hasEnded = true;
      leave();
      if (outcome) this.#store(top, {...outcome, command, fingerprint, at: Date.now()});
    };
    return {command, top, end};
  }

  /** Runs the check in the background, and resolves once it has begun. */
  async start(top: string): Promise<void> {
    const stopper = new AbortController();
    const {command, end} = await this.begin(top, stopper);
    const run = async (): Promise<void> => {
      const env = await this.#parts.readEnvironment(top);
      const {signal: stop} = stopper;
      const outcome = stop.aborted ? null : await runCheck({command, top, env}, {kind: 'background', stop});
      // The files may have changed meanwhile, and the result must then be stale from its first moment.
      if (!stop.aborted) await this.#parts.takeFingerprint(top);
      end(stop.aborted ? null : outcome);
    };
    void run().catch(error => {
      this.#problems.set(top, `The check could not be run. ${explain(error)}`);
      end(null);
    });
  }

  stop(top: string): void {
    const stopper = this.#running.get(top);
    if (stopper === undefined) throw new Problem('The check has already ended.');
    if (stopper === null) throw new Problem('A command is running this check.', 'Stop it there, with Ctrl-C.');
    stopper.abort();
  }

  close(): void {
    for (const stopper of this.#running.values()) stopper?.abort();
  }

  #store(top: string, result: StoredCheck): void {
    const others = [...this.#results].filter(([each]) => each !== top && fs.existsSync(each));
    this.#results = new Map([...others.slice(1 - mostKept), [top, result]]);
    this.#parts.values.set(valueName, [...this.#results]);
  }
}
