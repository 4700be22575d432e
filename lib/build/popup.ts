// Finding, loading and compiling its modules would take a quarter of the cold popup's time. So it is built as one
// function in one file, beside V8's compiled form of that.
import fs from 'node:fs';
import path from 'node:path';
import type {Plugin} from 'esbuild';
import {compact, type Job} from './job';
import {precompile} from './precompile';

export const popupProgram = 'lib/commands/support/popup-program.ts';

/** For each file that imports one of these, esbuild would otherwise copy all of its members as the popup starts. */
const shareBuiltIns: Plugin = {
  name: 'share-built-ins',
  setup(build) {
    build.onResolve({filter: /^node:(fs|path|os|net|vm)$/}, ({path, kind}) =>
      kind === 'import-statement' ? {path, namespace: 'shared'} : null,
    );
    build.onLoad({filter: /./, namespace: 'shared'}, ({path}) => ({contents: `export default require('${path}');`}));
  },
};

/** esbuild leaves other characters in regular expressions. With none, the file loads as one byte for each. */
function keepToAscii(file: string): void {
  const asEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, asEscape));
}

export async function bundlePopup({bundle, output}: Job, define: Record<string, string>): Promise<void> {
  const filename = path.join(output, 'commands/support/popup-program.bundle.js');
  await bundle({
    entryPoints: [popupProgram],
    outfile: filename,
    define,
    ...compact,
    bundle: true,
    packages: 'external',
    plugins: [shareBuiltIns],
    external: ['../../install/connect', './start-daemon'],
    banner: {js: '(function (require, __dirname, module) {'},
    footer: {js: 'return module.exports;})'},
  });
  keepToAscii(filename);
  precompile(filename);
}
