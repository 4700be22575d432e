// Connects or disconnects the agents that the user chose, and reports on it. The commands and the inbox share this.

import {agents} from '../agents';
import type {Agent} from '../agents/agent';
import {Problem} from '../basics/errors';
import {describeChange} from './changes';
import {foundAgents, type InstallWork, perform, planInstall, planUninstall} from './installer';

/** `all`, `dry-run`, each agent's id, and the flags of their extras. */
type Flags = Record<string, unknown>;

const agentChoices = agents.map(agent => `--${agent.id}`).join(', ');

function namedExtras(flags: Flags): Agent[] {
  return agents.filter(({extra}) => extra && flags[extra.flag]);
}

function chooseAgents(flags: Flags, all: Agent[]): Agent[] {
  const named = agents.filter(agent => flags[agent.id]);
  if (named.length + namedExtras(flags).length === 0 && !flags.all)
    throw new Problem('Say which agents.', `Give --all, or any of ${agentChoices}.`, 2);
  return agents.filter(agent => named.includes(agent) || (flags.all && all.includes(agent)));
}

function carryOut(work: InstallWork, flags: Flags, say: (line: string) => void): InstallWork {
  if (!flags['dry-run']) perform(work);
  for (const line of new Set(work.changes.map(describeChange))) say(flags['dry-run'] ? `would ${line}` : line);
  if (work.changes.length + work.refusals.length === 0) say('Nothing needs to change.');
  return work;
}

export function installAgents(flags: Flags, say: (line: string) => void): InstallWork {
  const withExtra = namedExtras(flags);
  const chosen = [...new Set([...chooseAgents(flags, foundAgents()), ...withExtra])];
  if (chosen.length === 0) {
    throw new Problem(
      `No agent was found (looked for ${agents.map(agent => agent.program).join(', ')}).`,
      `Install one first, or name it: ${agentChoices}.`,
    );
  }
  return carryOut(planInstall(chosen, withExtra), flags, say);
}

export function uninstallAgents(flags: Flags, say: (line: string) => void): InstallWork {
  return carryOut(planUninstall(chooseAgents(flags, agents), namedExtras(flags)), flags, say);
}

export function adviceFor(connected: Agent[], flags: Flags = {}): string[] {
  return connected.flatMap(({label, connectAdvice, extra}) =>
    [connectAdvice, ...(extra && flags[extra.flag] ? [extra.advice] : [])].map(advice => `${label}: ${advice}`),
  );
}

export function describeRefusals({refusals}: InstallWork): string[] {
  return refusals.flatMap(({agent, problem}) => [`${agent.label}: ${problem.message}`, ...problem.remedy.split('\n')]);
}

/** Called last, so that the other agents have had their turn. */
export function failIfRefused(work: InstallWork): void {
  const [cause, ...rest] = describeRefusals(work);
  if (cause) throw new Problem(cause, rest.join('\n').trimEnd());
}
