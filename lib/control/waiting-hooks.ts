import {findAgent} from '../agents';
import {isProbe} from '../agents/own';
import type {Session} from '../core/session';
import {type HeldHook, holdEarlierHooks, holdHook} from '../protocol/hook-pipes';
import {openReply} from '../protocol/pipes';
import type {Locator} from '../sessions/observe/locator';
import type {Recorded} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';

/** A session with no terminal would stall. A background one is opened from anywhere, so its subagent's dialog must show. */
function mayWait(session: Session, actor: string): boolean {
  const {agent, isAttended} = session.identity;
  return isAttended || (actor === '' && !!findAgent(agent)?.isInBackground?.(session));
}

/** True unless it is certain that no client shows the session's pane. */
function mayBeOnShow(session: Session, locator: Locator): boolean {
  const pane = locator.surePaneOf(session);
  return !pane || locator.tmux.isSilent(pane.socket) || locator.tmux.sightOf(pane) !== 'hidden';
}

/**
 * The hooks that wait for a decision (hooks/ask.sh). A hook prints only a line that it is sent, so closing its pipe
 * decides nothing. A hook outlives the daemon, and the next daemon takes it over.
 */
export class WaitingHooks {
  readonly #sessionStore: SessionStore;
  readonly #held = new Map<string, {key: string; hook: HeldHook}>();

  constructor(sessionStore: SessionStore) {
    this.#sessionStore = sessionStore;
  }

  /** Holds the hooks that an earlier daemon held, if their requests still wait. */
  takeOver(): void {
    const sessions = this.#sessionStore.sessions();
    for (const hook of holdEarlierHooks()) {
      const session = sessions.find(({key}) => this.#isWaiting(key, hook.waitId));
      if (session) this.#held.set(hook.waitId, {key: session.key, hook});
      else hook.close();
    }
  }

  /** Lets go of each hook whose request is no longer waiting. */
  releaseAnswered(): void {
    for (const [waitId, {key}] of this.#held) if (!this.#isWaiting(key, waitId)) this.#release(waitId);
  }

  /** Some dialogs, such as a subagent's, stay hidden while their hook waits. So that hook is let go once someone may look at the pane. */
  releaseWatched(locator: Locator): void {
    for (const [waitId, {key, hook}] of this.#held) {
      const session = this.#sessionStore.session(key);
      if (hook.hidesDialog && (!session || mayBeOnShow(session, locator))) this.#release(waitId);
    }
  }

  /** Holds the hook of a request that the inbox can answer, and lets any other go at once. */
  take({id, event, signal, key}: Recorded): void {
    const name = event.origin?.reply;
    if (!name) return;
    const session = this.#sessionStore.session(key ?? '');
    const isAnswerable = session && signal.kind === 'wait' && !event.isCut && this.#isWaiting(session.key, id);
    if (isAnswerable && mayWait(session, signal.actor)) {
      const hook = holdHook(name, id, signal.actor !== '' || !!findAgent(event.agent)?.hookHidesDialog);
      if (hook) return void this.#held.set(id, {key: session.key, hook});
    }
    const pipe = openReply(name);
    void pipe?.send(isProbe(event) ? `wait\n${event.sessionId}` : '').then(pipe.close);
  }

  hidesDialogOf({turn}: Session): boolean {
    return turn.waits.some(({id}) => this.#held.get(id)?.hook.hidesDialog);
  }

  has(waitId: string): boolean {
    return this.#held.has(waitId);
  }

  /** Returns false if the hook has gone, as it does on No or Esc in the pane. */
  async reply(waitId: string, output: unknown): Promise<boolean> {
    const hook = this.#held.get(waitId)?.hook;
    this.#held.delete(waitId);
    const isSent = (await hook?.send(JSON.stringify(output))) ?? false;
    hook?.close();
    return isSent;
  }

  #release(waitId: string): void {
    this.#held.get(waitId)?.hook.close();
    this.#held.delete(waitId);
  }

  #isWaiting(key: string, waitId: string): boolean {
    return this.#sessionStore.session(key)?.turn.waits.some(wait => wait.id === waitId) ?? false;
  }
}
