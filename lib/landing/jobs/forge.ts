// Whether a remote is on GitHub. That is decided without the network, since GitHub is to hear of nothing else.
import {spawnSync} from 'node:child_process';
import type {Gh} from '../github/gh';
import {parseRemote} from '../remotes';

/** ssh's config may give a host any name. */
function resolveAlias(host: string, env: NodeJS.ProcessEnv): string {
  const {stdout} = spawnSync('ssh', ['-G', '--', host], {env, encoding: 'utf8'});
  return /^hostname (\S+)$/m.exec(stdout ?? '')?.[1]?.toLowerCase() ?? host;
}

/** A GitHub Enterprise server is known by its name, or by gh's login to it. */
export async function isOnGitHub(url: string, gh: Gh, env: NodeJS.ProcessEnv): Promise<boolean> {
  const written = parseRemote(url).host;
  if (written === '') return false;
  const host = /^https?:/.test(url) ? written : resolveAlias(written, env);
  if (/github|\.ghe\.com$/.test(host) || host === env.GH_HOST?.toLowerCase()) return true;
  return (await gh(['config', 'get', `--host=${host}`, 'user']).catch(() => '')).trim() !== '';
}
