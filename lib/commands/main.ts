import {build} from '../system/build';
import {runProgram} from './support/exit';

async function main(args: string[]): Promise<void> {
  if (process.versions.modules !== build.nodeAbi) return (await import('./support/rebuild')).rebuildAndRun(args);
  // Loading the argument parser takes longer than all else that these do.
  if (args.join(' ') === 'count') return (await import('./count')).count.run([], {});
  if (args.join(' ') === 'daemon run') return (await import('./daemon')).runInForeground();
  if (args.join(' ') === 'daemon start') return (await import('./daemon')).startInBackground();
  return (await import('./support/parser')).runCommandLine(args);
}

runProgram(() => main(process.argv.slice(2)));
