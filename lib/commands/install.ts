import {Problem} from '../core/errors';
import {hosts} from '../hosts';
import type {Host} from '../hosts/host';
import type {Work} from '../install/installer';
import {paths, shorten} from '../system/paths';
import {stopDaemon} from './daemon';
import {defineCommand} from './support/command';
import {print} from './support/output';

type Flags = Record<string, unknown>;

const agentFlags = Object.fromEntries(hosts.map(host => [host.id, {type: 'boolean', describe: host.label} as const]));
const dryRunFlag = {'dry-run': {type: 'boolean', describe: 'Say what would change, and change nothing'}} as const;
const agentChoices = hosts.map(host => `--${host.id}`).join(', ');

function chooseHosts(flags: Flags, all: Host[]): Host[] {
  const named = hosts.filter(host => flags[host.id]);
  if (named.length === 0 && !flags.all)
    throw new Problem('Say which agents.', `Give --all, or any of ${agentChoices}.`, 2);
  return hosts.filter(host => named.includes(host) || (flags.all && all.includes(host)));
}

async function carryOut(work: Work, flags: Flags, say: (line: string) => void): Promise<void> {
  const [{perform}, {describeChange}] = await Promise.all([
    import('../install/installer'),
    import('../install/changes'),
  ]);
  if (!flags['dry-run']) perform(work);
  for (const line of new Set(work.changes.map(describeChange))) say(flags['dry-run'] ? `would ${line}` : line);
  if (work.changes.length + work.refusals.length === 0) say('Nothing needs to change.');
}

export async function installAgents(flags: Flags, say: (line: string) => void): Promise<Work> {
  const {foundHosts, planInstall} = await import('../install/installer');
  const chosen = chooseHosts(flags, foundHosts());
  if (chosen.length === 0) {
    throw new Problem(
      `No agent was found (looked for ${hosts.map(host => host.program).join(', ')}).`,
      `Install one first, or name it: ${agentChoices}.`,
    );
  }
  const work = planInstall(chosen);
  await carryOut(work, flags, say);
  return work;
}

export function adviceFor(connected: Host[]): string[] {
  return connected.map(host => `${host.label}: ${host.connectAdvice}`);
}

export function describeRefusals({refusals}: Work): string[] {
  return refusals.flatMap(({host, problem}) => [`${host.label}: ${problem.message}`, ...problem.remedy.split('\n')]);
}

/** Called last, so that the other agents have had their turn. */
export function failIfRefused(work: Work): void {
  const [cause, ...rest] = describeRefusals(work);
  if (cause) throw new Problem(cause, rest.join('\n').trimEnd());
}

export const install = defineCommand({
  usage: 'install',
  summary: 'Connect agents, by adding our hooks to them',
  flags: {all: {type: 'boolean', describe: 'Every agent that is found'}, ...agentFlags, ...dryRunFlag},
  examples: [['ainb install --all --dry-run', 'See which files would change']],
  async run(_, flags) {
    const work = await installAgents(flags, print);
    for (const line of adviceFor(work.hosts)) print(line);
    failIfRefused(work);
  },
});

export const uninstall = defineCommand({
  usage: 'uninstall',
  summary: 'Remove our hooks from agents, and leave yours as they were',
  flags: {all: {type: 'boolean', describe: 'Every agent; also stops the daemon'}, ...agentFlags, ...dryRunFlag},
  examples: [['ainb uninstall --all', 'Undo every install; stored events are kept']],
  async run(_, flags) {
    const {planUninstall} = await import('../install/installer');
    const work = planUninstall(chooseHosts(flags, hosts));
    await carryOut(work, flags, print);
    failIfRefused(work);
    if (!flags.all || flags['dry-run']) return;
    for (const link of (await import('../install/path-link')).takeOffPath()) print(`remove ${shorten(link)}`);
    if (await stopDaemon()) print('The daemon has stopped.');
    print(
      `To finish, remove the plugin's line from ~/.tmux.conf. Your events and settings stay in ${shorten(paths.home)}.`,
    );
  },
});
