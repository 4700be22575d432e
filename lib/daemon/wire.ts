// Builds the daemon's parts, each from those above it. An earlier part notifies a later one through
// a function in after-commit.ts, which runs only once all are built.

import {configureAgents, createDrivers} from '../agents';
import {PhoneService} from '../alerts/phone/service';
import {AlertService} from '../alerts/service';
import {Archive} from '../archive/archive';
import {ChangeService} from '../changes/service';
import {LiveSettings} from '../config/live-config';
import {Controls} from '../control/controls';
import {Jumps} from '../control/jumps';
import {Listeners} from '../control/listeners';
import {PromptQueue} from '../control/queue';
import {Resumer} from '../control/resume';
import {Waiters} from '../control/waiters';
import {WaitingHooks} from '../control/waiting-hooks';
import {Intake} from '../ingest/intake';
import * as archivedRows from '../lifecycle/archived-rows';
import {Finisher} from '../lifecycle/finisher';
import {RecentFolders} from '../lifecycle/folders';
import {Forker} from '../lifecycle/forker';
import {Restorer} from '../lifecycle/restorer';
import {Starter} from '../lifecycle/starter';
import {Accounts} from '../mail/accounts';
import {Directory} from '../mail/directory';
import {MailService} from '../mail/service';
import {RelayService} from '../relay/service';
import {ReportService} from '../reports/service';
import {MarkService} from '../sessions/list/marks';
import {Overview} from '../sessions/list/overview';
import {Locator} from '../sessions/observe/locator';
import {Tracker} from '../sessions/observe/tracker';
import {Recorder} from '../sessions/record/recorder';
import {SessionStore} from '../sessions/record/session-store';
import {dayMs} from '../store/retention';
import type {Tables} from '../store/tables';
import {BadgePublisher} from '../tmux/badge';
import {Navigator} from '../tmux/navigator';
import {Servers} from '../tmux/servers';
import {TmuxSnapshot} from '../tmux/snapshot';
import {
  afterCommit,
  afterConfigChange,
  afterListenerAttach,
  afterPass,
  afterRecord,
  afterRemoteRowsChange,
  lookAround,
  showChanges,
  showRows,
} from './after-commit';
import {createDispatch} from './dispatch/dispatch';
import type {Dispatch} from './dispatch/route';
import type {Parts} from './parts';
import {phoneReach} from './phone-reach';
import {createRoutes} from './routes';
import {ownPeer} from './server';
import {Sidebars} from './sidebars';
import {Subscribers} from './subscribers';
import {WarmInbox} from './warm-inbox';
import {describeLanding, wireLanding} from './wire-landing';
import {wireTurns} from './wire-turns';

