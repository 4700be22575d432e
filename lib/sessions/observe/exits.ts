// Whether a session's agent has exited, and whether it went down with tmux.

import type {Session} from '../../core/session';
import {isRunning} from '../../system/processes';
import {describePane, judgeEnd, withLastPane} from './last-pane';
import type {Locator} from './locator';

/** It starts no process, and so can be asked between the tracker's passes. */
export function hasExited({place: {processes}}: Session): boolean {
  return processes.length > 0 && !processes.some(({pid}) => isRunning(pid));
}

/** `hadEnded`: it had gone before tmux was last read. */
export function followLastPane(session: Session, locator: Locator, hadEnded: boolean): Session {
  const {identity, place, turn, lastPane} = session;
  if (turn.state === 'gone')
    return hadEnded && !locator.tmux.isSilent(lastPane?.socket ?? '') ? judgeEnd(session, locator.tmux.panes) : session;
  if (identity.isScripted || identity.kind === 'stand-in' || place.sandbox) return withLastPane(session, null);
  const location = locator.locate(session);
  const pane = location.kind === 'found' ? location.pane : location.kind === 'several' && location.panes[0];
  if (pane && (place.processes.length > 0 || place.reportedPane))
    return withLastPane(session, describePane(pane, location.kind === 'found' && !location.isGuess));
  // It runs again, but outside tmux.
  return lastPane?.isLost ? withLastPane(session, null) : session;
}
