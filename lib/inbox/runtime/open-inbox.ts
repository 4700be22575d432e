import os from 'node:os';
import {explain, messageOf, Problem} from '../../basics/errors';
import type {DaemonClient} from '../../protocol/client';
import {settleWithin} from '../../system/coalesce';
import {notePainted} from '../model/drawn';
import {type Effect, isUndoable} from '../model/effect';
import type {Input, News} from '../model/input';
import {canonicalName} from '../model/key-names';
import {layoutOfLocale} from '../model/layouts';
import {outOfReach} from '../model/marked';
import {createState, type State} from '../model/state';
import {update} from '../model/update';
import {openScreen, type Screen, type TerminalStreams} from '../terminal/screen';
import {view} from '../view/view';
import {Colours} from './colours';
import {readDrafts, readDraftsVersion, saveClosedBox, saveDrafts} from './draft-file';
import {type Handover, runEditor} from './editor';
import {type Caller, perform} from './effects';
import {createFeed} from './feed';
import {type Outing, runOuting} from './job';
import {readIsByProject, saveIsByProject} from './preferences';
import {UndoableActs} from './undoable';

type InboxOptions = {
  streams: TerminalStreams;
  caller: Caller;
  isPopup: boolean;
  isAscii: boolean;
  hasColour: boolean;
  /** The first attempt may start a daemon; a later one must not undo the user's `daemon stop`. */
  connect: (isFirst: boolean) => Promise<DaemonClient>;
  /** For the warm inbox, which cannot run a program on a borrowed terminal. It closes after this call. */
  handOver?: (state: State, outing: Outing | null) => void;
  /** The state that the warm inbox handed over. */
  handover?: Handover | undefined;
};

const tickMs = 500;
const reconnectMs = 500;
/** The first frame waits this long for its rows, so that an empty inbox does not flash by. */
const firstFrameMs = 200;
/** Closing waits this long for undoable effects, and for a prompt's reply, which deletes its draft. */
const lastReplyMs = 2000;
/** Closing waits this long for tmux to hold its key back from the pane below. */
const holdKeyMs = 1000;

/** One open inbox: keys and the daemon's news go in, frames and requests come out. */
export class OpenInbox {
  readonly ended: Promise<void>;
  readonly #options: InboxOptions;
  readonly #screen: Screen;
  readonly #openedAt = Date.now();
  readonly #ticker: NodeJS.Timeout;
  #settle: (error?: unknown) => void = () => {};
  #state: State;
  #daemon: {client: DaemonClient; feed: (state: State) => void} | null = null;
  readonly #undoable = new UndoableActs();
  readonly #colours = new Colours(() => this.#drawSoon());
  #closingTimer: NodeJS.Timeout | undefined;
  #typedAhead: Input[] = [];
  #draftsVersion = readDraftsVersion();
  #unfinished: Promise<unknown> = Promise.resolve();
  #lastKey = '';
  #isDrawDue = false;
  #isClosing = false;
  #isClosed = false;

  constructor(options: InboxOptions) {
    this.#options = options;
    this.ended = new Promise((resolve, reject) => {
      this.#settle = error => (error ? reject(error) : resolve());
    });
    this.#screen = openScreen(options.streams, options.hasColour, input => this.#dispatch(input));
    const settings = {isPopup: options.isPopup, isAscii: options.isAscii, userHome: os.homedir()};
    this.#state = {
      ...createState(settings, this.#screen.size(), Date.now()),
      drafts: readDrafts(),
      isByProject: readIsByProject(),
      layout: layoutOfLocale(process.env.LANG ?? ''),
      ...options.handover?.view,
    };
    this.#ticker = setInterval(() => this.#receive({kind: 'tick'}), tickMs);
    options.streams.input.on('end', () => this.close()).on('error', () => this.close());
    options.streams.output.on('error', () => this.close());
    if (options.handover?.outing) this.#stepOut(options.handover.outing);
    else if (options.handover) void this.#perform({kind: 'editor'});
    void this.#connect(true);
  }

  close(error?: unknown): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#ticker);
    clearTimeout(this.#closingTimer);
    this.#colours.close();
    this.#daemon?.client.close();
    try {
      this.#screen.close();
    } catch {
      // The terminal has gone, so there is nothing left to restore.
    }
    this.#settle(error);
  }

