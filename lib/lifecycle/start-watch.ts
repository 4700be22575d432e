// Keeps each stand-in true to what its window is doing, until the agent's own hooks take over.
import {findAgent} from '../agents';
import {isSamePane} from '../core/place';
import {reduce} from '../core/reducer';
import {type Session, withTurn} from '../core/session';
import {plainRequest, waitOn} from '../core/signal';
import {listStandIns, type StandIn} from '../sessions/identity/stand-ins';
import {explainSilence} from '../sessions/identity/unconnected';
import type {Locator} from '../sessions/observe/locator';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {findExit, readProgress, removeStartFiles, type Stage} from '../shell/progress';
import {createId} from '../system/ids';

/** An agent that has shown no dialog and fired no hook for this long is not working on its prompt. */
const silentAfterMs = 45_000;
/** A shell that takes longer to start is waiting for something. */
export const shellStartsWithinMs = 15_000;

const stuckInShell = plainRequest(
  'stall',
  'Your shell has not started it: it may be asking something, or have run another shell',
);

function fail(session: Session, summary: string, at: number): Session {
  const failed = reduce(session, {kind: 'fail', summary}, {id: createId(), at});
  return reduce(failed, {kind: 'end', isReplaced: false}, {id: '', at});
}

function describeExit({identity}: Session, stage: Stage, exitCode: number): string {
  const label = findAgent(identity.agent)?.label;
  if (stage === 'missing') return `${label} was not started, because your shell does not find it`;
  if (stage === 'checkout') return 'git could not check out the worktree; its window shows why';
  const subject = {opening: 'Your shell', setup: 'The set-up command', running: label}[stage];
  return `${subject} exited with status ${exitCode}; its window shows why`;
}

function waitForShell(session: Session, at: number): Session {
  if (session.turn.state !== 'working' || at - session.turn.since < shellStartsWithinMs) return session;
  return reduce(session, waitOn(stuckInShell), {id: createId(), at});
}

const summaries = {
  opening: 'Starting',
  checkout: 'Checking out the worktree',
  setup: 'Running the set-up command',
  running: 'Starting',
};

function enterStage(given: StandIn, stage: keyof typeof summaries, at: number): Session {
  const wasStuck = given.turn.waits[0]?.kind === stuckInShell.kind;
  const session = wasStuck ? reduce(given, {kind: 'seen-busy'}, {id: '', at}) : given;
  const staged = {...session, start: {...given.start, stage}};
  if (session.turn.state !== 'working') return staged;
  const state = stage === 'running' && session.queued.length === 0 ? 'idle' : 'working';
  return withTurn(staged, {summary: summaries[stage], since: at, state});
}

function advance(session: StandIn, locator: Locator, now: number): Session {
  const {turn, queued, start} = session;
  if (!start.pane) return fail(session, 'The daemon stopped before its window was open', now);
  const progress = readProgress(start.id);
  const {stage} = progress;
  const exitCode = findExit(start.id, progress);
  if (exitCode === 0 && stage === 'running')
    return reduce(session, {kind: 'end', isReplaced: false}, {id: '', at: now});
  if (exitCode !== null || stage === 'missing') return fail(session, describeExit(session, stage, exitCode ?? 0), now);
  if (stage !== start.stage) return enterStage(session, stage, now);
  if (stage === 'opening') return waitForShell(session, now);
  const isSilent = turn.state === 'working' ? now - turn.since > silentAfterMs : !queued.some(({isHeld}) => !isHeld);
  if (start.stage !== 'running' || turn.state === 'blocked' || !isSilent) return session;
  const process = locator.agentProcesses.find(({pane}) => isSamePane(pane, start.pane));
  if (process && findAgent(session.identity.agent)?.reportsOnlyEnds) return session;
  const summary = process ? explainSilence(process) : 'No hook has come from it; see its pane';
  if (summary === turn.summary || (!process && turn.state !== 'working')) return session;
  return withTurn(reduce(session, {kind: 'seen-idle'}, {id: '', at: now}), {summary});
}

/** It leaves alone the starts whose ids are `underWay`. */
export function followStarts(sessionStore: SessionStore, locator: Locator, underWay: Set<string>): void {
  for (const standIn of listStandIns(sessionStore))
    if (!underWay.has(standIn.start.id)) sessionStore.put(advance(standIn, locator, Date.now()));
}

export function cleanUpStarts(changes: Change[]): void {
  for (const {before, after} of changes.filter(isSessionChange)) {
    const hasEnded = before?.turn.state !== 'gone' && (!after || after.turn.state === 'gone');
    if (before?.start && before.identity.kind === 'stand-in' && hasEnded) removeStartFiles(before.start.id);
  }
}
