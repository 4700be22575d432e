import {codeOf, messageOf, Problem} from '../../basics/errors';
import {visible} from '../../basics/text';

/** Runs a program's work, and turns its failure into a cause, a remedy and an exit status. */
export function runProgram(work: () => unknown): void {
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', error => {
    if (codeOf(error) === 'EPIPE') process.exit(0);
    process.stderr.write(`ainb: the output cannot be written (${codeOf(error)}).\n`, () => process.exit(1));
  });

  Promise.resolve()
    .then(work)
    .catch((error: unknown) => {
      const problem =
        error instanceof Problem ? error : new Problem(messageOf(error), 'Run `ainb doctor` to check the set-up.');
      const text = visible(`ainb: ${problem.message}\n${problem.remedy && `${problem.remedy}\n`}`);
      process.stderr.write(text, () => process.exit(problem.exitCode));
    });
}
