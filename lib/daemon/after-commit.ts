// What follows a commit, in order, and what follows the few other changes that concern several parts.

import {configureAgents} from '../agents';
import {cleanUpResumes} from '../control/resume';
import {stateOf} from '../core/entries';
import {cleanUpStarts, followStarts} from '../lifecycle/start-watch';
import type {Recorded} from '../sessions/record/recorder';
import {type Change, isSessionChange} from '../sessions/record/session-store';
import {attempt, attemptNow} from '../system/log';
import type {Parts, Uses} from './parts';

type Lookers = Uses<'tracker' | 'reports' | 'changes' | 'branches' | 'pullRequests'>;

/** Runs after every transaction of the session store, even one that changed no entry. */
export function afterCommit(parts: Parts, changes: Change[]): void {
  const {listeners, waitingHooks, tracker, mail, relay, alerts, overview} = parts;
  runEach('after a commit', [
    () => listeners.follow(changes.filter(isSessionChange)),
    () => waitingHooks.releaseAnswered(),
    () => tracker.follow(changes),
    () => parts.queue.follow(changes),
    () => mail.follow(changes),
    () => parts.reports.follow(changes),
    () => parts.turns.follow(changes),
    () => parts.branches.follow(changes),
    () => parts.pullRequests.follow(changes),
    () => cleanUpStarts(changes),
    () => cleanUpResumes(changes),
    () => relay.schedule(),
    () => alerts.follow(changes),
    () => overview.noteCommit(),
    () => (mayChangeCount(changes) ? showChanges(parts) : showDetails(parts)),
  ]);
}

/** Runs after `afterCommit`, if that commit stored events. A hook that waits for a reply gets it here. */
export function afterRecord(parts: Parts, recorded: Recorded[]): void {
  const {mail, controls, waitingHooks, changes} = parts;
  for (const each of recorded)
    runEach('after an event', [
      () => mail.promptMail.handOver(each),
      () => controls.take(each),
      () => waitingHooks.take(each),
      () => changes.stir(each.key ?? ''),
      () => parts.turns.take(each),
      () => parts.pullRequests.take(each),
    ]);
}

/** Runs after the tracker has read the clients and, if `isWhole`, the panes. One may have moved and changed no entry. */
export function afterPass(parts: Parts, isWhole: boolean): void {
  const {sessionStore, subscribers, locator, badge, waitingHooks, waiters, starter, relay, phone, pullRequests} = parts;
  waitingHooks.releaseWatched(locator);
  void attempt('following starts', () => followStarts(sessionStore, locator, starter.underWay));
  waiters.follow();
  subscribers.update();
  phone.noteClients();
  pullRequests.schedule();
  relay.links.visitors.notePass();
  relay.links.hosts.noteSshAgentsOfTmux(locator.tmux.sshAgents());
  for (const host of relay.links.hosts.all()) host.tellSight(locator.tmux.sightOfMachine(host.name));
  if (isWhole) for (const [socket, server] of locator.tmux.byServer) void badge.repair(socket, server);
}

/** With a new listener, a session may now take prompts, and be woken for its mail. */
export function afterListenerAttach({
  subscribers,
  queue,
  mail,
  waiters,
  relay,
}: Uses<'subscribers' | 'queue' | 'mail' | 'waiters' | 'relay'>): void {
  waiters.follow();
  showRows({subscribers, relay});
  queue.schedule();
  mail.delivery.schedule();
}

export function afterConfigChange(
  parts: Uses<'settings' | 'tracker' | 'alerts' | 'phone' | 'relay' | 'badge' | 'subscribers' | 'waiters'>,
): void {
  parts.settings.reload();
  if (configureAgents(parts.settings.config.agents)) void parts.tracker.refresh(true);
  parts.tracker.schedule();
  parts.alerts.review();
  parts.relay.configure();
  parts.phone.review();
  showChanges(parts);
}

/** Another machine has come or gone, or its rows have changed. */
export function afterRemoteRowsChange(parts: Uses<'phone' | 'waiters' | 'badge' | 'subscribers'>): void {
  showChanges(parts);
  parts.phone.noteLinks();
}

/** Brings up to date what no event announces. It runs only while someone looks at the rows. */
export async function lookAround(parts: Lookers & Uses<'relay'>): Promise<void> {
  await Promise.all([lookHere(parts), parts.relay.links.look()]);
}

export async function lookHere(parts: Lookers): Promise<void> {
  await parts.tracker.refresh(true);
  await lookAtWork(parts);
}

export async function lookAtWork({reports, changes, branches, pullRequests}: Omit<Lookers, 'tracker'>): Promise<void> {
  pullRequests.noteLook();
  await Promise.all([reports.refresh(), changes.refresh(), branches.refresh()]);
}

/** For a change to the rows that involves no commit and does not affect the count. */
export function showRows({subscribers, relay}: Uses<'subscribers' | 'relay'>): void {
  subscribers.update();
  relay.links.visitors.schedule();
}

/** Updates the commands that wait, the status line and every open inbox. */
export function showChanges({waiters, badge, subscribers}: Uses<'waiters' | 'badge' | 'subscribers'>): void {
  waiters.follow();
  void badge.push();
  subscribers.update();
}

/** Counting reads every entry, and most events change no state and no item. */
function mayChangeCount(changes: Change[]): boolean {
  const keepsStatus = ({before, after}: Change): boolean =>
    !!before && !!after && before.item === after.item && stateOf(before) === stateOf(after);
  return changes.length === 0 || !changes.every(keepsStatus);
}

function showDetails({waiters, subscribers}: Uses<'waiters' | 'subscribers'>): void {
  waiters.follow();
  subscribers.update();
}

/** An effect that fails is logged, and the others still run. */
function runEach(topic: string, effects: (() => void)[]): void {
  for (const effect of effects) attemptNow(topic, effect);
}
