// Turns what the user's screen rules match into events, which are stored as a hook's are.
import path from 'node:path';
import {screenPrefix} from '../../agents/described/events';
import {excerpt} from '../../basics/text';
import type {EventMeaning} from '../../config/agent-settings';
import type {AgentEvent} from '../../core/event';
import {isSamePane, mayRunIn} from '../../core/place';
import {endAsReplaced, rewordWait} from '../../core/reducer';
import type {Session} from '../../core/session';
import {ownEvent} from '../../protocol/envelope';
import {listStandIns} from '../identity/stand-ins';
import type {SessionStore} from '../record/session-store';
import type {Locator} from './locator';
import type {DescribedPane} from './pane-watcher';
import {isReworded, judgeScreen} from './screen-states';

function createEvent(
  {process, agent, pane}: DescribedPane,
  sessionId: string,
  meaning: EventMeaning,
  message = '',
  startId = '',
): AgentEvent {
  const cwd = process.cwd ?? pane.path;
  const names = {agent: agent.id, sessionId, cwd, project: path.basename(cwd)};
  const source = {pane: process.pane, parentPid: process.pid, parentName: '', pidSpace: '', reply: ''};
  const origin = {...source, variables: {AINB_START: startId}};
  return {...ownEvent(names, screenPrefix + meaning, {message}), origin};
}

/** A process gets a second screen session only if its first belonged to another description, or lost its own. */
function beginSession(sessionStore: SessionStore, described: DescribedPane, earlier: Session[]): AgentEvent[] {
  const {agent, process} = described;
  const mayBeFollowed = ({identity, turn}: Session): boolean =>
    identity.kind === 'screen' && (identity.agent !== agent.id || turn.successor === 'next');
  if (!agent.hasOnlyScreen || !earlier.every(mayBeFollowed)) return [];
  const standIn = listStandIns(sessionStore).find(({start}) => isSamePane(start.pane, process.pane));
  const meanings: EventMeaning[] = standIn?.queued.length ? ['started', 'working'] : ['started'];
  return meanings.map(meaning => createEvent(described, `${process.pid}-screen`, meaning, '', standIn?.start.id));
}

export function findScreenEvents(sessionStore: SessionStore, locator: Locator, described: DescribedPane): AgentEvent[] {
  const {process, agent, look} = described;
  const own = sessionStore.sessions().filter(each => mayRunIn(each, process) && each.identity.kind !== 'stand-in');
  const [session, other] = own
    .filter(({turn}) => turn.state !== 'gone')
    .sort((a, b) => +(a.identity.kind === 'screen') - +(b.identity.kind === 'screen'));
  // The agent has hooks after all, and they report a resumed session, which took no hand-over.
  if (other?.identity.kind === 'screen') sessionStore.put(endAsReplaced(other, Date.now()));
  if (session?.identity.agent !== agent.id) return beginSession(sessionStore, described, own);
  if (!look || locator.isSuspended(session)) return [];
  const hasHooks = session.identity.kind !== 'screen';
  const meaning = judgeScreen(session.turn, look, {hasHooks, knowsWorking: !!agent.screen?.has('working')}, Date.now());
  if (!hasHooks && isReworded(session.turn, look)) sessionStore.put(rewordWait(session, excerpt(look.line)));
  if (!meaning) return [];
  const message = meaning === 'blocked' || meaning === 'failed' ? look.line : '';
  const event = createEvent(described, session.identity.sessionId, meaning, message);
  // The wait begins with this event, and may be answered before the next capture.
  if (meaning === 'blocked') look.askedAt = event.ts;
  return [event];
}
