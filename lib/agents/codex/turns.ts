// Whether a Codex turn runs, by its rollout file and, where there is one, its shared daemon.
import {onGoal, startedBy} from '../../core/prompts';
import type {Session} from '../../core/session';
import {type Signal, turnEnd} from '../../core/signal';
import {goalPauseMs, lagMs} from '../agent';
import {type Boundary, hasActiveGoal, readReply} from './rollout';
import type {ThreadStatus} from './threads';

type Status = {boundary: Boundary | null; own: ThreadStatus | null; now: number; schedule: (delayMs: number) => void};

/** A turn that began after the last hook, and has fired none. */
export function findSilentTurn({turn}: Session, {boundary, own, now, schedule}: Status): Signal | null {
  if (!boundary?.isRunning || (own && own.activity !== 'working' && own.activity !== 'waiting')) return null;
  const isHeld = !!turn.heldEnd && boundary.turnId !== turn.endedTurn;
  if (turn.state === 'working' ? !isHeld && turn.cause === onGoal : boundary.at < turn.since - lagMs) return null;
  if (boundary.trigger === 'goal')
    return turn.state === 'working' && !isHeld ? null : {kind: 'continue', cause: onGoal};
  if (turn.state === 'working' || boundary.turnId === turn.endedTurn) return null;
  // A person's prompt fires its hook just after its turn has begun.
  if (now - boundary.at < lagMs) {
    schedule(lagMs);
    return null;
  }
  const isPersons = ['', 'user'].includes(boundary.trigger);
  return isPersons
    ? {kind: 'seen-busy'}
    : {kind: 'prompt', text: '', byPerson: false, cause: startedBy(boundary.trigger, '')};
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
