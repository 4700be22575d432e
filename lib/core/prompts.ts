// Who or what starts a turn. Only a person's prompt counts as having seen the last result, or lifts the outside guard.

import {excerpt} from '../basics/text';
import {markRead} from './items';
import {wakePrompt} from './mail';
import {settleBeforePrompt} from './outcomes';
import {readMarkedPrompt, textToSend} from './prompt-author';
import {allResults, withResults} from './results';
import {isInTurn, type Session, type Turn, withTurn} from './session';
import type {SignalOf} from './signal';
import {withLeadIn} from './slash-command';
import {holdUntimed, isOnItsWay, type QueuedPrompt} from './steering';

const promptLength = 2000;
/** Agents cut a scheduled prompt short when they list it. */
const comparedLength = 200;

export const wokenByMail = 'Woken by mail';
export const promptedBy = 'Prompted by ';
export const onGoal = 'Working on its goal';
export const startedByReport = "Started by a background task's report";
const queuedByUser = 'You queued: ';

/** Whether the user wrote the latest turn's prompt, by typing or by queueing it. */
export function isUsersTurn({cause}: Turn): boolean {
  return cause === '' || cause.startsWith(queuedByUser);
}

export function noteScheduled(session: Session, prompts: string[] | undefined): Session {
  return prompts
    ? withTurn(session, {scheduledPrompts: prompts.map(prompt => prompt.slice(0, comparedLength))})
    : session;
}

export function startedBy(source: string, text: string): string {
  return `Started by ${excerpt(source, 40)}${text && `: ${excerpt(text)}`}`;
}

export function startedOnSchedule(text: string): string {
  return `Started on a schedule${text && `: ${excerpt(text)}`}`;
}

/** Returns an empty string for a person. `byPerson` may be a guess from the prompt's text alone. */
function findCause(
  {nextPromptSource: source, scheduledPrompts}: Turn,
  {text, byPerson, cause}: SignalOf<'prompt'>,
): string {
  const marked = readMarkedPrompt(text);
  if (marked) return `${promptedBy}${marked.author}: ${excerpt(marked.text)}`;
  if (text.includes(wakePrompt)) return wokenByMail;
  if (cause) return cause;
  if (source === 'scheduled-trigger' || scheduledPrompts.includes(text.slice(0, comparedLength)))
    return startedOnSchedule(text);
  if (!byPerson) return startedByReport;
  return source === '' ? '' : startedBy(source, text);
}

export function describeTurn({turn: {cause, prompt}}: Session): string {
  return cause || excerpt(prompt);
}

/** The queued prompt that is being sent, or else the next that is due: after a successful turn, or at its set time. */
export function findDuePrompt(session: Session, now: number): QueuedPrompt | undefined {
  const {turn, queued} = session;
  const isFree = !isInTurn(session) && turn.state !== 'gone';
  const isDue = ({isHeld, notBefore}: QueuedPrompt): boolean =>
    !isHeld && (notBefore === undefined ? turn.state === 'done' : isFree && notBefore <= now);
  return queued.find(isOnItsWay) ?? queued.find(isDue);
}

/** Matches loosely: agents change whitespace, and Copilot adds a wrapper in plan mode. A held prompt must match from its start. */
export function findSent(queued: QueuedPrompt[], text: string): QueuedPrompt | undefined {
  const sent = queued.filter(({sentAt}) => sentAt !== undefined);
  const squeeze = (whole: string): string => whole.replaceAll(/\s+/g, '');
  const startOf = (whole: string): string => squeeze(whole).slice(0, comparedLength);
  return (
    sent.find(each => isOnItsWay(each) && squeeze(text).includes(startOf(textToSend(each)))) ??
    sent.find(each => startOf(withLeadIn(textToSend(each))) === startOf(withLeadIn(text)))
  );
}

/**
 * A queued prompt leaves the queue in the commit that stores its hook's event, so no crash can come between the two.
 * Any other prompt that follows an interrupt, a failure or an exit takes the work elsewhere, so the queue is held.
 */
function advanceQueue(session: Session, sent: QueuedPrompt | undefined): Session {
  const isOver = (each: QueuedPrompt): boolean => each === sent || (!!each.isContinuation && !isOnItsWay(each));
  const queued = session.queued.some(isOver) ? session.queued.filter(each => !isOver(each)) : session.queued;
  const goesOn = !!sent || isInTurn(session) || session.turn.state === 'done' || queued.some(isOnItsWay);
  return {...session, queued: goesOn ? queued : holdUntimed(queued)};
}

export function joinTurn(session: Session, promptId: string): Session {
  const queued = session.queued.filter(({id}) => id !== promptId);
  return withTurn({...session, queued}, {promptIds: [...session.turn.promptIds, promptId]});
}

/** The prompt that the agent was started with, until the agent reports any prompt. */
export function findUnreportedFirst({queued, turn}: Session): QueuedPrompt | undefined {
  if (turn.prompt !== '' || turn.cause !== '') return undefined;
  return queued.find(({way, sentAt}) => way === 'start' && sentAt !== undefined);
}

export function notePrompt(given: Session, signal: SignalOf<'prompt'>): Session {
  const reported = signal.text;
  // Some agents do not report a prompt's text, but the first prompt must be the one on the command line.
  const first = given.queued.find(each => each.way === 'start' && isOnItsWay(each));
  const text = first && !findSent(given.queued, reported) ? textToSend(first) : reported;
  const sent = findSent(given.queued, text);
  // The user queued this prompt before the last result came, so it does not mark that result as read.
  const hasWaited = !!sent && !sent.author && sent.sentAt !== sent.queuedAt;
  const cause = hasWaited ? queuedByUser + excerpt(sent.text) : findCause(given.turn, {...signal, text});
  // A background task's report continues the same job, so the earlier prompts stay open.
  const session = cause === startedByReport ? given : settleBeforePrompt(given, sent?.way === 'steer');
  const promptIds = [...session.turn.promptIds, ...(sent ? [sent.id] : [])];
  const prompt = hasWaited ? sent.text.slice(0, promptLength) : session.turn.prompt;
  const prompted = withTurn(advanceQueue(session, sent), {cause, prompt, promptIds, nextPromptSource: ''});
  if (cause === '') return {...withTurn(markRead(prompted), {prompt: text.slice(0, promptLength)}), unreadResults: []};
  const {item, unreadResults} = session;
  if (item?.closed !== null || item.kind === 'blocked' || unreadResults.some(({id}) => id === item.id)) return prompted;
  return withResults(prompted, allResults(session));
}
