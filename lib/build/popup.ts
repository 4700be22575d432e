// Finding, loading and compiling its modules would take a quarter of the cold popup's time. So it is built as one
// function in one file, beside V8's compiled form of that.
import path from 'node:path';
import {compact, type Job} from './job';
import {precompile} from './precompile';

export async function bundlePopup({bundle, output}: Job, define: Record<string, string>): Promise<void> {
  const filename = path.join(output, 'commands/support/popup-program.bundle.js');
  await bundle({
    entryPoints: ['lib/commands/support/popup-program.ts'],
    outfile: filename,
    define,
    ...compact,
    bundle: true,
    packages: 'external',
    external: ['../../install/connect', './start-daemon'],
    banner: {js: '(function (require, __dirname) {'},
    footer: {js: '})'},
  });
  precompile(filename);
}
