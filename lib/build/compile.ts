import {spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import {isBuiltin} from 'node:module';
import path from 'node:path';
import type {Build} from '../system/build';
import {compact, type Job} from './job';
import {bundlePopup, popupProgram} from './popup';

/** Each is built as one file, since finding and loading its modules one by one would take most of its start. */
const residents = ['lib/daemon/main.ts', 'lib/inbox/runtime/warm.ts', 'lib/inbox/sidebar/main.ts'];

/** The bundles load the first of these, and the build itself the second. */
const loadedByPath = ['lib/install/connect.ts', 'lib/inbox/terminal/kit.ts'];

const linked = {bundle: true, packages: 'external'} as const;

function listFiles(root: string, folder: string): string[] {
  return fs
    .readdirSync(path.join(root, folder), {recursive: true, encoding: 'utf8'})
    .map(name => path.join(folder, name))
    .filter(name => fs.statSync(path.join(root, name), {throwIfNoEntry: false})?.isFile())
    .sort();
}

function readCommitTime(root: string): number {
  if (!fs.existsSync(path.join(root, '.git'))) return 0;
  const {stdout} = spawnSync('git', ['log', '-1', '--no-show-signature', '--format=%ct'], {cwd: root});
  return Number(stdout?.toString() ?? 0) * 1000;
}

function describeBuild({root, dist, output}: Job): Build {
  const hash = createHash('sha256');
  for (const name of [...listFiles(root, 'lib'), ...listFiles(root, 'hooks'), 'package.json'])
    hash.update(`${name}\0`).update(fs.readFileSync(path.join(root, name)));
  return {
    root,
    folder: output,
    failureFile: `${dist}.failed`,
    version: JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8')).version,
    digest: hash.digest('hex').slice(0, 16),
    committedAt: readCommitTime(root),
    compiledAt: Date.now(),
    nodeAbi: process.versions.modules,
  };
}

/** Links the sources with all that they import. Unlike compiling them one by one, that fails if an import is missing. */
async function link(
  {root, bundle}: Job,
  sources: string[],
  external: string[] = [],
): Promise<{files: string[]; packages: string[]}> {
  const contents = sources.map(name => `require(${JSON.stringify(`./${name}`)});`).join('\n');
  const {metafile} = await bundle({
    ...linked,
    external,
    stdin: {contents, resolveDir: root},
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile?.outputs ?? {}).flatMap(output => output.imports);
  const packages = [...new Set(imports.map(each => each.path))].filter(name => !isBuiltin(name));
  return {files: Object.keys(metafile?.inputs ?? {}), packages};
}

/** Leaves out what only the residents use, which their bundles hold. Where the tests are installed, they need it too. */
async function listModules(job: Job, sources: string[]): Promise<string[]> {
  const modules = sources.filter(name => !residents.includes(name) && name !== popupProgram);
  if (job.packagesFrom === job.root) return modules;
  const {files: bundled} = await link(job, residents);
  const used = [...modules.filter(name => !bundled.includes(name)), ...loadedByPath];
  const {files: needed} = await link(job, used, ['*/daemon/main']);
  return modules.filter(name => needed.includes(name));
}

/** Compiles lib/ into the build, and returns the names that it imports from packages. */
export async function compile(job: Job): Promise<string[]> {
  const files = listFiles(job.root, 'lib').filter(name => name.endsWith('.ts') && !name.startsWith('lib/build/'));
  const sources = files.filter(name => !name.includes('/inside/'));
  const {packages} = await link(job, sources);
  const options = {outdir: job.output, outbase: 'lib', define: {AINB_BUILD: JSON.stringify(describeBuild(job))}};
  await job.bundle({...options, ...compact, entryPoints: await listModules(job, sources)});
  const external = ['../../install/connect'];
  await job.bundle({...options, ...compact, entryPoints: residents, ...linked, external});
  await bundlePopup(job, options.define);
  // The code that runs inside an agent is installed as one file.
  const inside = files.filter(name => name.endsWith('/inside/main.ts'));
  await job.bundle({...options, entryPoints: inside, ...linked, format: 'esm'});
  fs.writeFileSync(path.join(job.output, 'package.json'), '{"type": "commonjs"}\n');
  return packages;
}
