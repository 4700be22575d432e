// Kimi's subagents and side questions fire hooks that look like the main agent's. So its own log decides.
import fs from 'node:fs';
import path from 'node:path';
import {type Helper, thinking} from '../../core/helpers';
import {onGoal} from '../../core/prompts';
import {isInTurn, type Session} from '../../core/session';
import {type Signal, turnEnd} from '../../core/signal';
import {listFolder} from '../../system/files';
import {type AgentDriver, type DriverContext, goalPauseMs, lagMs} from '../agent';
import {reader, recordOf, shape, text} from '../fields';
import {checkTranscripts, mayShowTurn, readLastEntries, readSettings} from '../json-files';
import {describeTool} from '../reports-tools';
import {type Entry, logOf, readEntry} from './log';

const progress = /^\{"type":"(turn\.(prompt|ended)|context\.append_loop_event)"/;
const readState = reader({agents: recordOf(shape({forkedFrom: text}))});

function readProgress(log: string): Entry[] {
  return readLastEntries(log, progress).map(readEntry);
}

function stateFileOf(session: Session): string {
  return path.resolve(logOf(session), '../../../state.json');
}

function logOfHelper(session: Session, id: string): string {
  return path.resolve(logOf(session), '../..', path.basename(id), 'wire.jsonl');
}

/** When each side agent, which `/btw` starts, last took a question; 0 if it waits for its first. */
function listSideQuestions(session: Session): number[] {
  const {agents} = readState(readSettings(stateFileOf(session)));
  return Object.entries(agents)
    .filter(([, {forkedFrom}]) => forkedFrom !== '')
    .map(([id]) => readProgress(logOfHelper(session, id)).findLast(({agentId}) => agentId === id)?.time ?? 0);
}

function readEnd(entries: Entry[], {reason, error}: Entry): Signal | null {
  if (reason === 'failed') return {kind: 'fail', summary: error.message || 'The turn failed'};
  if (reason === 'cancelled') return {kind: 'seen-idle'};
  const lastStep = entries.slice(entries.findLastIndex(({event}) => event.type === 'step.begin') + 1);
  return turnEnd(lastStep.map(({event}) => event.part.text).join(''));
}

function isOnGoal(session: Session): boolean {
  const last = readLastEntries(logOf(session), /^\{"type":"goal\.(create|clear|update".*"status")/)
    .map(readEntry)
    .at(-1);
  return session.turn.cause === onGoal || last?.type === 'goal.create' || last?.status === 'active';
}

/** `/btw` opens a side agent just before its question. One that was left without a question takes no later prompt. */
function isSideQuestion(session: Session): boolean {
  if (listSideQuestions(session).at(-1) !== 0) return false;
  const {mtimeMs: openedAt} = fs.statSync(stateFileOf(session));
  return openedAt > session.turn.promptAt && Date.now() - openedAt < 2 * lagMs;
}

function isOfHelper(session: Session, signal: Signal, last: Entry): boolean {
  if (signal.kind === 'prompt') return signal.byPerson && isSideQuestion(session);
  if (!isInTurn(session)) return true;
  // These two hooks follow the end of their own agent's turn. Each agent has a folder.
  const mayBeAnothers = listFolder(path.resolve(logOf(session), '../..')).length > 1 && last.type !== 'turn.ended';
  return (signal.kind === 'fail' || signal.kind === 'seen-idle') && mayBeAnothers;
}

function attribute(session: Session, signal: Signal): Signal {
  const mayBeOfHelper =
    ['prompt', 'turn-end', 'fail', 'seen-idle'].includes(signal.kind) ||
    (signal.kind === 'tool-start' && !isInTurn(session));
  const last = mayBeOfHelper && readProgress(logOf(session)).at(-1);
  return last && isOfHelper(session, signal, last) ? {kind: 'telemetry'} : signal;
}

export function findHelpers(session: Session): Helper[] {
  const running = new Map<string, Entry>();
  for (const entry of readLastEntries(logOf(session), /^\{"type":"subagent\./).map(readEntry))
    if (entry.type === 'subagent.spawned') running.set(entry.subagentId, entry);
    else if (entry.type !== 'subagent.started') running.delete(entry.subagentId);
  return [...running].flatMap(([id, {description, runInBackground}]): Helper[] => {
    const last = readProgress(logOfHelper(session, id)).at(-1);
    if (last?.type === 'turn.ended' || !(runInBackground || isInTurn(session))) return [];
    const isCalling = last?.event.type === 'tool.call';
    const doing = isCalling ? describeTool(last.event.name, last.event.args, session.place.cwd) : thinking;
    return [{id, kind: 'subagent', name: description, doing, outlivesTurn: runInBackground}];
  });
}

export function createKimiDriver({schedule}: DriverContext): AgentDriver {
  function findRest(session: Session, entries: Entry[], end: Entry, now: number): Signal | null {
    const {heldEnd, promptAt, since, cause} = session.turn;
    if (end.time < promptAt) {
      if (cause === '') return listSideQuestions(session).some(at => at >= promptAt) ? {kind: 'seen-idle'} : null;
      // Either the log lags, or a turn of Kimi's own was over before the hook that announces it had run.
      if (now - promptAt < 2 * lagMs || end.time < promptAt - lagMs) return null;
    }
    // It was working only while a subagent's request was open.
    if (!heldEnd?.background && end.time < since - lagMs) return {kind: 'seen-idle'};
    // A failure's hook is left time to come first, since History lists that.
    const settlesInMs = ['failed', 'cancelled'].includes(end.reason) ? lagMs : isOnGoal(session) ? goalPauseMs : 0;
    if (now - end.time >= settlesInMs) return readEnd(entries, end);
    schedule(end.time + settlesInMs - now);
    return null;
  }

  return {
    attribute,
    observe(session, {now}) {
      const {turn, place} = session;
      const entries = mayShowTurn(session, logOf(session), now) ? readProgress(logOf(session)) : [];
      const last = entries.at(-1);
      // A log that is not understood only costs the reply.
      if (!last) return turn.heldEnd?.background && now - turn.lastEventAt > lagMs ? turnEnd('') : null;
      if (last.type === 'turn.ended') return turn.state === 'working' ? findRest(session, entries, last, now) : null;
      const isMissed = !isInTurn(session) && place.processes.length > 0 && last.time > turn.since + lagMs;
      return isMissed && now - turn.lastEventAt > lagMs ? {kind: 'continue'} : null;
    },
    evidenceFile: logOf,
    checks: sessions =>
      checkTranscripts(
        'kimi: session log',
        sessions.map(each => ({...each, identity: {...each.identity, transcript: logOf(each)}})),
        /"type":"turn\.ended"/,
      ),
  };
}
