import type {Drivers} from '../../agents/agent';
import {type Entry, isSession} from '../../core/entries';
import {isInTurn, type Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {asAgentSeesIt} from '../../core/stalls';
import {attempt} from '../../system/log';
import type {Locator} from './locator';
import type {PaneWatcher} from './pane-watcher';
import {showsDialog} from './screen-states';

/** `lastEvent` is the entry's latest event at the time when the evidence was read. */
export type Evidence = {signals: Signal[]; lastEvent: string};
type Sources = {locator: Locator; drivers: Drivers; panes: PaneWatcher};

const suspended = 'It is suspended; type fg in its pane';

/** An interrupt from the inbox has no event id, and a session is replaced by an event of another session. */
export function lastEventOf(entry: Entry): string {
  if (!isSession(entry)) return entry.item.id;
  const {lastEventId, lastEventAt, isReplaced} = entry.turn;
  return `${lastEventId} ${lastEventAt} ${isReplaced}`;
}

/** Whether the evidence was read after the entry's latest event, and so still says something of it. */
export function isCurrent(found: Evidence | undefined, entry: Entry): found is Evidence {
  return found?.lastEvent === lastEventOf(entry);
}

function isUnheard({identity: {kind}}: Session): boolean {
  return kind === 'placeholder' || kind === 'stand-in';
}

/** Reads what the processes, the panes and the agents' own files say of each entry, by its key. It changes no entry. */
export async function gatherEvidence(
  sources: Sources,
  live: Entry[],
  placeholders: Session[],
): Promise<Map<string, Evidence>> {
  const {locator, drivers, panes} = sources;
  const evidence = new Map<string, Evidence>();
  const note = (entry: Entry, signals: Signal[]): void =>
    void evidence.set(entry.key, {signals, lastEvent: lastEventOf(entry)});
  for (const entry of live) if (locator.hasEnded(entry)) note(entry, [{kind: 'end', isReplaced: false}]);
  const running = live.filter(isSession).filter(({key}) => !evidence.has(key));
  for (const [agentId, driver] of drivers)
    void attempt(`${agentId} evidence`, () => driver.follow?.(running.filter(each => each.identity.agent === agentId)));
  const all = [...running, ...placeholders];
  panes.follow(all);
  const work = all.map(session => {
    const includesRequests = isUnheard(session) && !running.some(other => mayShow(session, other, locator));
    const topic = `${session.identity.agent} evidence`;
    return attempt(topic, async () => note(session, await readSignals(sources, session, includesRequests)));
  });
  await Promise.all(work);
  return evidence;
}

/** The same for some sessions that `canCheckAlone`. It goes by the panes and processes of the last pass. */
export async function gatherEvidenceOf(sources: Sources, sessions: Session[]): Promise<Map<string, Evidence>> {
  const evidence = new Map<string, Evidence>();
  const work = sessions.map(session =>
    attempt(`${session.identity.agent} evidence`, async () =>
      evidence.set(session.key, {signals: await readSignals(sources, session, false), lastEvent: lastEventOf(session)}),
    ),
  );
  await Promise.all(work);
  return evidence;
}

/**
 * The request on a placeholder's screen may belong to a session that is counted already: a session whose pane is
 * unknown, or a session on a shared server, which any number of panes can show.
 */
function mayShow(placeholder: Session, session: Session, locator: Locator): boolean {
  if (session.identity.agent !== placeholder.identity.agent || !isInTurn(session) || isUnheard(session)) return false;
  return (session.place.isShared && session.place.cwd === placeholder.place.cwd) || !locator.paneOf(session);
}

async function readSignals(
  {locator, drivers, panes}: Sources,
  given: Session,
  includesRequests: boolean,
): Promise<Signal[]> {
  const session = asAgentSeesIt(given);
  const {turn, identity} = session;
  if (locator.isSuspended(session) && turn.state === 'working')
    return [{kind: 'stall', cause: suspended, retryAt: null}];
  if (turn.stall?.cause === suspended) return [{kind: 'stall-end'}];
  const observation = panes.observe(session, Date.now());
  const dialog = await panes.findDialog(session, observation, includesRequests);
  if (dialog || isUnheard(session) || showsDialog(session)) return dialog ? [dialog] : [];
  const driver = drivers.get(identity.agent);
  const running = driver?.findBackground?.(session, observation.now);
  const signal = (await driver?.observe?.(session, observation)) ?? (await panes.findRetry(session, observation));
  // Read after `observe`, but applied before its signal, so that the end of a turn settles every prompt that joined it.
  const steers = (driver?.findSteers?.(session) ?? []).map(promptId => ({kind: 'seen-steer', promptId}) as const);
  return [...steers, ...(running ? [{kind: 'seen-background', running} as const] : []), ...(signal ? [signal] : [])];
}
