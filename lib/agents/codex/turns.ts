// Whether a Codex turn runs, by its rollout file and, where there is one, its shared daemon.
import {onGoal, startedBy} from '../../core/prompts';
import {isInTurn, type Session} from '../../core/session';
import {type Signal, turnEnd} from '../../core/signal';
import {goalPauseMs, lagMs} from '../agent';
import {type Boundary, hasActiveGoal, readReply} from './rollout';
import type {ThreadStatus} from './threads';

type Status = {boundary: Boundary | null; own: ThreadStatus | null; now: number; schedule: (delayMs: number) => void};

/** A turn that has fired no hook, while the session seems to be at rest or to have ended its turn. */
export function findSilentTurn(session: Session, {boundary, own, now, schedule}: Status): Signal | null {
  const {turn} = session;
  // A program that was killed leaves a start with no end.
  const isNew = boundary?.isRunning && boundary.turnId !== turn.endedTurn && boundary.at >= turn.since - lagMs;
  const start = isNew ? boundary : null;
  if (!(own ? own.activity === 'working' || own.activity === 'waiting' : start)) return null;
  if (isInTurn(session) && !turn.heldEnd) return null;
  if (start?.trigger === 'goal') return {kind: 'continue', cause: onGoal};
  if (isInTurn(session)) return null;
  // A person's prompt fires its hook just after its turn has begun.
  if (now - Math.max(start?.at ?? 0, own?.at ?? 0, turn.lastEventAt) < lagMs) {
    schedule(lagMs / 2);
    return null;
  }
  if (!start || ['', 'user'].includes(start.trigger)) return {kind: 'seen-busy'};
  return {kind: 'prompt', text: '', byPerson: false, cause: startedBy(start.trigger, '')};
}

/** The end of the session's own turn, once Codex would take a prompt. */
export function findRest({identity, turn}: Session, {boundary, own, now, schedule}: Status): Signal | null {
  const end = boundary?.isRunning ? null : boundary;
  if (!turn.heldEnd?.isUnconfirmed && now - turn.lastEventAt < lagMs) return null;
  const isOver = own ? own.activity === 'idle' : !!end && (!!turn.heldEnd || end.at >= turn.lastEventAt);
  if (!isOver) return null;
  const restedMs = now - Math.max(end?.at ?? 0, own?.at ?? 0);
  if (restedMs < goalPauseMs && (turn.cause === onGoal || hasActiveGoal(identity.transcript))) {
    schedule(goalPauseMs - restedMs);
    return null;
  }
  // A review ends with no hook.
  const reply = end?.isComplete && !turn.hasEnded && readReply(identity.transcript, turn.promptAt);
  return reply ? turnEnd(reply) : {kind: 'seen-idle'};
}
