import {isInTurn, type Session} from '../../core/session';
import {plainRequest, type Signal, waitOn} from '../../core/signal';
import {type Check, warn} from '../../system/check';
import {visiblePidOf} from '../../system/pid-spaces';
import {isRunning} from '../../system/processes';
import {type AgentDriver, lagMs, type Observation, type PaneState} from '../agent';
import {unwrapError} from '../fields';
import {checkTranscripts} from '../json-files';
import {readTurnEnd} from './transcript';
import {isSentBack, readHistory} from './typed';

/** The passes that follow a turn's end. */
const afterEndMs = 2500;

function readTitle(title: string): PaneState {
  if (/^◇ +Ready\b/.test(title)) return 'idle';
  if (/^✋ +Action Required\b/.test(title)) return 'blocked';
  return /^[✦⏲] /.test(title) ? 'working' : null;
}

/** A plain script's pane may show anything. */
function titleOf({place}: Session, {pane}: Observation): PaneState {
  return pane && place.processes.length > 0 ? readTitle(pane.title) : null;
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
  const {turn} = session;
  const title = titleOf(session, observation);
  // An error after some text is announced as a reply.
  const hasJustEnded = turn.state === 'done' && observation.now - turn.since < afterEndMs;
  const isOver = hasJustEnded || turn.heldEnd;
  const since = isOver ? Math.max(turn.promptAt, turn.lastEventAt - lagMs) : turn.lastEventAt;
  const end = (isInTurn(session) || hasJustEnded) && readTurnEnd(session, since);
  if (end) return end.kind === 'seen-idle' && turn.heldEnd?.isUnconfirmed ? {kind: 'interrupt'} : end;
  if (turn.heldEnd?.background) return settleEmptyReply(session, observation);
  if (turn.heldEnd && (title === 'idle' || title === null)) return {kind: 'seen-idle'};
  const shown = await observation.readSteady(() => title);
  if (turn.state !== 'working') {
    if (shown === 'working') return {kind: 'seen-busy'};
    return shown === 'idle' && turn.state === 'blocked' ? {kind: 'seen-idle'} : null;
  }
  if (shown === 'idle') return {kind: 'seen-idle'};
  return shown === 'blocked' ? waitOn(plainRequest('permission', 'Action required: see the pane')) : null;
}

export function createGeminiDriver(): AgentDriver {
  /** By the session's key: whether its pane's title was recognised in the last pass. */
  const hasTitle = new Map<string, boolean>();

  function checkSources(inPanes: Session[]): Check[] {
    const untitled = inPanes.find(
      ({key, identity, turn}) => !hasTitle.get(key) && !identity.isScripted && turn.promptAt > 0,
    );
    const unlogged = inPanes.find(
      each => hasTitle.get(each.key) && each.turn.state === 'done' && readHistory(each).length === 0,
    );
    const report = (name: string, session: Session | undefined, fix: string): Check[] =>
      session
        ? [warn(name, `that of ${session.identity.name} is not recognised, so its hooks are taken at their word`, fix)]
        : [];
    return [
      ...report('gemini: title', untitled, "Leave Gemini's window title on."),
      ...report('gemini: input history', unlogged, 'Update ainb-tmux, in case Gemini CLI has changed.'),
    ];
  }

  return {
    follow(sessions) {
      for (const key of hasTitle.keys()) if (!sessions.some(each => each.key === key)) hasTitle.delete(key);
    },
    observe(session, observation) {
      if (observation.pane && session.place.processes.length > 0)
        hasTitle.set(session.key, titleOf(session, observation) !== null);
      else hasTitle.delete(session.key);
      return observe(session, observation);
    },
    attribute(session, signal, {ts}) {
      const {heldEnd, state} = session.turn;
      const mayGoOn = !!heldEnd || state === 'done';
      const isTyped = signal.kind === 'prompt' && signal.byPerson;
      return isTyped && mayGoOn && isSentBack(session, signal.text, ts) ? {kind: 'continue'} : signal;
    },
    confirmsEnd: ({key}) => !!hasTitle.get(key),
    evidenceFile: ({identity}) => identity.transcript,
    readsTitle: true,
    checks: sessions => [
      ...checkTranscripts('gemini: transcript', sessions, /"type":"(user|gemini)"/),
      ...checkSources(sessions.filter(({key}) => hasTitle.has(key))),
    ],
    findBackground: ({turn, place: {sandbox, processes}}) =>
      processes.length === 0
        ? null
        : turn.background.filter(({id}) => isRunning(visiblePidOf(Number(id), sandbox?.space ?? ''))),
  };
}
