// A machine's mail and alerts in the test's own process: real SQLite and the real recorder, with a mock clock and no
// daemon or tmux. The clock is global, so these tests must be serial.
import './scratch-home.js';
import {mock} from 'node:test';
import {command} from '../../dist/alerts/command.js';
import {PhoneService} from '../../dist/alerts/phone/service.js';
import {AlertService} from '../../dist/alerts/service.js';
import {parseConfig} from '../../dist/config/config.js';
import {describeHeldMail} from '../../dist/control/held-request.js';
import {applyMark} from '../../dist/core/items.js';
import {plainRequest} from '../../dist/core/signal.js';
import {Directory} from '../../dist/mail/directory.js';
import {MailService} from '../../dist/mail/service.js';
import {ownEvent} from '../../dist/protocol/envelope.js';
import {toRow} from '../../dist/sessions/list/rows.js';
import {Locator} from '../../dist/sessions/observe/locator.js';
import {Recorder} from '../../dist/sessions/record/recorder.js';
import {SessionStore} from '../../dist/sessions/record/session-store.js';
import {openTables} from '../../dist/store/tables.js';
import {Servers} from '../../dist/tmux/servers.js';
import {TmuxSnapshot} from '../../dist/tmux/snapshot.js';
import {payload} from './recordings.js';

const startOfTest = Date.parse('2027-01-31T12:00Z');
const stepMs = 100;
const clocked = new WeakSet();

const runPromises = () => new Promise(resolve => setImmediate(resolve));

/** Moves the clock in small steps, so that a timer that another timer sets also fires on time. */
export const advance = async ms => {
  await runPromises();
  for (let left = ms; left > 0; left -= stepMs) {
    mock.timers.tick(Math.min(left, stepMs));
    await runPromises();
  }
};

/** From now on, the code under test takes this moment for the start of the daemon. */
export const markDaemonStart = () =>
  Object.defineProperty(performance, 'timeOrigin', {value: Date.now(), configurable: true});

const useMockClock = t => {
  if (clocked.has(t)) return;
  clocked.add(t);
  // Node 20 warns that mock timers are experimental.
  mock.method(process, 'emitWarning', () => {}, {times: 1});
  mock.timers.enable({apis: ['setTimeout', 'Date'], now: startOfTest});
  performance.now = () => Date.now() - startOfTest;
  markDaemonStart();
  t.teardown(() => {
    mock.reset();
    delete performance.now;
    delete performance.timeOrigin;
  });
};

/** `toml` is its config.toml. */
const openMachine = (t, toml) => {
  useMockClock(t);
  const {config, problems} = parseConfig(() => Buffer.from(toml));
  if (problems.length > 0) throw new Error(problems.join('\n'));
  const tables = openTables(':memory:');
  t.teardown(() => tables.close());
  const followers = [];
  const sessionStore = new SessionStore(tables, changes => {
    for (const follow of followers) follow(changes);
  });
  const recorder = new Recorder(sessionStore, () => config.notifyd);
  const servers = new Servers(tables.values);
  const locator = new Locator(new TmuxSnapshot(servers, () => {}));
  const rows = () => sessionStore.entries().map(entry => toRow(entry, locator));

  /** Starts a session, which then fires recorded payloads. `id` has four characters, and its name is `PROJECT-ID`. */
  const addAgent = (project, {id = 'a1a1', agent = 'claude'} = {}) => {
    const cwd = `/home/dev/${project}`;
    const fire = (name, fields, ts = Date.now()) => {
      const data = payload('claude', name, {session_id: id, cwd, ...fields});
      return recorder.record([{...ownEvent({agent, sessionId: id, cwd, project}, data.hook_event_name, data), ts}])[0];
    };
    const {key} = fire('SessionStart.startup', {}, Date.now() - 3_600_000);
    return {
      key,
      name: `${project}-${id}`,
      session: () => sessionStore.session(key),
      fire,
      prompt: () => fire('UserPromptSubmit'),
      ask: (command = 'touch a.txt') => fire('PermissionRequest.Bash', {tool_input: {command}}),
      stop: (message = 'All done.', ts = Date.now()) => fire('Stop', {last_assistant_message: message}, ts),
      end: () => fire('SessionEnd.other'),
    };
  };
  const mark = (key, name, until = null) => sessionStore.update(key, entry => applyMark(entry, name, until));
  const parts = {settings: {config, machine: 'desk'}, sessionStore, recorder, servers, locator, drain: async () => {}};
  return {parts, followers, rows, addAgent, mark};
};

/** `listen(agent)` stands for a listener inside that agent, and returns the list of the notices that it gets. */
export const openMail = (t, toml = '') => {
  const machine = openMachine(t, toml);
  const {sessionStore} = machine.parts;
  const heard = new Map();
  const hasListener = ({key}) => heard.has(key);
  const listeners = {
    has: hasListener,
    hasAny: hasListener,
    broadcast: async ({key}, notice) => !!heard.get(key)?.push(notice),
  };
  const directory = new Directory(sessionStore);
  const mail = new MailService({
    ...machine.parts,
    directory,
    listeners,
    controls: {canStartTurn: () => false, findMailSender: () => null},
  });
  machine.followers.push(changes => mail.follow(changes));
  const heldItems = () => machine.rows().filter(({item}) => item?.isHeld && item.closed === null);
  return {
    ...machine,
    mail,
    listeners,
    heldItems,
    listen: ({key}) => heard.set(key, []).get(key),
    join: (agent, kind, name) => directory.join(agent.session(), kind, name),
    /** `from` is null for the user. */
    send: (from, to, body, fields) =>
      mail.send(from?.session() ?? null, {to, body, kind: 'fyi', replyTo: '', isOutside: false, ...fields}),
    receive: fields => {
      const letter = {id: 'far-1', thread: 'far-1', hop: 1, from: 'ci@box', kind: 'ask', body: 'From afar', ...fields};
      return sessionStore.transaction(() => mail.sender.receive({isOutside: true, ...letter}));
    },
    /** Returns the bodies. */
    async read(agent) {
      const {mails, settle} = await mail.read(agent?.session() ?? null, 100_000);
      settle(true);
      return mails.map(({body}) => body);
    },
    /** What the inbox has once it has drawn the only held mail, and sends back with the user's decision. */
    async drawHeld() {
      const [{key}] = heldItems();
      const {id: waitId, digest, request} = await describeHeldMail(sessionStore, sessionStore.entry(key));
      return {request, answer: decision => mail.answerHeld({key, waitId, digest, decision})};
    },
  };
};

