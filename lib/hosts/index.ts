import {ownAgent} from '../core/session';
import type {Signal} from '../core/signal';
import {claude} from './claude';
import {codex} from './codex';
import {interpretCommon, nameEvent} from './common';
import {copilot} from './copilot';
import {gemini} from './gemini';
import type {Host, Naming} from './host';
import {opencode} from './opencode';
import {interpretOwn} from './own';

export const hosts: Host[] = [claude, codex, gemini, opencode, copilot];

export function findHost(agent: string): Host | undefined {
  return hosts.find(host => host.id === agent);
}

export function name(agent: string, data: unknown, hint: string): Naming {
  return (findHost(agent)?.name ?? nameEvent)(data, hint);
}

export function interpret(agent: string, rawEvent: string, data: unknown): Signal {
  if (agent === ownAgent || rawEvent.startsWith('Decision:')) return interpretOwn(rawEvent, data);
  return (findHost(agent)?.interpret ?? interpretCommon)(rawEvent, data);
}
