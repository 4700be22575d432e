import {ownAgent} from '../core/session';
import type {Signal} from '../core/signal';
import {claude} from './claude';
import {codex} from './codex';
import {interpretCommon, nameEvent} from './common';
import type {Host, Naming} from './host';
import {interpretOwn} from './own';

export const hosts: Host[] = [claude, codex];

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
