import * as v from 'valibot';
import {Problem} from '../core/errors';
import {isRow} from '../core/rows';
import type {Session} from '../core/session';
import {type Checked, type RequestName, type Results, requestSchemas} from '../protocol/messages';
import {build} from '../system/build';
import {capturePane} from '../tmux/survey';
import {findSession} from '../tracker/lookup';
import {findUnconnected} from '../tracker/rows';
import type {Daemon} from './context';
import {describeDetail} from './detail';
import {doctorHandlers} from './doctor-requests';
import {mailHandlers} from './mail-requests';
import {markHandlers} from './mark-requests';
import type {Peer} from './server';

export type Handler<Name extends RequestName> = (
  daemon: Daemon,
  params: Checked<Name>,
  peer: Peer,
) => Results[Name] | Promise<Results[Name]>;

const inboxes = new WeakSet<Peer>();

function requireInbox(peer: Peer): void {
  if (!inboxes.has(peer))
    throw new Problem('Only the inbox speaks for the user.', 'Open it with prefix+I or `ainb inbox`.');
}

function requireLocal({relay}: Daemon, key: string): void {
  const row = relay.rows().find(each => each.key === key);
  if (row)
    throw new Problem(`Answers and prompts do not cross machines, and ${row.name} is on another.`, 'Jump to it.');
}

function everySession({ledger, tracker}: Daemon): Session[] {
  return [...ledger.all(), ...findUnconnected(ledger.all(), tracker.world, Date.now())];
}

export const handlers: {[Name in RequestName]: Handler<Name>} = {
  ...doctorHandlers,
  ...mailHandlers,
  ...markHandlers,

  status: daemon => ({
    pid: process.pid,
    // Release 0.1 replaces any daemon whose `at` is before its own compile, even one of a later release.
    build: {...build, at: Number.MAX_SAFE_INTEGER},
    counts: daemon.counts(),
    problems: daemon.problems,
    fault: daemon.intake.fault,
  }),

  async register({servers, publisher, tracker, warmInbox}, {socket, program}) {
    const isNew = servers.add(socket, program);
    if (!isNew && program === '') return null;
    publisher.forget(socket);
    await tracker.refresh(true);
    // Only the plugin names its tmux, and only the plugin opens popups.
    if (program !== '') warmInbox.start();
    return null;
  },

  async count(daemon) {
    await daemon.intake.drain();
    return daemon.counts().unread;
  },

  async rows(daemon) {
    await daemon.catchUp();
    return daemon.rows();
  },

  subscribe({subscribers}, {isInbox}, peer) {
    if (isInbox) inboxes.add(peer);
    subscribers.add(peer);
    return null;
  },

  async answer(daemon, {key, waitId, digest, decision}, peer) {
    requireInbox(peer);
    requireLocal(daemon, key);
    await daemon.intake.drain();
    return daemon.controls.answer(key, waitId, digest, decision);
  },

  async prompt(daemon, {key, text}, peer) {
    requireInbox(peer);
    requireLocal(daemon, key);
    await daemon.intake.drain();
    return daemon.controls.prompt(key, text);
  },

  async history({intake, ledger}, query) {
    await intake.drainBriefly();
    return ledger.store.events.search(query);
  },

  detail: (daemon, {key, eventId}) => describeDetail(daemon, key, eventId),

  screen(daemon, {key}) {
    const session = everySession(daemon).find(candidate => candidate.key === key);
    const pane = session && daemon.tracker.paneOf(session);
    return pane ? capturePane(daemon.servers.get(pane.socket), pane.id, true) : '';
  },

  async jump(daemon, {id, caller, pane, resume, attach}) {
    await daemon.intake.drainBriefly();
    await daemon.tracker.refresh(true);
    const found = findSession([...everySession(daemon), ...daemon.relay.rows()], id);
    if (isRow(found)) return daemon.navigator.jumpToRemote(found, caller);
    return daemon.navigator.jump(found, caller, {pane, resume, attach});
  },

  async next(daemon, {caller}) {
    await daemon.catchUp();
    return daemon.navigator.next(caller);
  },

  async back({tracker, navigator}, {caller}) {
    await tracker.refresh(false);
    return navigator.back(caller);
  },
};

function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requestSchemas, name);
}

function dispatch<Name extends RequestName>(daemon: Daemon, name: Name, params: unknown, peer: Peer): unknown {
  const result = v.safeParse(requestSchemas[name], params ?? {});
  if (!result.success) throw new Problem(`${v.getDotPath(result.issues[0])}: ${result.issues[0].message}`, '', 2);
  return handlers[name](daemon, result.output as Checked<Name>, peer);
}

export async function answerRequest(daemon: Daemon, name: unknown, params: unknown, peer: Peer): Promise<unknown> {
  if (!isRequestName(name))
    throw new Problem('The daemon knows no such request.', 'Run `ainb daemon start` to update it.');
  return dispatch(daemon, name, params, peer);
}
