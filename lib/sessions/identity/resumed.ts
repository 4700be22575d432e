// Some agents fire no hook for a resumed session until its next prompt, but their arguments name that session.
import {findAgent} from '../../agents';
import {resumes} from '../../agents/processes';
import type {AgentProcess} from '../../core/panes';
import {isSameProcess, type ProcessId, runsIn, withPlace, withProcesses} from '../../core/place';
import {reduce} from '../../core/reducer';
import {type Session, withIdentity} from '../../core/session';
import type {Locator} from '../observe/locator';
import {withFlags} from './origin';

/** Whether one of the sessions runs or ran in the process, or was launched by it. */
export function isHeardFrom(process: AgentProcess, sessions: Session[]): boolean {
  return sessions.some(({place}) => [...place.processes, ...place.launchers].some(own => isSameProcess(own, process)));
}

/** Whether the session is tied to a package's launcher, which looks like the agent until the real program starts. */
export function isInLauncher(session: Session, launchers: ProcessId[]): boolean {
  return launchers.some(launcher => runsIn(session, launcher));
}

/** The process that has resumed each session, by key. `isEnding`: the session's own process has just exited. */
export function findResumed(
  sessions: Session[],
  locator: Locator,
  isEnding: (session: Session) => boolean,
): Map<string, AgentProcess> {
  // A shared server may report an end after the session has been resumed, so such an end is ignored here.
  const heard = sessions.filter(({turn, place}) => turn.state !== 'gone' || !place.isShared || turn.successor);
  const unheard = locator.agentProcesses.filter(each => each.pane && each.isInCharge && !isHeardFrom(each, heard));
  // Behind a shared server, a session goes on for as long as any program shows it.
  const isFree = (session: Session): boolean =>
    session.turn.state === 'gone' || (session.place.isShared && isEnding(session));
  return new Map(
    unheard.flatMap(process => {
      const fitting = sessions.filter(
        each => (isFree(each) || isInLauncher(each, process.launchers)) && resumes(process, each),
      );
      // Of a conversation's copies, the one that is still listed comes back.
      const session = fitting.find(({turn}) => !turn.isReplaced) ?? fitting[0];
      return session ? [[session.key, process]] : [];
    }),
  );
}

export function resumeIn(session: Session, process: AgentProcess, now: number): Session {
  const {args} = process;
  const agent = findAgent(session.identity.agent);
  const live =
    session.turn.state === 'gone'
      ? reduce(session, {kind: 'start', replaces: false}, {id: session.turn.lastEventId, at: now})
      : session;
  const tied = withPlace(withProcesses(live, [process]), {
    sandbox: undefined,
    reportedPane: null,
    wasPaneListed: false,
  });
  const isScripted = agent?.isScripted({args, parentArgs: [], isAttended: true}) ?? false;
  return withIdentity(agent ? withFlags(tied, agent, args) : tied, {isScripted});
}
