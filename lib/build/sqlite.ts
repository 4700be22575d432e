// SQLite is kept beside the builds, one copy for each version of it and of Node, so that it is compiled once at most.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import type {Job} from './job';

export const sqlitePackage = 'better-sqlite3';
export const sqliteFolderPrefix = 'sqlite-';

/** `script` is the package's own way to get a binary where it ships none that loads. */
type Release = {version: string; script: string};

/** Version 13 ships its binaries, but crashes a Node without Node-API 10: that is 20, and 22 before 22.14. */
function chooseRelease({root}: Job): Release {
  if (Number(process.versions.napi) < 10) return {version: '12.11.1', script: 'install'};
  const {optionalDependencies} = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  return {version: optionalDependencies[sqlitePackage], script: 'build-release'};
}

/** The binary that the package in `folder` opens a database with; empty if it cannot. A wrong one may crash Node. */
function findWorkingBinary(folder: string): string {
  const script = `new (require(process.argv[1]))(':memory:').close();
    Object.keys(require.cache).find(file => file.endsWith('.node'))`;
  const {status, stdout} = spawnSync(process.execPath, ['-p', script, folder], {encoding: 'utf8'});
  return status === 0 ? stdout.trim() : '';
}

function findInstalled({root, packagesFrom}: Job, {version}: Release): string | undefined {
  return [packagesFrom, root]
    .flatMap(from => createRequire(path.join(from, 'package.json')).resolve.paths(sqlitePackage) ?? [])
    .map(modules => path.join(modules, sqlitePackage, 'package.json'))
    .filter(file => fs.existsSync(file) && JSON.parse(fs.readFileSync(file, 'utf8')).version === version)
    .map(file => path.dirname(file))
    .find(findWorkingBinary);
}

function npm(cwd: string, ...args: string[]): boolean {
  // Where node-gyp is not told of Node's headers it downloads them, which fails behind a firewall.
  const prefix = path.dirname(path.dirname(process.execPath));
  const headers = fs.existsSync(path.join(prefix, 'include/node/node.h')) && {npm_config_nodedir: prefix};
  const env = {...process.env, ...headers, JOBS: 'max'};
  return spawnSync('npm', args, {cwd, env, stdio: ['ignore', 2, 2]}).status === 0;
}

function download({scratch}: Job, {version, script}: Release): string {
  const prefix = path.join(scratch, 'sqlite');
  fs.mkdirSync(prefix);
  const flags = ['--prefix', prefix, '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  if (!npm(prefix, 'install', ...flags, `${sqlitePackage}@${version}`)) throw new Error('npm could not fetch it');
  const folder = path.join(prefix, 'node_modules', sqlitePackage);
  if (findWorkingBinary(folder)) return folder;
  console.log(`ainb: compiling SQLite for Node ${process.version}, once (this can take a few minutes)`);
  if (npm(folder, 'run', script) && findWorkingBinary(folder)) return folder;
  const otherNode = script === 'install' ? '; Node 22.14 and later need none of them' : '';
  throw new Error(`compiling it takes python3, make and a C++ compiler${otherNode}`);
}

/** Keeps only what runs: the JavaScript as one file, and this machine's binary. */
async function keep(job: Job, source: string, kept: string): Promise<void> {
  const folder = path.join(job.scratch, 'kept');
  const contents = `const Database = require(${JSON.stringify(source)});
    const nativeBinding = require('node:path').join(__dirname, 'sqlite.node');
    module.exports = function (file, options) { return new Database(file, {...options, nativeBinding}); };`;
  await job.bundle({
    stdin: {contents, resolveDir: source},
    outfile: path.join(folder, 'index.js'),
    bundle: true,
    external: ['bindings', '*.node'],
  });
  fs.writeFileSync(path.join(folder, 'package.json'), '{"type": "commonjs"}\n');
  fs.copyFileSync(findWorkingBinary(source), path.join(folder, 'sqlite.node'));
  fs.rmSync(kept, {recursive: true, force: true});
  fs.renameSync(folder, kept);
}

export async function provideSqlite(job: Job): Promise<void> {
  const release = chooseRelease(job);
  const name = `${sqliteFolderPrefix}${release.version}-${process.platform}-${process.arch}-${process.versions.modules}`;
  const kept = path.join(path.dirname(job.output), name);
  if (!findWorkingBinary(kept)) await keep(job, findInstalled(job, release) ?? download(job, release), kept);
  fs.symlinkSync(`../../${name}`, path.join(job.output, 'node_modules', sqlitePackage));
}
