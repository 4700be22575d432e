// A build holds each package that it uses as one file. So it needs no node_modules outside itself: those can be
// deleted once it is made, and an update that changes them cannot break it.
import fs from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import type {Plugin} from 'esbuild';
import type {Job} from './job';
import {precompileBundle} from './precompile';
import {sqlitePackage} from './sqlite';
import {trimTerminalKit} from './terminal-kit';

/** The MCP server's zod has its messages in dozens of languages, and uses only English. */
const trimZod: Plugin = {
  name: 'trim-zod',
  setup: build => build.onLoad({filter: /\/zod\/v4\/locales\/index\./}, () => ({contents: ''})),
};

/** These are large, and no key or hook waits for them. Unpacking one takes a few milliseconds. */
const storedPacked = ['@modelcontextprotocol/server', '@redis/client', 'highlight.js'];

const unpacker = `const packed = require('node:fs').readFileSync(\`\${__filename}.gz\`);
const source = require('node:zlib').gunzipSync(packed).toString();
require('node:vm').compileFunction(source, ['exports', 'require', '__filename'], {filename: __filename})(exports, require, __filename);
`;

function packBundle(file: string): void {
  fs.writeFileSync(`${file}.gz`, gzipSync(fs.readFileSync(file)));
  fs.writeFileSync(file, unpacker);
}

function packageOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** The entry points of one package share a bundle, and so its classes. Each runs only when it is first required. */
async function bundlePackage(job: Job, name: string, specifiers: string[]): Promise<void> {
  const modules = path.join(job.output, 'node_modules');
  const quoted = JSON.stringify;
  await job.bundle({
    stdin: {
      contents: specifiers.map(each => `exports[${quoted(each)}] = () => require(${quoted(each)});`).join('\n'),
      resolveDir: job.packagesFrom,
    },
    outfile: path.join(modules, name, 'bundle.js'),
    bundle: true,
    alias: name === 'yargs' ? {'string-width': './lib/build/help-width.ts'} : {},
    plugins: name === 'terminal-kit' ? [trimTerminalKit] : [trimZod],
    // Node keeps a file's text in memory. Names stay wherever a stack trace may reach our log.
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers: name === '@modelcontextprotocol/server' || name === '@redis/client',
    keepNames: name === '@redis/client',
    mainFields: ['module', 'main'],
    define: {'import.meta.url': '__fileUrl'},
    banner: {js: "const __fileUrl = require('node:url').pathToFileURL(__filename).href;"},
  });
  // The cold popup's first key waits for it.
  if (name === 'terminal-kit') precompileBundle(path.join(modules, name, 'bundle.js'));
  if (storedPacked.includes(name)) packBundle(path.join(modules, name, 'bundle.js'));
  for (const specifier of specifiers) {
    fs.mkdirSync(path.join(modules, specifier), {recursive: true});
    const text = `module.exports = require(${quoted(`${name}/bundle.js`)})[${quoted(specifier)}]();\n`;
    fs.writeFileSync(path.join(modules, specifier, 'index.js'), text);
  }
}

export async function bundlePackages(job: Job, specifiers: string[]): Promise<void> {
  const names = [...new Set(specifiers.map(packageOf))].filter(name => name !== sqlitePackage);
  const entriesOf = (name: string): string[] => specifiers.filter(specifier => packageOf(specifier) === name);
  await Promise.all(names.map(name => bundlePackage(job, name, entriesOf(name))));
}
