// Finding, loading and compiling its modules would take a quarter of the cold popup's time. So it is built as one
// function in one file, beside V8's compiled form of that.
import path from 'node:path';
import {compact, type Job} from './job';
import {precompile} from './precompile';

export const popupProgram = 'lib/commands/support/popup-program.ts';

export async function bundlePopup({bundle, output}: Job, define: Record<string, string>): Promise<void> {
  const filename = path.join(output, 'commands/support/popup-program.bundle.js');
  await bundle({
    entryPoints: [popupProgram],
    outfile: filename,
    define,
    ...compact,
    bundle: true,
    packages: 'external',
    external: ['../../install/connect', './start-daemon'],
    banner: {js: '(function (require, __dirname, module) {'},
    footer: {js: 'return module.exports;})'},
  });
  precompile(filename);
}