/** The detail of a row, as the daemon would give it. */
const detailOf = ({item, wait}) => ({
  event: {id: item.id},
  text: item.summary,
  pending: wait && {
    id: wait.id,
    digest: 'digest',
    obstacle: '',
    request: plainRequest('permission', wait.summary, wait.text),
  },
});

/** `canAnswer` and `isWatchedOnHost` can be set on the result. `start` makes the services, as the daemon's start does. */
export const openAlerts = (t, toml, {isStarted = true} = {}) => {
  const base = openMachine(t, `[alerts]\ndesktop = false\n${toml}`);
  const {parts} = base;
  const links = [];
  const visitors = new Set();
  const rows = () => [
    ...base.rows().map(row => ({...row, canAnswer: machine.canAnswer})),
    ...links.flatMap(link => link.rows()),
  ];
  const machine = {
    ...base,
    rows,
    links,
    visitors,
    canAnswer: true,
    isWatchedOnHost: async () => false,
    pressKey() {
      parts.locator.tmux.clients = [{activeAt: Date.now(), pane: null}];
      machine.phone.noteClients();
    },
    start() {
      machine.phone = new PhoneService({
        values: parts.sessionStore.tables.values,
        settings: () => parts.settings.config.alerts,
        rows,
        clients: () => parts.locator.tmux.clients,
        read: async key => detailOf(rows().find(row => row.key === key)),
        hosts: () => links.map(link => link.host()),
        isVisitorLinked: name => visitors.has(name),
        refresh: async () => {},
        afterChange: () => {},
      });
      machine.alerts = new AlertService({
        ...parts,
        rows,
        phone: machine.phone,
        tracker: {refreshSome: async () => {}},
        isWatchedOnHost: key => machine.isWatchedOnHost(key),
      });
      base.followers.push(changes => machine.alerts.follow(changes));
      machine.alerts.review();
      machine.phone.review();
    },
  };
  if (isStarted) machine.start();
  return machine;
};

/** Returns the list of the alerts that the `command` channel is given, in place of running the command. */
export const catchDeskAlerts = () => {
  const alerts = [];
  mock.method(command, 'send', async alert => void alerts.push(alert));
  return alerts;
};

/** Links `laptop` to `host`, as `name`. Setting `isSilent` on the result leaves each later request unanswered. */
export const linkMachines = (laptop, host, name = 'box') => {
  const call =
    work =>
    async (...args) =>
      link.isSilent ? new Promise(() => {}) : work(...args);
  const keyOf = row => `${row.name}@${name}`;
  const link = {
    isSilent: false,
    rows: () => host.rows().map(row => ({...row, key: keyOf(row), machine: name, isRemote: true, isLinked: true})),
    host: () => ({
      name,
      phone: host.phone.describe(),
      shiftMs: 0,
      share: call(phone => host.phone.hearVisitor('laptop', phone)),
      claim: call(itemIds => host.phone.claim(itemIds, 'laptop')),
      keepButtons: call((...args) => host.phone.keepButtons(...args)),
      checks: call(isTest => host.phone.checks.here(isTest)),
    }),
  };
  host.followers.push(changes => {
    if (link.isSilent) return;
    const changed = changes.flatMap(({before, after}) => {
      const row = host.rows().find(({key}) => key === after?.key);
      return row ? {key: keyOf(row), before: before?.item ?? null, after: row.item} : [];
    });
    laptop.alerts.followItems(changed);
  });
  laptop.links.push(link);
  host.visitors.add('laptop');
  // The second round tells the laptop what the host has made of its loan.
  laptop.phone.noteLinks();
  laptop.phone.noteLinks();
  return link;
};

/**
 * Answers `fetch` as an ntfy server would; test/phone has the real one. Each of `posts` is a message with the `token` that
 * it came with. Each of `refusals` is the status with which one post is refused.
 */
export const mockNtfy = ({isPublic = false} = {}) => {
  const ntfy = {posts: [], refusals: []};
  mock.method(globalThis, 'fetch', async (url, {method, headers, body}) => {
    const token = headers.authorization?.replace('Bearer ', '') ?? '';
    if (url.endsWith('since=all')) return new Response(new ReadableStream());
    if (method !== 'POST') return new Response('', {status: token || isPublic ? 200 : 403});
    if (url.endsWith('-answers')) return new Response('');
    const status = ntfy.refusals.shift() ?? 200;
    if (status === 200) ntfy.posts.push({...JSON.parse(body), token});
    return new Response('', {status});
  });
  return ntfy;
};

export const ntfySettings = 'ntfy_url = "http://localhost/agents"\nntfy_token = "tk_mine"\nntfy_after_secs = 10\n';
