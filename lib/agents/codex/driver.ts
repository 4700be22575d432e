import {isInTurn, type Session} from '../../core/session';
import {plainRequest, type Signal, waitOn} from '../../core/signal';
import {ok, warn} from '../../system/check';
import {isRunning} from '../../system/processes';
import {type AgentDriver, type DriverContext, lagMs, type Observation, type PaneState} from '../agent';
import {checkTranscripts, mayShowTurn} from '../json-files';
import {planRequest} from '../requests';
import {answerRequest, findRequest} from './answer';
import {queuePrompt} from './queue';
import {readBackground, readBoundary, readPlan, readTurnEnd, turnBoundary} from './rollout';
import {steerThrough} from './steering';
import {folderOf, type ThreadStatus, Threads} from './threads';
import {findRewound} from './threads-on-disk';
import {findRest, findSilentTurn} from './turns';

const spinner = /^[\u2800-\u28ff] /;
const actionRequired = /^\[ . \] Action Required\b/;

/** "Implement this plan?" comes after the turn's end, from the terminal program alone, so only the screen shows it. */
const planDialog = /^ *Implement this plan\?\n[\s\S]*\n.*\besc back\s*$/m;
const rewoundWithinMs = 1500;
const planDrawnMs = 10_000;
/** A command is moved to the background within this time of its hook. */
const commandYieldMs = 35_000;

async function readPlanDialog({readScreen}: Observation): Promise<PaneState> {
  const screen = await readScreen();
  return planDialog.test(screen) ? 'blocked' : screen.trim() === '' ? null : 'idle';
}

/** A turn that proposed a plan is followed by a dialog. The rollout tells of the plan only once it has the turn's end. */
function endSettlesInMs({identity: {transcript}, turn}: Session): number {
  if (readPlan(transcript)) return 3 * lagMs;
  return transcript === '' || (readTurnEnd(transcript)?.at ?? 0) >= turn.promptAt ? 0 : lagMs;
}

