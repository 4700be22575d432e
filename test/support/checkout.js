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

/**
 * Lets npm in the scratch home reach this machine's registry and cache. better-sqlite3 downloads its binary, or else
 * compiles for minutes; here it finds the one that this checkout already has, in the form that it downloads.
 */
export const allowNpm = desk => {
  const settings = ['registry', 'cache', 'cafile', 'nodedir']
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
  const module = path.join(repo, 'node_modules/better-sqlite3');
  const {version} = JSON.parse(fs.readFileSync(path.join(module, 'package.json')));
  const prebuilds = desk.folder('prebuilds');
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  execFileSync('tar', ['-czf', path.join(prebuilds, name), '-C', module, 'build/Release/better_sqlite3.node']);
  desk.env.npm_config_better_sqlite3_local_prebuilds = prebuilds;
  desk.env['npm_config_better-sqlite3_local_prebuilds'] = prebuilds;
  if (process.env.NODE_EXTRA_CA_CERTS) desk.env.NODE_EXTRA_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
};
