import {ownAgent} from '../core/entries';
import type {Identity} from '../core/session';
import {type Signal, turnEnd} from '../core/signal';
import {reader, text} from './fields';

/** What `ainb doctor` sends, and deletes again. With a message, it is a note. */
export const probeEvent = 'Probe';
export const probePrefix = 'probe-';

/** A reply that an agent's hook left out. */
export const replyEvent = 'Found:reply';

export function isProbe({agent, sessionId}: Pick<Identity, 'agent' | 'sessionId'>): boolean {
  return agent === ownAgent && sessionId.startsWith(probePrefix);
}

const readPayload = reader({message: text, wait_id: text});

/** The events that ainb itself stores. */
export function interpretOwn(rawEvent: string, data: unknown): Signal {
  const {message, wait_id: waitId} = readPayload(data);
  if (rawEvent.startsWith('Decision:')) return {kind: 'decided', waitId, summary: message};
  if (rawEvent === replyEvent) return turnEnd(message);
  if (rawEvent === probeEvent && message === '') return {kind: 'telemetry'};
  if (['Note', 'Run', 'PullRequest', probeEvent].includes(rawEvent))
    return {kind: 'message', item: 'note', summary: message};
  return rawEvent === 'Mail' ? {kind: 'message', item: 'mail', summary: message} : {kind: 'telemetry'};
}
