import {setTimeout as delay} from 'node:timers/promises';
import {findAgent} from '../agents';
import type {AgentDriver, Drivers, MailReceipt} from '../agents/agent';
import {reconnectMs} from '../agents/plugin-commands';
import {findTaken} from '../agents/wider';
import {Problem} from '../basics/errors';
import {excerpt} from '../basics/text';
import {reduce} from '../core/reducer';
import {titleOfSession} from '../core/rows';
import {awaitsOthers, isInTurn, type Session, type Wait, withTurn} from '../core/session';
import type {Decision} from '../core/signal';
import {asAgentSeesIt} from '../core/stalls';
import {type Abilities, holdAll, type WiderAllow} from '../core/steering';
import {ownEvent} from '../protocol/envelope';
import {parseStored, type Recorded, type Recorder} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import {attempt} from '../system/log';
import {describeWait} from './pending';
import {Turns} from './turns';

function describeDecision(decision: Decision, wait: Wait, wider: WiderAllow | undefined): string {
  const subject = wait.summary.replace(/^(Allow|Approve) /, '');
  // History truncates long lines, so shorten the subject to keep the chosen label visible.
  if (wider) return `Allowed ${excerpt(subject, 160)} (${wider.label})`;
  if (decision.kind === 'allow') return `Allowed ${subject}`;
  if (decision.kind === 'deny') return `Denied ${subject}${decision.reason && ` (${decision.reason})`}`;
  return `Answered "${Object.values(decision.answers).flat().join(', ')}" to: ${subject}`;
}

/** Answers, prompts and interrupts an agent through its driver. */
export class Controls {
  readonly turns = new Turns();
  readonly #sessionStore: SessionStore;
  readonly #recorder: Recorder;
  readonly #drivers: Drivers;
  readonly #answering = new Set<string>();
  readonly #interrupting = new Set<string>();
  readonly #startedAt = performance.now();

  constructor(sessionStore: SessionStore, recorder: Recorder, drivers: Drivers) {
    this.#sessionStore = sessionStore;
    this.#recorder = recorder;
    this.#drivers = drivers;
  }

  take(recorded: Recorded): void {
    this.turns.take(recorded);
    const session = this.#sessionStore.session(recorded.key ?? '');
    const {origin} = recorded.event;
    if (session && origin) this.#driverOf(session)?.noteOrigin?.(session, origin);
  }

  /** Why the inbox cannot answer; empty if it can. */
  obstacle(session: Session, wait: Wait): string {
    if (wait.kind === 'stall') return 'There is nothing to answer, and this clears once the agent goes on';
    if (wait.isCut) return 'This request is too large to show whole, so it must be answered in the pane';
    const obstacle =
      wait.call === '' ? 'This must be answered in the pane' : this.#driverOf(session)?.answerObstacle?.(session, wait);
    return (
      obstacle ??
      `${findAgent(session.identity.agent)?.label ?? session.identity.agent} can only be answered in its pane`
    );
  }

  canStartTurn(session: Session): boolean {
    const {turn, identity} = session;
    return turn.state !== 'gone' && identity.kind !== 'placeholder' && !!this.#driverOf(session)?.canPrompt?.(session);
  }

  async startTurn(session: Session, text: string, id?: string): Promise<string> {
    await this.#driverOf(session)?.prompt?.(session, text, id);
    return `Sent to ${titleOfSession(session)}.`;
  }

  /** For a session that can be woken only with the mail itself: the function that does so. */
  findMailSender(session: Session): ((text: string) => Promise<MailReceipt>) | null {
    const {canSendMail, sendMail} = this.#driverOf(session) ?? {};
    return session.turn.state !== 'gone' && sendMail && canSendMail?.(session) ? text => sendMail(session, text) : null;
  }

  abilities(session: Session): Abilities {
    const {identity, turn} = asAgentSeesIt(session);
    const driver = this.#driverOf(session);
    const wait = session.turn.waits.at(-1);
    const canStartTurn = this.canStartTurn(session);
    const isBusy = isInTurn(session) && identity.kind !== 'placeholder';
    // A script's agent exits with its turn.
    const canQueue = isBusy && canStartTurn && !identity.isScripted;
    return {
      canAnswer: !!wait && this.obstacle(session, wait) === '',
      canPrompt: !isInTurn(session) && canStartTurn,
      canQueue,
      // The model reads nothing while a request waits.
      canSteer: canQueue && turn.state === 'working' && (awaitsOthers(turn) || !!driver?.canSteer?.(session)),
      canInterrupt: isBusy && !awaitsOthers(turn) && !!driver?.canInterrupt?.(session),
      turnId: isBusy ? this.turns.of(session).id : '',
    };
  }

