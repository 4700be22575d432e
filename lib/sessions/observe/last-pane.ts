// Where in tmux a session last ran, which tells a session that the user ended from one lost with its tmux server.
import type {Pane} from '../../core/panes';
import type {LastPane, Session} from '../../core/session';
import type {Locator} from './locator';

/** After a reboot, a new server may well have the pid of the old. */
function serverIdOf({socket, serverPid, serverStartedAt}: Pane): string {
  return `${serverPid} ${serverStartedAt} ${socket}`;
}

function describePane(pane: Pane, isSure: boolean): LastPane {
  // Takes the oldest tmux session, since a grouped one that a jump made closes when its client leaves.
  const [placement] = pane.placements.toSorted((a, b) => Number(a.sessionId.slice(1)) - Number(b.sessionId.slice(1)));
  return {
    socket: pane.socket,
    serverId: serverIdOf(pane),
    tmuxSession: placement?.sessionName ?? '',
    position: isSure ? `${placement?.windowIndex}.${pane.index}` : '',
    windowName: isSure ? pane.windowName : '',
    path: pane.path,
    isLost: false,
  };
}

function withLastPane(session: Session, lastPane: LastPane | null): Session {
  return JSON.stringify(lastPane) === JSON.stringify(session.lastPane) ? session : {...session, lastPane};
}

/** For a session that ended before `panes` were listed: it is lost if its tmux server has gone too. */
function judgeEnd(session: Session, panes: Pane[]): Session {
  const {lastPane, turn} = session;
  if (!lastPane || lastPane.isLost) return session;
  const isLost = !turn.isReplaced && !panes.some(pane => serverIdOf(pane) === lastPane.serverId);
  return withLastPane(session, isLost ? {...lastPane, isLost} : null);
}

export function isLost({turn, lastPane}: Session): boolean {
  return turn.state === 'gone' && !!lastPane?.isLost;
}

/** Whether tmux-resurrect may have made this pane in place of the old one. Windows may have been renumbered since. */
export function fitsLastPane(pane: Pane, last: LastPane, isExact: boolean): boolean {
  const isInPlace = ({sessionName, windowIndex}: Pane['placements'][number]): boolean =>
    sessionName === last.tmuxSession &&
    (isExact
      ? `${windowIndex}.${pane.index}` === last.position
      : last.windowName !== '' && pane.windowName === last.windowName);
  return pane.path === last.path && pane.placements.some(isInPlace);
}

/** `hadEnded`: the session ended before tmux was last read. */
export function followLastPane(session: Session, locator: Locator, hadEnded: boolean): Session {
  const {identity, place, turn, lastPane} = session;
  if (turn.state === 'gone')
    return hadEnded && !locator.tmux.isSilent(lastPane?.socket ?? '') ? judgeEnd(session, locator.tmux.panes) : session;
  if (identity.isScripted || identity.kind === 'stand-in' || place.sandbox) return withLastPane(session, null);
  const location = locator.locate(session);
  const pane = location.kind === 'found' ? location.pane : location.kind === 'several' && location.panes[0];
  if (pane && (place.processes.length > 0 || place.reportedPane)) {
    const index = locator.tmux.indexWithoutSidebar(pane);
    return withLastPane(session, describePane({...pane, index}, location.kind === 'found' && !location.isGuess));
  }
  // The session runs again, but outside tmux.
  return lastPane?.isLost ? withLastPane(session, null) : session;
}
