// Polls cheaply between the tracker's passes for a sign that a pass is needed. One timer does all, since waking is costly.
import {isInTurn, type Session} from '../../core/session';
import {type Alarm, coalesce, createAlarm} from '../../system/coalesce';
import {attempt} from '../../system/log';
import type {Servers} from '../../tmux/servers';
import type {SessionStore} from '../record/session-store';
import {ActivityProbe} from './activity-probe';
import {hasExited, type Locator} from './locator';
import {type NewcomerCheck, watchForNewcomers} from './newcomers';

const glanceMs = 1000;
const lookAroundMs = 2000;
/** Timers ring a little late. */
const slackMs = 100;

export type ProcessWatcherParts = {
  sessionStore: SessionStore;
  servers: Servers;
  locator: Locator;
};

type ProcessWatcherPorts = {
  /** Whether any pane may have changed in a way that no hook reports. */
  mayHaveNewScreen: () => boolean;
  hasStalePane: (sessions: Session[]) => boolean;
  onMove: () => void;
  /** `hasNewcomer`: an agent may have started. */
  onNews: (hasNewcomer: boolean) => Promise<void>;
};

export class ProcessWatcher {
  readonly #parts: ProcessWatcherParts;
  readonly #ports: ProcessWatcherPorts;
  readonly #hasNewcomer: NewcomerCheck;
  readonly #alarm: Alarm = createAlarm(() => this.#wake());
  readonly #lookAroundOnce = coalesce(() => attempt('looking for new agents', () => this.#lookAround()));
  #activity = new ActivityProbe([], 0);
  #lookedAroundAt = 0;
  #isGlancing = false;

  constructor(parts: ProcessWatcherParts, ports: ProcessWatcherPorts) {
    this.#parts = parts;
    this.#ports = ports;
    this.#hasNewcomer = watchForNewcomers(parts.locator.tmux);
  }

  schedule(): void {
    this.#alarm.within(this.#isGlancing ? glanceMs : lookAroundMs);
  }

  /** A change to any of these files after `since` triggers a pass. */
  watch(files: string[], since: number): void {
    this.#activity = new ActivityProbe(files, since);
  }

  watchToo(files: string[], since: number): void {
    this.#activity.add(files, since);
  }

  /** Glancing is on while there is a turn, or an unseen end. */
  setGlancing(isGlancing: boolean): void {
    this.#isGlancing = isGlancing;
    this.schedule();
  }

  close(): void {
    this.#alarm.close();
  }

  #wake(): void {
    this.schedule();
    if (this.#isGlancing) void attempt('glancing at sessions', () => this.#glance());
    const now = performance.now();
    const canWait = this.#isGlancing && now + glanceMs < this.#lookedAroundAt + lookAroundMs + slackMs;
    if (canWait) return;
    this.#lookedAroundAt = now;
    void this.#lookAroundOnce();
  }

  /** Checks the sessions that are in a turn, without starting a process. */
  #glance(): void {
    const inTurn = this.#parts.sessionStore.sessions().filter(isInTurn);
    if (this.#activity.isBroken() || inTurn.some(hasExited) || this.#ports.hasStalePane(inTurn)) this.#ports.onMove();
  }

  /** Checks for a new agent, an idle agent that has exited, and a changed screen. */
  async #lookAround(): Promise<void> {
    const {sessionStore, servers} = this.#parts;
    if (servers.all().length === 0) return;
    const hasNewcomer = await this.#hasNewcomer();
    const hasLeaver = sessionStore.live().some(session => !isInTurn(session) && hasExited(session));
    if (hasNewcomer || hasLeaver || this.#ports.mayHaveNewScreen()) await this.#ports.onNews(hasNewcomer);
  }
}