export function createCodexDriver({schedule}: DriverContext): AgentDriver {
  const servers = new Map<string, Threads>();
  /** By the session's key: an end that was reported while its program still runs. */
  const leaving = new Map<string, {at: number; isRewind: boolean}>();

  function threadsOf(session: Session): Threads | undefined {
    return session.place.isShared ? servers.get(folderOf(session)) : undefined;
  }

  async function statusOf(session: Session, threadId: string): Promise<ThreadStatus | null> {
    return (await threadsOf(session)?.statusOf(threadId)) ?? null;
  }

  function follow(sessions: Session[]): void {
    for (const key of leaving.keys()) if (!sessions.some(each => each.key === key)) leaving.delete(key);
    const folders = new Set(sessions.filter(session => session.place.isShared).map(folderOf));
    for (const [folder, threads] of servers) {
      if (folders.has(folder)) continue;
      threads.close();
      servers.delete(folder);
    }
    for (const folder of folders) {
      const threads = servers.get(folder) ?? new Threads(folder, schedule);
      servers.set(folder, threads);
      void threads.connect();
    }
  }

  /** No hook fires between an approval and the tool's end. */
  async function observeWait(session: Session, {now, pane}: Observation): Promise<Signal | null> {
    const wait = session.turn.waits.at(-1);
    if (!wait || now - wait.since < lagMs) return null;
    if (wait.call === '' && actionRequired.test(pane?.title ?? '')) return null;
    const status = await statusOf(session, wait.actor || session.identity.sessionId);
    const isOver = status ? status.activity !== 'waiting' : spinner.test(pane?.title ?? '');
    return isOver ? {kind: 'tool-end', actor: wait.actor, call: wait.call} : null;
  }

  async function observeEnd(session: Session, observation: Observation): Promise<Signal | null> {
    const plan =
      observation.now - session.turn.since < planDrawnMs && observation.pane && readPlan(session.identity.transcript);
    if (!plan) return null;
    schedule(lagMs);
    const isAsking = (await readPlanDialog(observation)) === 'blocked';
    return isAsking ? waitOn(planRequest({plan})) : null;
  }

  /**
   * A rewind ends the session, and opens it again in a new file with no hook. So that end waits for a moment.
   * The shared daemon also ends a thread that it still holds when a program resumes it, and that end never counts.
   */
  function observeLeaving(session: Session, {now, isResumed}: Observation): Signal | null {
    const end = leaving.get(session.key);
    if (!end) return null;
    const transcript = findRewound(session, now);
    if (transcript) {
      end.isRewind = true;
      return {kind: 'seen-transcript', transcript};
    }
    // Only now is the session known to have its new file.
    const isDue = now - end.at >= rewoundWithinMs;
    if (end.isRewind || (isDue && session.place.isShared && isResumed())) leaving.delete(session.key);
    else if (isDue) return {kind: 'end', isReplaced: false};
    else schedule(end.at + rewoundWithinMs - now);
    return null;
  }

  function attribute(session: Session, signal: Signal): Signal {
    const {key, identity, place} = session;
    leaving.delete(key);
    const isShown = place.processes.some(({pid}) => isRunning(pid)) && !identity.isScripted && !identity.lead;
    if (signal.kind !== 'end' || !isShown || isInTurn(session) || session.turn.state === 'gone') return signal;
    leaving.set(key, {at: Date.now(), isRewind: false});
    schedule(rewoundWithinMs / 5);
    return {kind: 'telemetry'};
  }

  async function observe(session: Session, observation: Observation): Promise<Signal | null> {
    const {now, pane, readSteady} = observation;
    const {identity, place, turn} = session;
    if (turn.waits.at(-1)?.kind === 'plan')
      return (await readSteady(() => readPlanDialog(observation))) === 'idle' ? {kind: 'seen-idle'} : null;
    if (leaving.has(session.key)) return observeLeaving(session, observation);
    const plan = turn.state === 'done' ? await observeEnd(session, observation) : null;
    if (plan || (place.processes.length === 0 && !place.isShared)) return plan;
    const boundary = mayShowTurn(session, identity.transcript, now) ? readBoundary(identity.transcript) : null;
    if (isInTurn(session) && boundary?.error && boundary.at >= turn.lastEventAt)
      return {kind: 'fail', summary: boundary.error};
    if (turn.state === 'blocked') return observeWait(session, observation);
    const status = {boundary, own: await statusOf(session, identity.sessionId), now, schedule};
    const silent = findSilentTurn(session, status);
    if (silent || !isInTurn(session)) return silent;
    // A form from an MCP server fires no hook.
    if (await readSteady(() => (actionRequired.test(pane?.title ?? '') ? 'blocked' : null)))
      return waitOn(plainRequest('question', 'Action required: see the pane'));
    if (status.own?.activity === 'failed' && now - turn.lastEventAt >= lagMs)
      return {kind: 'fail', summary: 'The turn failed'};
    const subagents = await Promise.all(turn.subagents.map(id => statusOf(session, id)));
    const areAllOver = subagents.every(each => each?.activity === 'idle' || each?.activity === 'failed');
    return areAllOver ? findRest(session, status) : null;
  }

  return {
    follow,
    observe,
    attribute,
    confirmsEnd: session => !!threadsOf(session)?.isConnected || !!readBoundary(session.identity.transcript),
    evidenceFile: ({identity}) => identity.transcript,
    startsSilently: true,
    readsTitle: true,
    findBackground(session, now) {
      const {background, lastEventAt} = session.turn;
      const mayHaveChanged = background.length > 0 || now - lastEventAt < commandYieldMs;
      return mayHaveChanged ? readBackground(session, lastEventAt - commandYieldMs) : null;
    },
    answerObstacle(session) {
      if (!session.place.isShared) return 'Without its shared daemon, Codex must be answered in the pane';
      return threadsOf(session)?.isConnected ? '' : "Codex's shared daemon is out of reach, so answer in the pane";
    },
    answer: async (session, wait, decision, data) =>
      (await threadsOf(session)?.withRequests(wait.actor || session.identity.sessionId, (server, waiting) =>
        answerRequest(server, findRequest(waiting(), wait, data), decision, folderOf(session)),
      )) ?? false,
    // After Esc the queue is paused, and only the shared daemon can start it again.
    canPrompt: session =>
      session.place.isShared ||
      (session.place.processes.length > 0 &&
        !(session.turn.state === 'idle' && session.turn.hasEnded && session.turn.prompt !== '')),
    prompt: (session, text) => queuePrompt(session, text, threadsOf(session)),
    endSettlesInMs,
    ...steerThrough(threadsOf),
    checks: sessions => [
      ...checkTranscripts('codex: rollout file', sessions, turnBoundary),
      ...[...servers.values()].flatMap(({unknownStatus}) =>
        unknownStatus
          ? warn('codex: status', `"${unknownStatus}" is not recognised, so it changes no state`, 'Update ainb-tmux.')
          : [],
      ),
      ...[...servers.values()].map(({isConnected}) =>
        isConnected
          ? ok('codex: app-server', 'connected')
          : warn(
              'codex: app-server',
              'out of reach, so the inbox cannot answer it',
              'Restart Codex. If that does not help, update ainb-tmux.',
            ),
      ),
    ],
    close: () => follow([]),
  };
}
