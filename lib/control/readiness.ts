import {findAgent} from '../agents';
import type {Drivers} from '../agents/agent';
import {Problem} from '../basics/errors';
import {isInTurn, type Session} from '../core/session';
import {stateForScripts} from '../protocol/data/waiting';
import type {Controls} from './controls';
import {cannotTake} from './queue';
import type {Resumer} from './resume';
import {longestWaitMs, type Waiters} from './waiters';

type ReadinessParts = {
  controls: Controls;
  drivers: Drivers;
  resumer: Resumer;
  waiters: Waiters;
  findLatest: (key: string) => Session;
};

/** Our code inside an agent reconnects within five seconds of losing its daemon. */
const listensWithinMs = 8000;

/** Waits for an agent that is still starting, or reconnecting, before a command prompts or interrupts it. */
export class Readiness {
  readonly #parts: ReadinessParts;

  constructor(parts: ReadinessParts) {
    this.#parts = parts;
  }

  /** Returns false if the session may take a prompt later, and throws if it never will. */
  takesPrompt(session: Session): boolean {
    const {controls, drivers, resumer} = this.#parts;
    const {identity, turn, queued} = session;
    const {name} = identity;
    const agent = findAgent(identity.agent);
    if (resumer.isOnItsWay(session)) return false;
    if (turn.state === 'gone')
      throw new Problem(`${name} has gone, so nothing was sent.`, `\`ainb jump ${name}\` offers to resume it.`);
    if (!drivers.get(identity.agent)?.prompt)
      throw new Problem(`${agent?.label ?? identity.agent} takes no prompt from outside.`, 'Type it in its pane.');
    const {canPrompt, canQueue} = controls.abilities(session);
    if (canPrompt || canQueue) return true;
    if (identity.kind === 'stand-in' && turn.state === 'blocked')
      throw new Problem(`${name} is blocked, so nothing was sent: ${turn.summary}`, 'Answer it in its pane.');
    if (identity.kind === 'stand-in' && agent?.showsFromFirstPrompt && queued.length === 0)
      throw new Problem(
        `${agent.label} takes prompts from outside only after its first.`,
        'Give that one to `ainb new`, or type it in its pane.',
      );
    return false;
  }

  /** Resolves when the client should ask again. Nothing is sent here, so a command that was stopped meanwhile sends nothing. */
  async awaitPromptable({key}: Session, mayWait: boolean): Promise<null> {
    if (!mayWait) throw cannotTake();
    const {waiters, findLatest} = this.#parts;
    const isReady = await waiters.until(() => this.takesPrompt(findLatest(key)) || null, listensWithinMs);
    const session = findLatest(key);
    const {resumedIn, turn} = session;
    const isJustResumed = !!resumedIn && turn.state === 'idle' && Date.now() - turn.since < longestWaitMs;
    if (isReady || this.#isStarting(session) || isJustResumed) return null;
    throw new Problem(
      `${session.identity.name} cannot take a prompt from here, so nothing was sent.`,
      '`ainb doctor` may say why.',
    );
  }

  /** If a prompt is on its way to the agent, resolves once its turn has begun. */
  async awaitComingTurn({key}: Session): Promise<Session> {
    const {waiters, findLatest} = this.#parts;
    const findSteady = (): Session | null => {
      const session = findLatest(key);
      const isComing = !isInTurn(session) && stateForScripts(session, Date.now()) === 'working';
      return isComing || this.#isStarting(session) ? null : session;
    };
    return (await waiters.until(findSteady)) ?? findLatest(key);
  }

  #isStarting(session: Session): boolean {
    if (this.#parts.resumer.isOnItsWay(session)) return true;
    const {identity, turn} = session;
    return identity.kind === 'stand-in' && (turn.state === 'working' || Date.now() - turn.since < longestWaitMs);
  }
}
