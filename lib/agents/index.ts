import {isDeepStrictEqual} from 'node:util';
import type {Description} from '../config/agent-settings';
import {ownAgent} from '../core/entries';
import type {Signal} from '../core/signal';
import type {Agent, DriverContext, Drivers, KnownAgent, Naming} from './agent';
import {claude} from './claude';
import {codex} from './codex';
import {interpretCommon, nameEvent} from './common';
import {copilot} from './copilot';
import {describeAgent, listPrograms} from './described';
import {gemini} from './gemini';
import {kimi} from './kimi';
import {opencode} from './opencode';
import {interpretOwn, replyEvent} from './own';
import {pi} from './pi';
import {qwen} from './qwen';

/** Those that are built in. */
export const agents: Agent[] = [claude, codex, gemini, opencode, copilot, pi, qwen, kimi];

let known: KnownAgent[] = agents;
let descriptions: Record<string, Description> = {};

/** Makes known the agents that config.toml describes. Returns true if they have changed. */
export function configureAgents(given: Record<string, Description>): boolean {
  if (isDeepStrictEqual(given, descriptions)) return false;
  descriptions = given;
  const others = Object.entries(given).filter(([id]) => !isBuiltIn(id));
  known = [...agents, ...others.map(([id, description]) => describeAgent(id, description))];
  return true;
}

export function knownAgents(): KnownAgent[] {
  return known;
}

export function isBuiltIn(id: string): boolean {
  return agents.some(agent => agent.id === id);
}

export function isDescribed(id: string): boolean {
  return !!findAgent(id) && !isBuiltIn(id);
}

export function findAgent(id: string): KnownAgent | undefined {
  return known.find(agent => agent.id === id);
}

/** A process is one agent's, even if several describe it: a built-in one's, or else the first's in config.toml. */
export function findOwner(argv: string[]): KnownAgent | undefined {
  return known.find(agent => agent.roleOf(argv) !== null);
}

/** The programs of a described agent, each with the other agent whose it is, if any. */
export function programsOf(id: string): {program: string; rival: KnownAgent | undefined}[] {
  return listPrograms(id, descriptions[id] ?? {}).map(program => {
    const owner = findOwner([program]);
    return {program, rival: owner?.id === id ? undefined : owner};
  });
}

/** What is wrong with the descriptions, beyond their form. */
export function findDescriptionProblems(): string[] {
  return Object.entries(descriptions).flatMap(([id, {start: _, ...rest}]) => {
    const [key] = isBuiltIn(id) ? Object.keys(rest) : [];
    if (key) return `config.toml: ${id} is built in, so [agents.${id}] takes only start, and not ${key}.`;
    const clash = rest.screen && programsOf(id).find(({rival}) => rival);
    if (clash)
      return `config.toml: ${clash.program} counts as ${clash.rival?.id}, so agents.${id}.screen is not used for it. Remove that, or give another program.`;
    const slow = findAgent(id)?.screen?.slowRules ?? [];
    return slow.map(rule => `config.toml: agents.${id}.screen.${rule} is too slow, and is off until you change it.`);
  });
}

export function name(agentId: string, data: unknown, hint: string): Naming {
  return (findAgent(agentId)?.name ?? nameEvent)(data, hint);
}

export function interpret(agentId: string, rawEvent: string, data: unknown): Signal {
  if (agentId === ownAgent || rawEvent.startsWith('Decision:') || rawEvent === replyEvent)
    return interpretOwn(rawEvent, data);
  return (findAgent(agentId)?.interpret ?? interpretCommon)(rawEvent, data);
}

export function createDrivers(context: DriverContext): Drivers {
  return new Map(agents.flatMap(({id, createDriver}) => (createDriver ? [[id, createDriver(context)]] : [])));
}
