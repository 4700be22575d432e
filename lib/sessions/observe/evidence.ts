import type {Drivers, Observation} from '../../agents/agent';
import {type Entry, isSession} from '../../core/entries';
import {isInTurn, type Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {asAgentSeesIt} from '../../core/stalls';
import {attempt} from '../../system/log';
import {DialogWatch, showsDialog} from './dialog-watch';
import type {Locator} from './locator';
import {RetryWatch} from './retry-watch';

/** `lastEvent` is the entry's latest event at the time when the evidence was read. */
export type Evidence = {signals: Signal[]; lastEvent: string};

const suspended = 'It is suspended; type fg in its pane';

/** An interrupt from the inbox has a time and no id. */
export function lastEventOf(entry: Entry): string {
  return isSession(entry) ? `${entry.turn.lastEventId} ${entry.turn.lastEventAt}` : entry.item.id;
}

function isUnheard({identity: {kind}}: Session): boolean {
  return kind === 'placeholder' || kind === 'stand-in';
}

/** Reads what the processes, the panes and the agents' own files say of each entry. It changes no entry. */
export class EvidenceReader {
  readonly #locator: Locator;
  readonly #drivers: Drivers;
  readonly #dialogs = new DialogWatch();
  readonly #retries = new RetryWatch();
  /** One client's pane is then the guess for several agents in containers, and shows only one of them. */
  #hasSeveralGuesses = false;

  constructor(locator: Locator, drivers: Drivers) {
    this.#locator = locator;
    this.#drivers = drivers;
  }

  /** By the entry's key. */
  async gather(live: Entry[], placeholders: Session[]): Promise<Map<string, Evidence>> {
    const evidence = new Map<string, Evidence>();
    const note = (entry: Entry, signals: Signal[]): void =>
      void evidence.set(entry.key, {signals, lastEvent: lastEventOf(entry)});
    for (const entry of live) if (this.#locator.hasEnded(entry)) note(entry, [{kind: 'end', isReplaced: false}]);
    const running = live.filter(isSession).filter(({key}) => !evidence.has(key));
    for (const [agentId, driver] of this.#drivers)
      void attempt(`${agentId} evidence`, () =>
        driver.follow?.(running.filter(each => each.identity.agent === agentId)),
      );
    const all = [...running, ...placeholders];
    this.#hasSeveralGuesses =
      running.filter(session => session.place.sandbox && !this.#locator.surePaneOf(session)).length > 1;
    for (const watch of [this.#dialogs, this.#retries]) watch.follow(all);
    const work = all.map(session => {
      const includesRequests = isUnheard(session) && !running.some(other => this.#mayShow(session, other));
      const topic = `${session.identity.agent} evidence`;
      return attempt(topic, async () => note(session, await this.#read(session, includesRequests)));
    });
    await Promise.all(work);
    return evidence;
  }

  /** True if one of these may have drawn a dialog since the last pass. */
  wantsLook(sessions: Session[]): boolean {
    const now = Date.now();
    return sessions.some(session => this.#dialogs.wantsLook(session, () => this.#observe(session).pane, now));
  }

  /**
   * The request on a placeholder's screen may be that of a session which counts already: one whose pane is not known,
   * or one on a shared server, which any number of panes can show.
   */
  #mayShow(placeholder: Session, session: Session): boolean {
    if (session.identity.agent !== placeholder.identity.agent || !isInTurn(session) || isUnheard(session)) return false;
    return (session.place.isShared && session.place.cwd === placeholder.place.cwd) || !this.#locator.paneOf(session);
  }

  async #read(given: Session, includesRequests: boolean): Promise<Signal[]> {
    const session = asAgentSeesIt(given);
    const {turn, identity} = session;
    const isSuspended = this.#locator.isSuspended(session);
    if (isSuspended && turn.state === 'working') return [{kind: 'stall', cause: suspended, retryAt: null}];
    if (turn.stall?.cause === suspended) return [{kind: 'stall-end'}];
    const observation = this.#observe(session);
    const dialog = await this.#dialogs.see(session, observation, includesRequests);
    if (dialog || isUnheard(session) || showsDialog(session)) return dialog ? [dialog] : [];
    const driver = this.#drivers.get(identity.agent);
    const running = driver?.findBackground?.(session, observation.now);
    const signal = (await driver?.observe(session, observation)) ?? (await this.#retries.see(session, observation));
    return [...(running ? [{kind: 'seen-background', running} as const] : []), ...(signal ? [signal] : [])];
  }

  #observe(session: Session): Observation {
    const found = this.#hasSeveralGuesses ? this.#locator.surePaneOf(session) : this.#locator.paneOf(session);
    // What a silent server last said of its pane is no evidence now.
    const pane = found && !this.#locator.tmux.isSilent(found.socket) ? found : null;
    return {now: Date.now(), pane, readScreen: async () => (pane ? this.#locator.tmux.capture(pane, 'plain') : '')};
  }
}
