// How our resident processes are started, so that they stay small. docs/figures.md says what each choice costs.

/**
 * They make little garbage, so collecting it early costs no time. Maglev, the quicker of V8's two optimizing compilers,
 * takes as much CPU as it saves. The other one speeds up a backlog.
 */
export const daemonOptions = [
  '--max-semi-space-size=1',
  '--v8-pool-size=1',
  '--heap-growing-percent=20',
  '--no-maglev',
];

/** A process that only draws gains nothing from either compiler. */
export const drawingOptions = [...daemonOptions, '--no-opt'];

/** glibc would keep freed memory in a pool for each thread. It reads this once, at the start. */
export const leanVariables = {MALLOC_ARENA_MAX: '1'};

/** The programs that a process starts must not inherit them. */
export function forgetLeanVariables(): void {
  for (const name of Object.keys(leanVariables)) delete process.env[name];
}
