// Makes one build. bin/runtime/prepare.sh compiles this folder by itself, and runs it with the arguments of `Job`.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {compile} from './compile';
import {createJob, type Job, stage} from './job';
import {bundlePackages} from './packages';
import {provideSqlite} from './sqlite';
import {switchToBuild} from './switch';
import {saveModeSwitches} from './terminal-kit';

/** The build keeps its own copy of what it installs for agents, so a later update that fails cannot change that. */
function copyScripts({root, output}: Job): void {
  for (const name of ['hooks', 'bin/runtime/revive.sh'])
    fs.cpSync(path.join(root, name), path.join(output, name), {recursive: true});
  const names = fs.readdirSync(output, {recursive: true, encoding: 'utf8'});
  for (const script of names.filter(name => name.endsWith('.sh')))
    execFileSync('/bin/sh', ['-n', script], {cwd: output, stdio: 'pipe'});
}

async function main(): Promise<void> {
  const job = createJob(process.argv.slice(2));
  await stage(job, 'its scripts are damaged', () => copyScripts(job));
  const packages = await stage(job, 'it does not compile', () => compile(job));
  await stage(job, 'its dependencies are incomplete', () => bundlePackages(job, packages));
  await stage(job, 'terminal-kit does not load', () => saveModeSwitches(job));
  await stage(job, 'SQLite cannot be set up', () => provideSqlite(job));
  const selfTest = [path.join(job.output, 'commands/support/self-test.js'), ...packages];
  await stage(job, 'it does not start', () => execFileSync(process.execPath, selfTest, {stdio: 'pipe'}));
  await stage(job, 'it cannot be put in place', () => switchToBuild(job));
}

void main();
