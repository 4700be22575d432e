import fs from 'node:fs';
import v8 from 'node:v8';
import vm from 'node:vm';

/** Saves V8's compiled form of a script beside it, as `FILE.cache`. Another Node ignores that. */
export function precompile(filename: string): void {
  // V8 would compile each function only at its first call. It accepts the result only under the flags it was saved with.
  v8.setFlagsFromString('--no-lazy');
  const script = new vm.Script(fs.readFileSync(filename, 'utf8'), {filename});
  v8.setFlagsFromString('--lazy');
  fs.writeFileSync(`${filename}.cache`, script.createCachedData());
}

const loader = `const fs = require('node:fs');
const filename = \`\${__filename}.source\`;
const options = {filename, cachedData: fs.readFileSync(\`\${filename}.cache\`)};
new (require('node:vm').Script)(fs.readFileSync(filename, 'utf8'), options).runInThisContext()(exports, require, __filename);
`;

/** Makes a package's bundle start from its compiled form. */
export function precompileBundle(file: string): void {
  fs.writeFileSync(`${file}.source`, `(function (exports, require, __filename) {${fs.readFileSync(file, 'utf8')}\n})`);
  precompile(`${file}.source`);
  fs.writeFileSync(file, loader);
}
