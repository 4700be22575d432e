// `sessions/PID.json` is internal to Claude Code. It is the only witness of Esc, No and Yes, which fire no hook.

import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import {ownPidOf} from '../../core/place';
import {isInTurn, type ReportedWork, type Session} from '../../core/session';
import {plainRequest, type Signal, waitOn} from '../../core/signal';
import {readBytes} from '../../system/files';
import {ownPidSpace} from '../../system/pid-spaces';
import {lagMs} from '../agent';
import {configFolder} from './plan';

const schema = v.object({
  status: v.optional(v.picklist(['idle', 'busy', 'waiting', 'shell'])),
  waitingFor: v.optional(v.string(), ''),
  sessionId: v.optional(v.string()),
  /** The session went on in the background as this job, and its process now only shows jobs. */
  parkedJobId: v.fallback(v.string(), ''),
  jobId: v.fallback(v.string(), ''),
  name: v.fallback(v.string(), ''),
  /** `bg` for a session in the background. */
  kind: v.fallback(v.string(), ''),
  /** A worker that is kept ready for a job. */
  spare: v.fallback(v.boolean(), false),
  /** On Linux, it ends in the pid namespace of the process that wrote the file. */
  pidDomain: v.fallback(v.string(), ''),
  statusUpdatedAt: v.optional(v.number(), 0),
  /** Only our module says this: whether any agent in the process is in a turn. */
  turns: v.fallback(v.optional(v.picklist(['running', 'none'])), undefined),
});

export const fileText = v.pipe(v.string(), v.parseJson(), schema);

export type SessionFile = v.InferOutput<typeof schema>;

/** The file passes through `idle` for some 10 ms between two turns. */
export const settleMs = 250;

/** The transcript shows which folder this session uses, which need not be the one that the daemon was started with. */
export function sessionsFolder(session: Session): string {
  const folder = /^(\/.*)\/projects\/[^/]+\/[^/]+$/.exec(session.identity.transcript)?.[1];
  return path.join(folder ?? configFolder(), 'sessions');
}

export function sessionFileOf(session: Session): string {
  return path.join(sessionsFolder(session), `${ownPidOf(session)}.json`);
}

/** Returns null if no process is known, and for the moment in which the file is being rewritten in place. */
export function readSessionFile(session: Session): SessionFile | null {
  if (!ownPidOf(session)) return null;
  const file = sessionFileOf(session);
  const bytes = readBytes(file);
  if (!bytes) throw new Error('a session has no file in sessions/');
  const result = v.safeParse(fileText, bytes.toString());
  if (result.success) {
    const space = /pid:\[\d+\]$/.exec(result.output.pidDomain)?.[0];
    const ownSpace = session.place.sandbox?.space ?? ownPidSpace;
    if (space && ownSpace && space !== ownSpace)
      throw new Error('a session shares its pid, and so its file, with one in another sandbox');
    return result.output;
  }
  if (Date.now() - fs.statSync(file).mtimeMs < lagMs) return null;
  throw new Error(`sessions/PID.json has changed its form (${result.issues[0].message})`);
}

/** The module's words for the same facts. */
export function parseReport([status, at, waitingFor, turns]: string[]): SessionFile | null {
  const result = v.safeParse(schema, {status, waitingFor, turns, statusUpdatedAt: Number(at)});
  return result.success ? result.output : null;
}

export function isWaitingForPerson(file: SessionFile): boolean {
  // "dialog open" is a menu that the user opened.
  return file.status === 'waiting' && file.waitingFor !== 'dialog open';
}

export function judge(session: Session, file: SessionFile, now: number): Signal | null {
  const isNewer = file.statusUpdatedAt > session.turn.lastEventAt;
  const isAtRest = file.status === 'idle' || file.status === 'shell';
  // A turn that a Stop hook sends back never passes through `idle`, so the usual end need not settle.
  const followsHook = isNewer && file.statusUpdatedAt - session.turn.lastEventAt < lagMs;
  if (isAtRest && followsHook && session.turn.heldEnd?.isUnconfirmed) return {kind: 'seen-idle'};
  if (now - file.statusUpdatedAt < settleMs) return null;
  if (!isNewer && now - session.turn.lastEventAt < lagMs) return null;
  if (isWaitingForPerson(file)) {
    const isUnannounced = session.turn.state === 'working' && now - file.statusUpdatedAt >= lagMs;
    const request = plainRequest('permission', `Waiting: ${file.waitingFor || 'see the pane'}`);
    return isUnannounced ? waitOn(request) : null;
  }
  if (file.status === 'busy') {
    // A subagent's dialog stays hidden, and the file busy, while any hook for it is still running.
    const isDialogPending = session.turn.waits.some(wait => wait.actor !== '' && wait.since >= file.statusUpdatedAt);
    return session.turn.state === 'working' || isDialogPending ? null : {kind: 'seen-busy'};
  }
  return isInTurn(session) && isAtRest ? {kind: 'seen-idle'} : null;
}

/** The status is `shell` for as long as a command runs in the background. One that the user ends there fires no hook. */
export function judgeBackground({turn}: Session, file: SessionFile, now: number): ReportedWork[] | null {
  const isIdle =
    file.status === 'idle' && file.statusUpdatedAt > turn.lastEventAt && now - file.statusUpdatedAt >= settleMs;
  return isIdle ? turn.background.filter(({kind}) => kind !== 'shell') : null;
}