  /** `digest` identifies the request as the user saw it. An empty digest is not checked. */
  async answer(
    key: string,
    waitId: string,
    digest: string,
    decision: Decision,
    by: 'inbox' | 'phone',
  ): Promise<string> {
    await this.#awaitReconnection(key, waitId);
    const tooLate = new Problem('That request was already answered or replaced, so nothing was sent.');
    const session = this.#sessionStore.session(key);
    const wait = session?.turn.waits.find(({id}) => id === waitId);
    const event = this.#sessionStore.tables.events.find(waitId);
    // Two inboxes may be open on the same request.
    if (!session || !wait || !event || this.#answering.has(waitId)) throw tooLate;
    const obstacle = this.obstacle(session, wait);
    if (obstacle) throw new Problem(`${obstacle}.`);
    if (decision.kind !== 'deny' && (decision.kind === 'answers') !== (wait.kind === 'question')) {
      throw new Problem('That answer does not fit the request, so nothing was sent.');
    }
    this.#answering.add(waitId);
    try {
      const present = await describeWait(session, wait, event);
      if (digest !== '' && digest !== present.digest) {
        const changed = present.request.isDiff ? 'A file that the request would change' : 'The request';
        throw new Problem(`${changed} has changed, so nothing was sent.`, 'Read it again.');
      }
      const wider = findTaken(present.request.widerAllows, decision);
      if (!(await this.#driverOf(session)?.answer?.(session, wait, decision, parseStored(event)))) throw tooLate;
      const message = describeDecision(decision, wait, wider);
      const payload = {message, wait_id: waitId, decision, effects: wider?.effects, by};
      await attempt('recording a decision', () =>
        this.#recorder.record([
          ownEvent({...session.identity, ...session.place}, `Decision:${decision.kind}`, payload),
        ]),
      );
      return message;
    } finally {
      this.#answering.delete(waitId);
    }
  }

  async steer(session: Session, text: string): Promise<string> {
    if (!this.abilities(session).canSteer)
      throw new Problem('That agent cannot take a prompt in the middle of this turn, so nothing was sent.');
    const isTaken =
      !awaitsOthers(session.turn) && (await this.#driverOf(session)?.steer?.(session, text, this.turns.of(session)));
    return isTaken
      ? `Sent to ${titleOfSession(session)}, which reads it at its next step.`
      : this.startTurn(session, text);
  }

  isInterrupting({key}: Session): boolean {
    return this.#interrupting.has(key);
  }

  async interrupt(key: string, turnId: string): Promise<string> {
    const tooLate = new Problem('That turn is over or has a new prompt, so nothing was interrupted.');
    const session = this.#sessionStore.session(key);
    if (!session || !isInTurn(session) || this.turns.of(session).id !== turnId) throw tooLate;
    if (this.#interrupting.has(key)) throw new Problem('That turn is being interrupted already.');
    if (!this.abilities(session).canInterrupt)
      throw new Problem('That agent cannot be interrupted from here.', 'Press Esc in its pane.');
    this.#interrupting.add(key);
    try {
      if (!(await this.#driverOf(session)?.interrupt?.(session, this.turns.of(session)))) throw tooLate;
    } finally {
      this.#interrupting.delete(key);
    }
    await attempt('recording an interrupt', () => this.#noteInterrupt(key, turnId));
    return `Interrupted ${titleOfSession(session)}.`;
  }

  /** A press on the phone can reach a new daemon before the agent's listener or server is connected again. */
  async #awaitReconnection(key: string, waitId: string): Promise<void> {
    while (performance.now() - this.#startedAt < reconnectMs) {
      const session = this.#sessionStore.session(key);
      const wait = session?.turn.waits.find(({id}) => id === waitId);
      if (!session || !wait || wait.since > performance.timeOrigin || this.obstacle(session, wait) === '') return;
      await delay(50);
    }
  }

  /** Records the interrupt itself, since most agents fire no hook for one. */
  #noteInterrupt(key: string, turnId: string): void {
    const session = this.#sessionStore.session(key);
    if (!session) return;
    const isSameTurn = isInTurn(session) && this.turns.of(session).id === turnId;
    const at = Date.now();
    // The agent's own evidence lags, and is given the same time to catch up as after a hook.
    const stopped = isSameTurn
      ? withTurn(reduce(session, {kind: 'interrupt'}, {id: turnId, at}), {lastEventAt: at})
      : session;
    this.#sessionStore.put({...stopped, queued: holdAll(stopped.queued)});
  }

  #driverOf({identity}: Session): AgentDriver | undefined {
    return this.#drivers.get(identity.agent);
  }
}
