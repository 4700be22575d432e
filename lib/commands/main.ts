import {codeOf, messageOf, Problem} from '../core/errors';
import {visible} from '../core/text';

async function main(args: string[]): Promise<void> {
  // Loading the argument parser takes longer than all else that these do.
  if (args.join(' ') === 'count') return (await import('./count')).count.run([], {});
  if (args.join(' ') === 'daemon run') return (await import('./daemon')).runInForeground();
  if (args.join(' ') === 'daemon start') return (await import('./daemon')).startInBackground();
  if (args.length === 3 && args[0] === 'inbox' && args[1] === '--popup') {
    return (await import('./inbox')).inbox.run([], {popup: args[2]});
  }
  return (await import('./support/parser')).runCommandLine(args);
}

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on('error', error => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

main(process.argv.slice(2)).catch((error: unknown) => {
  const problem =
    error instanceof Problem ? error : new Problem(messageOf(error), 'Run `ainb doctor` to check the set-up.');
  const text = visible(`ainb: ${problem.message}\n${problem.remedy && `${problem.remedy}\n`}`);
  process.stderr.write(text, () => process.exit(problem.exitCode));
});
