import type {Drivers} from '../agents/agent';
import type {PhoneService} from '../alerts/phone/service';
import type {AlertService} from '../alerts/service';
import type {Archive} from '../archive/archive';
import type {ChangeService} from '../changes/service';
import type {LiveSettings} from '../config/live-config';
import type {Controls} from '../control/controls';
import type {Jumps} from '../control/jumps';
import type {Listeners} from '../control/listeners';
import type {PromptQueue} from '../control/queue';
import type {Resumer} from '../control/resume';
import type {Waiters} from '../control/waiters';
import type {WaitingHooks} from '../control/waiting-hooks';
import type {Intake} from '../ingest/intake';
import type {BranchService} from '../landing/branches/service';
import type {CheckService} from '../landing/checks';
import type {PullRequestService} from '../landing/github/service';
import type {Finisher} from '../lifecycle/finisher';
import type {Restorer} from '../lifecycle/restorer';
import type {Starter} from '../lifecycle/starter';
import type {Accounts} from '../mail/accounts';
import type {Directory} from '../mail/directory';
import type {MailService} from '../mail/service';
import type {RelayService} from '../relay/service';
import type {ReportService} from '../reports/service';
import type {MarkService} from '../sessions/list/marks';
import type {Overview} from '../sessions/list/overview';
import type {Locator} from '../sessions/observe/locator';
import type {Tracker} from '../sessions/observe/tracker';
import type {Recorder} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import type {BadgePublisher} from '../tmux/badge';
import type {Servers} from '../tmux/servers';
import type {Dispatch} from './dispatch/route';
import type {Subscribers} from './subscribers';
import type {WarmInbox} from './warm-inbox';

/**
 * Everything that wire.ts builds. Only the files in daemon/ see this type, and each of them picks the parts that it
 * uses. A part itself is given just what it needs.
 */
export type Parts = {
  settings: LiveSettings;
  sessionStore: SessionStore;
  recorder: Recorder;
  intake: Intake;
  servers: Servers;
  locator: Locator;
  directory: Directory;
  listeners: Listeners;
  waitingHooks: WaitingHooks;
  drivers: Drivers;
  tracker: Tracker;
  controls: Controls;
  queue: PromptQueue;
  reports: ReportService;
  changes: ChangeService;
  branches: BranchService;
  checks: CheckService;
  pullRequests: PullRequestService;
  accounts: Accounts;
  mail: MailService;
  relay: RelayService;
  overview: Overview;
  marks: MarkService;
  jumps: Jumps;
  waiters: Waiters;
  starter: Starter;
  archive: Archive;
  finisher: Finisher;
  resumer: Resumer;
  restorer: Restorer;
  alerts: AlertService;
  phone: PhoneService;
  badge: BadgePublisher;
  subscribers: Subscribers;
  warmInbox: WarmInbox;
  dispatch: Dispatch;
  /** Stores all that was spooled, and then checks the sessions against tmux and the agents. */
  catchUp: () => Promise<void>;
};

export type Uses<Names extends keyof Parts> = Pick<Parts, Names>;
