import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {repo} from './repo.js';

const npmSetting = name => execFileSync('npm', ['config', 'get', name], {encoding: 'utf8'}).trim();

/** A git repository of the working tree as it is now, with nothing installed or compiled. */
export const makeOrigin = async desk => {
  const origin = path.join(desk.root, 'origin');
  const files = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], {cwd: repo, encoding: 'utf8'}).split(
    '\0',
  );
  for (const file of files.filter(name => name !== '' && fs.existsSync(path.join(repo, name)))) {
    fs.cpSync(path.join(repo, file), path.join(origin, file));
  }
  const commit = () =>
    desk.run('sh', ['-c', 'git add -A && git -c user.name=test -c user.email=test@example.com commit -qm change'], {
      cwd: origin,
    });
  await desk.run('git', ['init', '-qb', 'main'], {cwd: origin});
  await commit();
  return {origin, commit};
};

/** Returns a copy of the plugin the SQLite that this checkout has, which on Node 20 takes minutes to compile. */
export const lendSqlite = folder => {
  const builds = path.join(repo, 'dist.builds');
  for (const name of fs.readdirSync(builds).filter(each => each.startsWith('sqlite-')))
    fs.cpSync(path.join(builds, name), path.join(folder, 'dist.builds', name), {recursive: true});
};

/** A copy of the plugin that builds with no network, from this checkout's packages. */
export const copyPlugin = (desk, name = 'plugin') => {
  const plugin = path.join(desk.home, name);
  for (const part of ['ainb.tmux', 'bin', 'hooks', 'lib', 'tmux', 'package.json'])
    fs.cpSync(path.join(repo, part), path.join(plugin, part), {recursive: true});
  fs.symlinkSync(path.join(repo, 'node_modules'), path.join(plugin, 'node_modules'));
  lendSqlite(plugin);
  return plugin;
};

/** Lets npm in the scratch home reach this machine's registry and, unless `isCold`, its cache. */
export const allowNpm = (desk, {isCold = false} = {}) => {
  const settings = ['registry', 'cafile', ...(isCold ? [] : ['cache'])]
    .map(name => [name, npmSetting(name)])
    .filter(([, value]) => !['null', 'undefined'].includes(value));
  desk.write(
    '.npmrc',
    [
      ...settings.map(pair => pair.join('=')),
      'prefer-offline=true',
      'audit=false',
      'fund=false',
      'update-notifier=false',
    ].join('\n'),
  );
  if (process.env.NODE_EXTRA_CA_CERTS) desk.env.NODE_EXTRA_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
};

/** From here on, an attempt to compile fails, as on a machine with no compiler. */
export const forbidCompilers = desk => {
  for (const name of ['cc', 'c++', 'gcc', 'g++', 'clang', 'make', 'python3'])
    desk.write(path.join(desk.bin, name), '#!/bin/sh\nexit 127\n', {mode: 0o755});
};
