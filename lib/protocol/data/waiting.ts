// What `ainb wait` and `ainb prompt --wait` wait for.
import {Problem} from '../../basics/errors';
import {findDuePrompt} from '../../core/prompts';
import {isInTurn, type PromptOutcome, type Session, type SessionState} from '../../core/session';

export const sessionStates = ['working', 'blocked', 'done', 'failed', 'idle', 'gone'] as const satisfies SessionState[];

/** A prompt that is on its way counts as work already. So a wait that follows it cannot see the end of the turn before. */
export function stateForScripts(session: Session, now: number): SessionState {
  const {state} = session.turn;
  return state !== 'blocked' && state !== 'gone' && findDuePrompt(session, now) ? 'working' : state;
}

function describeEnd(name: string, {end, summary}: PromptOutcome): string {
  if (end === 'failed') return `${name} failed: ${summary}`;
  if (end === 'gone') return `${name} has gone, before it replied.`;
  if (end === 'joined') return `${name} was given another prompt before it replied, so no reply is to this one alone.`;
  return `${name} was interrupted before it replied.`;
}

/** Returns the outcome once the turn that took the prompt is done, and null before. It throws if that will not come by itself. */
export function judgePrompt(session: Session, promptId: string, now: number): PromptOutcome | null {
  const {identity, turn, queued, outcomes} = session;
  const {name} = identity;
  const outcome = outcomes.find(each => each.promptId === promptId);
  if (outcome?.end === 'done') return outcome;
  if (outcome) throw new Problem(describeEnd(name, outcome));
  const waiting = queued.find(({id}) => id === promptId);
  if (!waiting && !turn.promptIds.includes(promptId))
    throw new Problem(`The prompt was taken out of the queue of ${name}.`);
  const held = 'It is kept on its row, where Q in the inbox sends or removes it.';
  if (turn.state === 'gone') throw new Problem(`${name} has gone, before it took the prompt.`, held);
  if (waiting && !waiting.isHeld && (waiting.notBefore ?? 0) > now) return null;
  if (turn.state === 'blocked')
    throw new Problem(
      `${name} is blocked: ${turn.summary}`,
      `Answer it in the inbox or in its pane${waiting ? '; the prompt stays queued' : ''}. \`ainb wait ${name}\` then waits on.`,
    );
  if (!waiting?.isHeld && (isInTurn(session) || findDuePrompt(session, now))) return null;
  if (waiting?.sentAt !== undefined)
    throw new Problem(`${name} has not reported the prompt, which may not have arrived.`, held);
  const cause = turn.state === 'failed' ? `failed: ${turn.summary}` : 'was cut short.';
  throw new Problem(`The prompt was not sent, because the turn of ${name} before it ${cause}`, held);
}
