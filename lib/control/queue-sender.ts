// A queued prompt is marked as sent, then handed to the agent, and leaves the queue when the agent's hook reports it
// (core/prompts.ts). Hooks are spooled, so a daemon that starts after a crash can tell whether the prompt arrived.
import type {Drivers} from '../agents/agent';
import {takesOutsideText} from '../agents/guard';
import {textToSend} from '../core/prompt-author';
import {findDuePrompt} from '../core/prompts';
import {isInTurn, type Session} from '../core/session';
import {holdAll, holdUntimed, type PromptAuthor, type QueuedPrompt} from '../core/steering';
import {findQueueHeir} from '../sessions/identity/successor';
import {hasExited} from '../sessions/observe/locator';
import type {Recorder} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import {type Alarm, coalesce, createAlarm} from '../system/coalesce';
import {attempt} from '../system/log';
import type {Controls} from './controls';

export type QueueParts = {
  sessionStore: SessionStore;
  recorder: Recorder;
  controls: Controls;
  drivers: Drivers;
  drain: () => Promise<void>;
  /** Runs before a session is given a prompt that is not the user's. */
  beforeForeignPrompt: (key: string, author: PromptAuthor) => void;
};

/** An agent is still busy for a moment after the hook that ends its turn. */
const settleMs = 300;
/** A prompt that an idle agent has not reported after this long is held. Codex alone can take 10 s. */
const reportedWithinMs = 30_000;
/** A prompt that an earlier daemon sent gets this long to reach the agent before it is sent again. */
const repeatAfterMs = 3000;
const lookAgainMs = 1000;

export function changeQueue(
  store: SessionStore,
  key: string,
  change: (queued: QueuedPrompt[]) => QueuedPrompt[],
): void {
  const session = store.session(key);
  if (session) store.put({...session, queued: change(session.queued)});
}

/** The agent recognises a repeated send by this id. A prompt that the user sends again gets a new id. */
function nameAttempt({id, sentAt}: QueuedPrompt): string {
  return `${id}-${sentAt}`;
}

/** Sends each session's next queued prompt when its turn has ended, once. */
export class QueueSender {
  readonly #parts: QueueParts;
  readonly #alarm: Alarm = createAlarm(coalesce(() => attempt('queued prompts', () => this.#pass())));
  readonly #startedAt = Date.now();
  /** By session: the last attempt that this daemon has made. */
  readonly #attempts = new Map<string, string>();

  constructor(parts: QueueParts) {
    this.#parts = parts;
    this.schedule(lookAgainMs);
  }

  schedule(delayMs = 0): void {
    if (this.#withQueue().length > 0) this.#alarm.within(delayMs);
  }

  /** Stores `session` with the prompt marked as sent, and sends it. If that fails, the queue is held. */
  async send(session: Session, prompt: QueuedPrompt, sentAt: number): Promise<string> {
    const {sessionStore, controls, beforeForeignPrompt} = this.#parts;
    const sent = {...prompt, sentAt};
    sessionStore.put({...session, queued: session.queued.map(each => (each.id === sent.id ? sent : each))});
    this.#attempts.set(session.key, nameAttempt(sent));
    try {
      if (sent.author) beforeForeignPrompt(session.key, sent.author);
      if (sent.way === 'steer') return await controls.steer(session, textToSend(sent));
      return await controls.startTurn(session, textToSend(sent), nameAttempt(sent));
    } catch (error) {
      if (sent.way !== 'steer') changeQueue(sessionStore, session.key, holdUntimed);
      throw error;
    }
  }

  #withQueue(): Session[] {
    return this.#parts.sessionStore.sessions().filter(({queued}) => queued.length > 0);
  }

  async #pass(): Promise<void> {
    await this.#parts.drain();
    const sessions = this.#withQueue();
    for (const key of this.#attempts.keys()) if (!sessions.some(each => each.key === key)) this.#attempts.delete(key);
    // One slow agent must not hold up the others.
    for (const {key} of sessions) void attempt('sending a queued prompt', () => this.#visit(key));
  }

  async #visit(key: string): Promise<void> {
    const {sessionStore, controls, drivers} = this.#parts;
    const session = sessionStore.session(key);
    if (session?.turn.state === 'gone') return this.#passOnQueue(session);
    const now = Date.now();
    for (const {notBefore = 0} of session?.queued ?? []) if (notBefore > now) this.#alarm.within(notBefore - now);
    const due = session && !isInTurn(session) && findDuePrompt(session, now);
    if (!due) return;
    if (due.sentAt !== undefined) return this.#awaitReport(session, due, due.sentAt);
    // Such a prompt is refused when it is given, but a stored queue may hold one. Only the user sends a held prompt.
    if (due.author?.isOutside && !due.isPassedOn && !takesOutsideText(session.identity))
      return changeQueue(sessionStore, key, queued =>
        queued.map(each => (each === due ? {...each, isHeld: true} : each)),
      );
    const settlesInMs = Math.max(settleMs, drivers.get(session.identity.agent)?.endSettlesInMs?.(session) ?? 0);
    const age = Math.abs(now - session.turn.since);
    if (age < settlesInMs) return this.#alarm.within(settlesInMs - age);
    if (controls.isInterrupting(session)) return this.#alarm.within(lookAgainMs);
    // The tracker may not have noticed an exit yet, and Codex would keep a prompt for the day that it is resumed.
    if (!controls.canStartTurn(session) || hasExited(session)) return;
    const goesOn = session.turn.state === 'done' || due.isContinuation;
    const queued = goesOn ? session.queued : holdUntimed(session.queued);
    await this.send({...session, queued}, due, Math.max(now, due.queuedAt + 1));
  }

  async #awaitReport(session: Session, prompt: QueuedPrompt, sentAt: number): Promise<void> {
    const {sessionStore, drivers, drain} = this.#parts;
    const {key, identity, turn} = session;
    const waitedMs = Date.now() - Math.max(sentAt, turn.since, this.#startedAt);
    if (waitedMs > reportedWithinMs) return changeQueue(sessionStore, key, holdUntimed);
    this.#alarm.within(lookAgainMs);
    const wasTried = (): boolean => this.#attempts.get(key) === nameAttempt(prompt);
    if (prompt.way || wasTried() || waitedMs < repeatAfterMs || hasExited(session)) return;
    if (!(await drivers.get(identity.agent)?.mayRepeatPrompt?.(session))) return;
    await drain();
    if (sessionStore.session(key) === session && !wasTried()) await this.send(session, prompt, sentAt);
  }

  /** Holds an ended session's prompts. If it has a successor, they move to that session's queue. */
  #passOnQueue(session: Session): void {
    const {sessionStore} = this.#parts;
    const held = holdAll(session.queued);
    const next = findQueueHeir(session, () => sessionStore.sessions());
    if (!next && held === session.queued) return;
    sessionStore.transaction(() => {
      changeQueue(sessionStore, session.key, () => (next ? [] : held));
      if (next) changeQueue(sessionStore, next.key, queued => [...held, ...queued]);
    });
  }
}
