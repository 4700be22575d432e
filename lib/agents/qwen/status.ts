// Whether Qwen is in a turn. Its title says so, its `idle_prompt` hook says when it rests, and its transcript says why.
import {ownPidOf} from '../../core/place';
import {isInTurn, type Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {type AgentDriver, lagMs, type Observation, type PaneState} from '../agent';
import {reader, text} from '../fields';
import {checkTranscripts, mayShowTurn} from '../json-files';
import {checkRecords, readRecord} from './peers';
import {findOwnPrompt, hasActiveGoal, spokenEntry} from './transcript';

const readPrompt = reader({submitted_prompt: text, prompt_id: text});

export function followStatus(): Required<Pick<AgentDriver, 'follow' | 'attribute'>> & AgentDriver {
  /** A title at rest has no mark, and a setting can turn the marks off. So a process must have shown one first. */
  const showsMarks = new Set<number | undefined>();

  /** When each process last fired Stop. The transcript may not have that turn's reply yet. */
  const stops = new Map<number | undefined, number>();

  function readTitle(session: Session, title: string): PaneState {
    const state = title.startsWith('◐') ? 'working' : title.startsWith('✳') ? 'blocked' : null;
    if (state) showsMarks.add(ownPidOf(session));
    return state ?? (showsMarks.has(ownPidOf(session)) ? 'idle' : null);
  }

  async function observe(session: Session, {now, pane, readSteady}: Observation): Promise<Signal | null> {
    const {turn, identity, place} = session;
    if (identity.isScripted || place.processes.length === 0) return null;
    const shown = await readSteady(() => (pane ? readTitle(session, pane.title) : null));
    if (turn.state === 'blocked') return null;
    const isAtEdge = !isInTurn(session) || turn.heldEnd;
    const own = isAtEdge && mayShowTurn(session, identity.transcript, now) && findOwnPrompt(session);
    // The hook that reports the rest before this turn may be stored after the turn has begun.
    const knownUntil = Math.max(turn.promptAt, turn.lastEventAt - lagMs, stops.get(ownPidOf(session)) ?? 0);
    const isNew = own && own.at > knownUntil && !own.isAnswered;
    if (isNew && shown !== 'idle' && (isInTurn(session) || own.at > turn.since || shown === 'working'))
      return own.signal;
    if (!isInTurn(session)) return shown === 'working' ? {kind: 'seen-busy'} : null;
    // The end of a typed turn is left to its hooks.
    return shown === 'idle' && (turn.hasEnded || turn.cause !== '') ? {kind: 'seen-idle'} : null;
  }

  return {
    follow(sessions) {
      for (const known of [showsMarks, stops])
        for (const pid of known.keys()) if (!sessions.some(each => ownPidOf(each) === pid)) known.delete(pid);
    },
    attribute(session, signal, {data, ts}) {
      if (signal.kind === 'turn-end' || signal.kind === 'fail') stops.set(ownPidOf(session), ts);
      if (signal.kind === 'seen-idle')
        return showsMarks.has(ownPidOf(session)) && hasActiveGoal(session) ? {kind: 'telemetry'} : signal;
      if (signal.kind !== 'prompt') return signal;
      // A Stop hook's reason comes as a prompt. A typed one may lack `submitted_prompt` too, but it has a new id.
      const {submitted_prompt: typed, prompt_id: id} = readPrompt(data);
      const isSameJob = id === '' ? isInTurn(session) || session.turn.state === 'done' : id === session.turn.endedTurn;
      return typed === '' && isSameJob ? {kind: 'continue'} : signal;
    },
    confirmsEnd: session => readRecord(session).kind === 'tui',
    observe,
    evidenceFile: ({identity}) => identity.transcript,
    startsSilently: true,
    checks: sessions => [...checkTranscripts('qwen: transcript', sessions, spokenEntry), ...checkRecords(sessions)],
  };
}