export function wireDaemon(tables: Tables, onFault: (error: unknown) => void): Parts {
  const settings = new LiveSettings();
  configureAgents(settings.config.agents);

  const sessionStore = new SessionStore(tables, committed => afterCommit(parts, committed));

  // The ways to reach an agent.
  const directory = new Directory(sessionStore);
  const listeners = new Listeners(sessionStore, {
    findSession: name => directory.findSession(name),
    hasEnded: name => directory.hasEnded(name, Date.now()),
    afterAttach: () => afterListenerAttach(parts),
  });
  const waitingHooks = new WaitingHooks(sessionStore);
  const drivers = createDrivers({
    waitingHooks,
    listeners,
    schedule: (delayMs, key) => parts.tracker.schedule(delayMs, key),
  });

  // Events come in, and are committed.
  const recorder = new Recorder(
    sessionStore,
    () => settings.config.notifyd,
    {beforeCommit: recorded => parts.reports.take(recorded), afterCommit: recorded => afterRecord(parts, recorded)},
    drivers,
  );
  const intake = new Intake(recorder, tables.readPositions, {
    onConfigChange: () => afterConfigChange(parts),
    onFault: error => {
      onFault(error);
      showChanges(parts);
      parts.relay.links.visitors.schedule();
    },
  });
  const {drain} = intake;

  // Answers and prompts go out.
  const controls = new Controls(sessionStore, recorder, drivers);
  const queue = new PromptQueue({
    sessionStore,
    recorder,
    controls,
    drivers,
    drain,
    beforeForeignPrompt: (key, author) => parts.mail.delivery.noteForeignPrompt(key, author),
  });

  // What the agents have said and changed.
  const reports = new ReportService({sessionStore, drivers});
  const changes = new ChangeService({
    sessionStore,
    afterCountChange: () => showRows(parts),
    afterCount: (top, stamp) => parts.branches.noteStamp(top, stamp),
  });

  // What tmux, the processes and the agents' own files say.
  const servers = new Servers(tables.values);
  const locator = new Locator(
    new TmuxSnapshot(
      servers,
      () => parts.tracker.schedule(),
      client => parts.relay.links.visitors.sightOf(client),
    ),
  );
  const tracker = new Tracker({
    sessionStore,
    servers,
    locator,
    recorder,
    drivers,
    hidesDialog: session => waitingHooks.hidesDialogOf(session),
    drain: () => intake.drainBriefly(),
    afterPass: isWhole => afterPass(parts, isWhole),
    scriptedLifeMs: () => settings.config.notifyd.scripted_minutes * 60_000,
  });

  // Mail, and other machines.
  const accounts = new Accounts({sessionStore, recorder, tracker, locator, directory});
  const mail = new MailService({sessionStore, recorder, directory, listeners, controls, settings, drain});
  const relay: RelayService = new RelayService({
    sessionStore,
    settings,
    directory,
    mail,
    listeners,
    local: {
      entries: () => overview.localEntries(),
      rowsOf: entries => overview.rowsOf(entries),
      startOffers: () => ({installed: folders.agents(), folders: folders.list()}),
      storageFault: () => intake.fault,
      phone: () => phone.describe(),
    },
    afterRowsChange: () => afterRemoteRowsChange(parts),
    afterItemsChange: changed => alerts.followItems(changed),
    afterSightChange: () => void tracker.refresh(false),
  });

  const history = wireTurns({settings, sessionStore, changes, intake, mail});

  // Starting, finishing and restoring agents.
  const catchUp = (): Promise<void> => drain().then(() => tracker.refresh(true));
  const navigator = new Navigator(locator.tmux, servers);
  const folders = new RecentFolders(sessionStore, locator.tmux, settings);
  const starter = new Starter({sessionStore, settings, directory, navigator, mail, folders});
  const forker = new Forker({
    changes,
    turns: history.turns,
    starter,
    mail,
    readConversation: (key, before) => reports.conversation(key, before, ''),
  });
  const resumer = new Resumer(sessionStore, locator, settings);
  const restorer = new Restorer({sessionStore, locator, servers, navigator, resumer, catchUp});
  const archive = new Archive({
    keptMs: () => (settings.mayBeSaving ? 0 : settings.config.worktrees.archive_days * dayMs),
    hideRows: entry => archivedRows.hideRows(sessionStore, entry),
    showRows: entry => archivedRows.showRows({sessionStore, directory}, entry),
  });
  const startsUnderWay = starter.underWay;
  const finisher = new Finisher({
    sessionStore,
    settings,
    locator,
    servers,
    resumer,
    restorer,
    archive,
    startsUnderWay,
    catchUp,
  });

  const landing = wireLanding({settings, sessionStore, recorder, changes, servers, locator, tracker, relay}, () =>
    showRows(parts),
  );

  // What the user sees and does.
  const overview: Overview = new Overview({
    sessionStore,
    locator,
    settings,
    extras: session => ({
      ...controls.abilities(session),
      changes: changes.countOf(session),
      landing: describeLanding(landing, session),
      hasConversation: reports.hasConversation(session),
      isLost: restorer.isOffered(session),
    }),
    startOffers: () => ({installed: folders.agents(), folders: folders.list()}),
    otherMachines: relay,
    inboxProblems: () => [...relay.linkProblems(), ...phone.problems()],
    storageFault: () => intake.fault,
  });
  const dispatch = ((name, params, peer) => answer(name, params, peer)) as Dispatch;
  const marks = new MarkService(sessionStore, relay);
  const jumps = new Jumps({sessionStore, locator, tracker, navigator, resumer, otherMachines: relay});
  const phone: PhoneService = new PhoneService({
    ...phoneReach({relay, dispatch}),
    values: tables.values,
    settings: () => settings.config.alerts,
    rows: () => overview.rows(),
    clients: () => locator.tmux.clients,
    refresh: () => tracker.refresh(false),
    afterChange: () => showRows(parts),
  });
  const alerts: AlertService = new AlertService({
    sessionStore,
    settings,
    servers,
    locator,
    tracker,
    rows: () => overview.rows(),
    drain,
    phone,
    isWatchedOnHost: async key => !!relay.findRow(key)?.isLinked && dispatch('is-watched', {key}, ownPeer),
  });
  const badge = new BadgePublisher(servers, {
    badge: () => overview.badge(),
    markers: socket => tracker.windowStates(socket),
  });
  const subscribers: Subscribers = new Subscribers(
    () => overview.snapshot(),
    () => lookAround(parts),
  );
  const warmInbox = new WarmInbox(() => settings.config.inbox.warm);
  const sidebars = new Sidebars({servers, navigator, badge, subscribers, dispatch});

  const parts: Parts = {
    settings,
    sessionStore,
    recorder,
    intake,
    directory,
    listeners,
    waitingHooks,
    drivers,
    controls,
    queue,
    reports,
    changes,
    ...history,
    ...landing,
    servers,
    locator,
    tracker,
    accounts,
    mail,
    relay,
    overview,
    marks,
    jumps,
    waiters: new Waiters(),
    starter,
    forker,
    archive,
    finisher,
    resumer,
    restorer,
    alerts,
    phone,
    badge,
    subscribers,
    warmInbox,
    sidebars,
    dispatch,
    catchUp,
  };
  const answer = createDispatch(parts, createRoutes(parts));
  return parts;
}
