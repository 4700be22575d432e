// A hook tells neither whose event it is, nor whether a turn is really over. The agent's driver may know both.
import type {AgentDriver} from '../../agents/agent';
import {messageOf} from '../../basics/errors';
import type {AgentEvent} from '../../core/event';
import {findSent} from '../../core/prompts';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {logChange} from '../../system/log';

/** The agent's present status says nothing of an end in an old backlog. */
const confirmedWithinMs = 30_000;

function weigh(driver: AgentDriver, session: Session, reported: Signal, event: AgentEvent): Signal {
  const isOurs = reported.kind === 'prompt' && !!findSent(session.queued, reported.text);
  const signal = (!isOurs && driver.attribute?.(session, reported, event)) || reported;
  if (signal.kind !== 'turn-end' && signal.kind !== 'subagent-end') return signal;
  const {identity, place, turn} = session;
  const hasStatus = !identity.isScripted && turn.state !== 'gone' && (place.processes.length > 0 || place.isShared);
  const isUnconfirmed = hasStatus && Date.now() - event.ts < confirmedWithinMs && driver.confirmsEnd?.(session);
  return isUnconfirmed ? {...signal, isUnconfirmed} : signal;
}

/** Never throws: events commit in batches, so one failure would block the others for good. */
export function weighSignal(driver: AgentDriver, session: Session, reported: Signal, event: AgentEvent): Signal {
  try {
    return weigh(driver, session, reported, event);
  } catch (error) {
    logChange(`weighing ${event.agent} ${event.rawEvent}`, `${messageOf(error)}; the hook is taken at its word`);
    return reported;
  }
}
