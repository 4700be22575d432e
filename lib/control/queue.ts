import {findAgent} from '../agents';
import {Problem} from '../basics/errors';
import {formatTime} from '../basics/time';
import {markRead} from '../core/items';
import {afterResetMs, continuationText, findLimitReset} from '../core/limits';
import {findDuePrompt} from '../core/prompts';
import {titleOfSession} from '../core/rows';
import {isInTurn, type Session} from '../core/session';
import {isSlashCommand} from '../core/slash-command';
import {holdAll, holdUntimed, isOnItsWay, type QueuedPrompt} from '../core/steering';
import {type Change, isSessionChange} from '../sessions/record/session-store';
import {createId} from '../system/ids';
import {changeQueue, type QueueParts, QueueSender} from './queue-sender';

const mostQueued = 20;

export function checkText(text: string): void {
  if (text.trim() === '') throw new Problem('The prompt is blank, so nothing was sent.');
  if (isSlashCommand(text))
    throw new Problem(
      'A slash command works only in the pane, so nothing was sent.',
      'If it is text, put a word first, or the path in `backticks`.',
    );
}

function movesQueue({before, after}: Change<Session>): boolean {
  return (
    before?.turn.state !== after?.turn.state ||
    before?.turn.since !== after?.turn.since ||
    before?.queued !== after?.queued ||
    before?.place.processes !== after?.place.processes
  );
}

export function cannotTake(): Problem {
  return new Problem('That agent cannot take a prompt just now, so nothing was sent.');
}

export function createPrompt(text: string, details: Partial<QueuedPrompt> = {}): QueuedPrompt {
  return {id: createId(), text, queuedAt: Date.now(), ...details};
}

/** Sends each prompt at once, or keeps it in `Session.queued` until the agent's turn has ended or its time has come. */
export class PromptQueue {
  readonly #parts: QueueParts;
  readonly #sender: QueueSender;

  constructor(parts: QueueParts) {
    this.#parts = parts;
    this.#sender = new QueueSender(parts);
  }

  follow(changes: Change[]): void {
    const ofSessions = changes.filter(isSessionChange);
    this.#parts.controls.turns.follow(ofSessions);
    if (ofSessions.some(movesQueue)) this.schedule();
  }

  schedule(): void {
    this.#sender.schedule();
  }

  /** An empty `text` removes the prompt. Any other text also releases the prompt, and those behind it, if they were held. */
  async edit(session: Session, id: string, text: string): Promise<string> {
    const {sessionStore, controls} = this.#parts;
    const {key} = session;
    const index = session.queued.findIndex(each => each.id === id && !isOnItsWay(each));
    if (index === -1) throw new Problem('That prompt was already sent or removed, so nothing changed.');
    if (text === '') {
      changeQueue(sessionStore, key, queued => queued.toSpliced(index, 1));
      return 'Removed the queued prompt.';
    }
    checkText(text);
    const {author, authorKey, notBefore = 0, isContinuation = false} = session.queued[index] ?? {};
    const edited = createPrompt(text, {id, author, authorKey});
    if (notBefore > Date.now() && session.turn.state !== 'gone') {
      changeQueue(sessionStore, key, queued => queued.with(index, {...edited, notBefore, isContinuation}));
      return `Changed the prompt. It goes at ${formatTime(notBefore)}.`;
    }
    const ahead = session.queued.slice(0, index);
    // A prompt that was sent but never reported stays held, since the agent may have run it.
    const behind = session.queued.slice(index + 1).map(each => (each.sentAt ? each : {...each, isHeld: false}));
    const isAnyAhead = session.queued.some(isOnItsWay) || !!findDuePrompt({...session, queued: ahead}, Date.now());
    if (controls.abilities(session).canPrompt && !isAnyAhead)
      return this.#sendAtOnce(session, edited, [...holdUntimed(ahead), edited, ...behind]);
    const isBusy = isInTurn(session) || isAnyAhead;
    const queued = [...ahead, edited, ...behind];
    changeQueue(sessionStore, key, () => (isBusy ? queued : holdAll(queued)));
    return isBusy
      ? 'Changed the queued prompt.'
      : 'Changed the prompt. The agent cannot take it now, so it stays here.';
  }

  /** Searches every session, because a queue moves to its session's successor some time after the succession. */
  withdraw(id: string, isCallers: (prompt: QueuedPrompt) => boolean): 'withdrawn' | 'sent' | 'missing' {
    const {sessionStore} = this.#parts;
    const sessions = sessionStore.sessions();
    for (const {key, queued} of sessions) {
      const prompt = queued.find(each => each.id === id);
      if (!prompt) continue;
      if (!isCallers(prompt))
        throw new Problem('Only its author may withdraw a prompt.', 'Q in the inbox removes any.');
      if (prompt.sentAt !== undefined) return 'sent';
      changeQueue(sessionStore, key, all => all.filter(each => each.id !== id));
      return 'withdrawn';
    }
    const hasTaken = ({turn, outcomes}: Session): boolean =>
      turn.promptIds.includes(id) || outcomes.some(({promptId}) => promptId === id);
    return sessions.some(hasTaken) ? 'sent' : 'missing';
  }

  /** Queues one prompt for when the usage limit resets. The failure then no longer needs the user. */
  continueAfterLimit(session: Session): string {
    const {sessionStore, controls} = this.#parts;
    const resetsAt = findLimitReset(session.turn.state, session.facts, Date.now());
    if (!resetsAt) throw new Problem('That agent is not stopped at a usage limit, so nothing was queued.');
    if (!controls.abilities(session).canPrompt) throw cannotTake();
    // Some agents continue by themselves. That cancels our prompt, while ours would not cancel theirs, so they go first.
    const notBefore = resetsAt + afterResetMs + (findAgent(session.identity.agent)?.continuesWithinMs ?? 0);
    const prompt = createPrompt(continuationText, {notBefore, isContinuation: true});
    const others = session.queued.filter(({isContinuation}) => !isContinuation);
    sessionStore.put({...markRead(session), queued: [prompt, ...others]});
    return `${titleOfSession(session)} continues when its limit resets, at ${formatTime(resetsAt)}.`;
  }

  /** Even a prompt that goes at once passes through the queue, so that the next one waits for its turn. */
  async add(session: Session, added: QueuedPrompt): Promise<{isQueued: boolean; notice: string}> {
    const {key, queued} = session;
    const isFree = !isInTurn(session) && !findDuePrompt(session, Date.now());
    if (added.way === 'steer' || (isFree && added.notBefore === undefined)) {
      const notice = await this.#sendAtOnce(session, added, [added, ...(isFree ? holdUntimed(queued) : queued)]).catch(
        error => {
          // The prompt's author gets the error, and still has the text.
          changeQueue(this.#parts.sessionStore, key, all => all.filter(({id}) => id !== added.id));
          throw error;
        },
      );
      return {isQueued: false, notice};
    }
    if (queued.length >= mostQueued)
      throw new Problem(`${mostQueued} prompts are queued already, so this one was not added.`, 'Remove one first.');
    changeQueue(this.#parts.sessionStore, key, all => [...all, added]);
    const when = added.notBefore === undefined ? 'when the turn ends' : `at ${formatTime(added.notBefore)}`;
    return {isQueued: true, notice: `Queued for ${titleOfSession(session)}. It goes ${when}.`};
  }

  #sendAtOnce(session: Session, prompt: QueuedPrompt, queued: QueuedPrompt[]): Promise<string> {
    return this.#sender.send({...session, queued}, prompt, prompt.queuedAt);
  }
}
