import os from 'node:os';
import type {Check} from '../core/check';
import {type Counts, countSessions} from '../core/items';
import {compareUrgency, type Row} from '../core/rows';
import type {Snapshot} from '../core/snapshot';
import {Intake} from '../ingest/intake';
import {Recorder} from '../ingest/recorder';
import {Controls} from '../steering/controls';
import {Listeners} from '../steering/listeners';
import {Waiters} from '../steering/waiters';
import {Ledger} from '../store/ledger';
import type {Store} from '../store/store';
import {readBuildFailure} from '../system/build';
import type {LoadedConfig} from '../system/config';
import {loadLiveConfig} from '../system/live-config';
import {attempt, logChange} from '../system/log';
import type {Badge} from '../tmux/status';
import {Navigator} from '../tracker/navigator';
import {Publisher} from '../tracker/publisher';
import {checkSilentAgents, listRows} from '../tracker/rows';
import {Servers} from '../tracker/servers';
import {Tracker} from '../tracker/tracker';
import {Alerter} from './alerter';
import {PostOffice} from './post-office';
import {RelayStation} from './relay';
import {Subscribers} from './subscribers';
import {WarmInbox} from './warm-inbox';

/** The daemon's parts, wired to each other. */
export class Daemon {
  readonly ledger: Ledger;
  readonly recorder: Recorder;
  readonly intake: Intake;
  readonly servers: Servers;
  readonly publisher: Publisher;
  readonly tracker: Tracker;
  readonly navigator: Navigator;
  readonly listeners: Listeners;
  readonly controls: Controls;
  readonly post: PostOffice;
  readonly relay: RelayStation;
  readonly alerter: Alerter;
  readonly subscribers: Subscribers;
  readonly warmInbox = new WarmInbox(() => this.settings.config.inbox.warm);
  settings: LoadedConfig = loadLiveConfig();
  #revision = 0;

  constructor(store: Store, onFault: (error: unknown) => void) {
    const ledger = new Ledger(store);
    this.ledger = ledger;
    this.recorder = new Recorder(ledger, () => this.settings.config.notifyd);
    this.intake = new Intake(this.recorder, store.receipts, {
      onConfigChange: () => this.reloadConfig(),
      onFault: error => {
        onFault(error);
        this.#announce();
      },
    });
    this.servers = new Servers(store.values);
    this.publisher = new Publisher(this.servers, () => this.#badge());
    this.listeners = new Listeners(ledger, {
      findSession: name => this.post.directory.findSession(name),
      hasEnded: name => this.post.directory.hasEnded(name, Date.now()),
      onChange: () => {
        this.subscribers.update();
        this.post.postman.poke();
      },
    });
    const waiters = new Waiters(ledger);
    const {servers, publisher, listeners} = this;
    this.tracker = new Tracker({
      ledger,
      servers,
      publisher,
      drain: () => this.intake.drainBriefly(),
      waiters,
      listeners,
    });
    this.controls = new Controls(ledger, this.recorder, this.tracker.links);
    this.post = new PostOffice(this);
    this.relay = new RelayStation(this, () => this.#announce());
    this.alerter = new Alerter(this);
    this.recorder.onRecorded(recorded => {
      for (const each of recorded) {
        void attempt('mail for a prompt', () => this.post.onPrompt(each));
        waiters.take(each);
      }
    });
    this.navigator = new Navigator(ledger, this.tracker, this.servers, this.relay);
    this.subscribers = new Subscribers(
      () => this.snapshot(),
      () => this.tracker.refresh(true),
    );
    ledger.onCommit(() => {
      this.#revision++;
      this.#announce();
    });
    this.tracker.onPass(() => this.subscribers.update());
  }

  get machine(): string {
    return this.settings.config.relay.machine || (os.hostname().split('.')[0] ?? '');
  }

  get problems(): string[] {
    const {fault} = this.intake;
    return [
      ...(fault ? [`Events cannot be stored (${fault}); they wait in the spool.`] : []),
      ...this.settings.problems,
      readBuildFailure(),
    ].filter(Boolean);
  }

  /** What only the running daemon can tell `ainb doctor`. */
  checks(): Check[] {
    return [
      ...[...this.tracker.links.values()].flatMap(link => link.checks?.() ?? []),
      ...checkSilentAgents(this.ledger.all(), this.tracker.world),
      ...this.alerter.checks(),
      ...this.relay.checks(),
    ];
  }

  reloadConfig(): void {
    this.settings = loadLiveConfig();
    this.alerter.review();
    this.relay.configure();
    logChange('config', this.settings.problems.join(' | ') || 'read');
    this.#announce();
  }

  /** Takes in all that was spooled, and checks it against tmux and the agents. */
  async catchUp(): Promise<void> {
    await this.intake.drain();
    await this.tracker.refresh(true);
  }

  rows(): Row[] {
    const {machine} = this;
    const pendingMail = this.ledger.store.mail.pending();
    const local = listRows(this.ledger.all(), this.tracker.world, session => ({
      machine,
      unreadMail: pendingMail.filter(({box}) => box === session.key).length,
      ...this.controls.abilities(session),
    }));
    return [...local, ...this.relay.rows()].sort(compareUrgency);
  }

  counts(): Counts {
    return this.relay.addCounts(countSessions(this.ledger.all()));
  }

  snapshot(): Snapshot {
    const rows = this.rows();
    return {rows, counts: countSessions(rows), problems: this.problems, revision: this.#revision};
  }

  #badge(): Badge {
    const warning =
      (this.intake.fault && '(cannot store)') ||
      (this.settings.problems.length > 0 && '(config error)') ||
      (readBuildFailure() && '(update failed)');
    return {...this.counts(), warning};
  }

  #announce(): void {
    void this.publisher.push();
    this.subscribers.update();
  }
}