  async #connect(isFirst: boolean): Promise<void> {
    if (this.#isClosed) return;
    const lose = (reason: string): void => {
      this.#daemon = null;
      this.#receive({kind: 'offline', reason: isFirst || !this.#state.offline ? reason : this.#state.offline});
      setTimeout(() => void this.#connect(false), reconnectMs).unref();
    };
    try {
      const client = await this.#options.connect(isFirst);
      if (this.#isClosed) return client.close();
      this.#daemon = {client, feed: createFeed(client, news => this.#receive(news))};
      client.onPush = push => push.push === 'snapshot' && this.#receive({kind: 'snapshot', snapshot: push.snapshot});
      client.onClose = () => lose('The daemon has stopped.');
      // A failure here closes the connection, which is handled above.
      client.request('subscribe', {isInbox: true}).catch(() => {});
    } catch (error) {
      lose(explain(error));
    }
  }

  #receive(news: News): void {
    this.#dispatch({...news, now: Date.now()});
  }

  #dispatch(input: Input): void {
    if (this.#isClosed || (this.#isClosing && ['key', 'paste', 'click'].includes(input.kind))) return;
    const isWaiting = !this.#state.snapshot && !this.#state.offline && Date.now() - this.#openedAt < firstFrameMs;
    if (isWaiting && (input.kind === 'key' || input.kind === 'paste')) return void this.#typedAhead.push(input);
    try {
      if (input.kind === 'key') this.#lastKey = canonicalName(input.name);
      this.#followDrafts();
      const {state, effects} = update(this.#state, input);
      if (state.isByProject !== this.#state.isByProject) saveIsByProject(state.isByProject);
      this.#state = this.#withDraftsSaved(state);
      for (const effect of effects) {
        const done = this.#perform(effect, input.kind === 'key' || input.kind === 'quiet' ? this.#lastKey : '');
        if (effect.kind === 'prompt' || effect.kind === 'start' || isUndoable(effect))
          this.#unfinished = Promise.all([this.#unfinished, done]).then(() => {});
      }
      this.#daemon?.feed(this.#state);
      this.#watchClosing();
    } catch (error) {
      this.close(error);
    }
    for (const key of this.#typedAhead.splice(0)) this.#dispatch(key);
    this.#drawSoon();
  }

  /** Reloads drafts that another inbox has changed, unless a box is open. */
  #followDrafts(): void {
    const version = readDraftsVersion();
    if (version === this.#draftsVersion || this.#state.mode.kind === 'compose') return;
    this.#draftsVersion = version;
    this.#state = {...this.#state, drafts: readDrafts()};
  }

  #withDraftsSaved(state: State): State {
    try {
      if (state.drafts !== this.#state.drafts) saveDrafts(this.#state.drafts, state.drafts);
      saveClosedBox(this.#state, state);
      return state;
    } catch (error) {
      const notice = `The draft cannot be stored, and is kept only while the inbox is open: ${messageOf(error)}`;
      return {...state, notice};
    }
  }

  #edit(): void {
    const {mode} = this.#state;
    if (mode.kind !== 'compose') return;
    if (this.#handOver(null)) return;
    const text = this.#screen.lend(() => runEditor(mode.text));
    this.#receive({kind: 'edited', text});
  }

  #stepOut(outing: Outing): void {
    if (this.#isClosed || this.#isClosing || this.#handOver(outing)) return;
    this.#screen.lend(() => runOuting(outing));
    this.#receive({kind: 'returned'});
  }

  /** Returns false if this inbox has its terminal to itself. */
  #handOver(outing: Outing | null): boolean {
    const {handOver} = this.#options;
    handOver?.(this.#state, outing);
    if (handOver) this.close();
    return !!handOver;
  }

  /** Timers run before waiting input is read, so after a stall the terminal gets one more turn to keep the inbox open. */
  #watchClosing(): void {
    clearTimeout(this.#closingTimer);
    const {closesAt} = this.#state;
    const tellQuiet = (): void => this.#receive({kind: 'quiet'});
    if (closesAt !== null && !this.#isClosing)
      this.#closingTimer = setTimeout(() => setImmediate(tellQuiet), closesAt - Date.now());
  }

  /** Inputs that arrive together share one frame. */
  #drawSoon(): void {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    queueMicrotask(() => {
      this.#isDrawDue = false;
      try {
        if (this.#isClosed) return;
        const frame = view(this.#state);
        this.#screen.draw(this.#options.hasColour ? this.#colours.paint(frame) : frame, this.#state.snapshot?.theme);
        this.#state = notePainted(this.#state, frame, Date.now());
      } catch (error) {
        this.close(error);
      }
    });
  }

  async #quit(caller: Caller): Promise<void> {
    this.#isClosing = true;
    const isAbovePane = this.#options.isPopup && caller.key !== '';
    const held = isAbovePane && this.#daemon?.client.request('hold-key', {caller}, holdKeyMs).catch(() => {});
    await settleWithin(lastReplyMs, Promise.all([this.#unfinished, held]));
    this.close();
  }

  /** `key` is the key that caused the effect, if any. */
  async #perform(effect: Effect, key = ''): Promise<void> {
    const caller = {...this.#options.caller, key};
    if (effect.kind === 'quit') return this.#quit(caller);
    try {
      if (effect.kind === 'editor') return this.#edit();
      if (!this.#daemon) throw new Problem(`${outOfReach}, so nothing was done.`, 'Run `ainb daemon start`.');
      const {client} = this.#daemon;
      if (effect.kind === 'job') {
        const {command} = await client.request('job-command', {...effect, hasTerminal: true});
        return this.#stepOut({command, reports: effect.job.kind === 'merge' || effect.job.kind === 'pr'});
      }
      const news = await (isUndoable(effect)
        ? this.#undoable.perform(effect, client)
        : perform(effect, client, caller, this.#screen));
      if (news) this.#receive(news);
    } catch (error) {
      this.#receive({kind: 'refused', effect, text: explain(error)});
    }
  }
}
