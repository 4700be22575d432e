import {isInTurn, type Session} from '../../core/session';
import {plainRequest, type Signal, waitOn} from '../../core/signal';
import {visiblePidOf} from '../../system/pid-spaces';
import {isRunning} from '../../system/processes';
import {type AgentDriver, lagMs, type Observation, type PaneState} from '../agent';
import {unwrapError} from '../fields';
import {checkTranscripts} from '../json-files';
import {readTurnEnd} from './transcript';

/** The passes that follow a turn's end. */
const afterEndMs = 2500;

function readTitle(title: string): PaneState {
  if (/^◇ +Ready\b/.test(title)) return 'idle';
  if (/^✋ +Action Required\b/.test(title)) return 'blocked';
  return /^[✦⏲] /.test(title) ? 'working' : null;
}

/** An error that no later prompt or reply follows. */
export function findError(screen: string): string {
  const latest = screen.slice(Math.max(0, screen.lastIndexOf('✕ [API Error')));
  const [, error, rest = ''] = /^✕ \[(API Error[\s\S]*?)\] *$([\s\S]*)/m.exec(latest) ?? [];
  const isLast = !/^ *✦ /m.test(rest) && (rest.match(/^ *> /gm)?.length ?? 0) <= 1;
  return error && isLast ? unwrapError(error.replaceAll(/\s+/g, ' ')) : '';
}

async function settleEmptyReply(session: Session, {now, readScreen}: Observation): Promise<Signal | null> {
  if (now - session.turn.lastEventAt < lagMs) return null;
  const error = session.place.processes.length > 0 && findError(await readScreen());
  return error ? {kind: 'fail', summary: error} : {kind: 'seen-idle'};
}

async function observe(session: Session, observation: Observation): Promise<Signal | null> {
  // An error after some text is announced as a reply.
  const hasJustEnded = session.turn.state === 'done' && observation.now - session.turn.since < afterEndMs;
  if (!isInTurn(session) && !hasJustEnded) return null;
  const isOver = hasJustEnded || session.turn.heldEnd;
  const end = readTurnEnd(
    session,
    isOver ? Math.max(session.turn.since, session.turn.lastEventAt - lagMs) : session.turn.lastEventAt,
  );
  if (end || hasJustEnded) return end;
  if (session.turn.heldEnd) return settleEmptyReply(session, observation);
  const shown = await observation.readSteady(() => readTitle(observation.pane?.title ?? ''));
  if (shown === 'idle') return {kind: 'seen-idle'};
  if (session.turn.state === 'blocked') return shown === 'working' ? {kind: 'seen-busy'} : null;
  const request = plainRequest('permission', 'Action required: see the pane');
  return shown === 'blocked' ? waitOn(request) : null;
}

export function createGeminiDriver(): AgentDriver {
  return {
    observe,
    evidenceFile: ({identity}) => identity.transcript,
    readsTitle: true,
    checks: sessions => checkTranscripts('gemini: transcript', sessions, /"type":"(user|gemini)"/),
    findBackground: ({turn, place: {sandbox, processes}}) =>
      processes.length === 0
        ? null
        : turn.background.filter(({id}) => isRunning(visiblePidOf(Number(id), sandbox?.space ?? ''))),
  };
}
