import path from 'node:path';
import * as v from 'valibot';
import type {AgentEvent} from '../core/event';
import {fitPayload} from './json';

const label = v.pipe(v.string('text'), v.maxLength(4096, 'at most 4,096 characters'));
const required = v.pipe(label, v.trim(), v.nonEmpty('text that is not empty'));
const time = 'milliseconds since 1970';

const envelope = v.object(
  {
    protocol_version: v.literal(1, '1, the only version that this release reads'),
    agent: v.pipe(required, v.toLowerCase()),
    raw_event: required,
    session_id: v.nullish(label, ''),
    cwd: v.nullish(label, ''),
    project: v.nullish(label, ''),
    ts: v.nullish(v.pipe(v.number(time), v.minValue(0, time), v.maxValue(8e15, time))),
    payload: v.nullish(v.unknown(), {}),
  },
  'present',
);

/** As milliseconds, `date +%s` is a day in 1970, and retention would delete the event at once. */
function readTime(ts: number | null | undefined, receivedAt: number): Pick<AgentEvent, 'ts' | 'tsSlackMs'> {
  if (ts === null || ts === undefined) return {ts: Math.round(receivedAt), tsSlackMs: Number.POSITIVE_INFINITY};
  if (ts >= 1e9 && ts < 1e10) return {ts: Math.round(ts * 1000), tsSlackMs: 999};
  return {ts: Math.round(ts >= 1e15 ? ts / 1000 : ts)};
}

export function readEnvelope(value: unknown, receivedAt: number): AgentEvent {
  const result = v.safeParse(envelope, value, {abortEarly: true});
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`the envelope's ${v.getDotPath(issue)} must be ${issue.message}`);
  }
  const {agent, raw_event, session_id, cwd, project, ts, payload} = result.output;
  return {
    ...readTime(ts, receivedAt),
    agent,
    sessionId: session_id,
    cwd,
    project: project || path.basename(cwd),
    rawEvent: raw_event,
    data: payload,
    ...fitPayload(JSON.stringify(payload), payload),
    origin: null,
  };
}

/** An event that the daemon itself adds to a session. */
export function ownEvent(
  session: Pick<AgentEvent, 'agent' | 'sessionId' | 'cwd' | 'project'>,
  rawEvent: string,
  data: object,
): AgentEvent {
  const {agent, sessionId, cwd, project} = session;
  return {
    ts: Date.now(),
    agent,
    sessionId,
    cwd,
    project,
    rawEvent,
    data,
    ...fitPayload(JSON.stringify(data), data),
    origin: null,
  };
}
