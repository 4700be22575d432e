// Where in tmux a session last ran. That tells one that the user ended from one that went down with its tmux server.
import type {Pane} from '../../core/panes';
import type {LastPane, Session} from '../../core/session';

/** After a reboot, a new server may well have the pid of the old. */
export function serverIdOf({socket, serverPid, serverStartedAt}: Pane): string {
  return `${serverPid} ${serverStartedAt} ${socket}`;
}

export function describePane(pane: Pane, isSure: boolean): LastPane {
  // A grouped session that a jump has made goes again when its client leaves, so the oldest is taken.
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

export function withLastPane(session: Session, lastPane: LastPane | null): Session {
  return JSON.stringify(lastPane) === JSON.stringify(session.lastPane) ? session : {...session, lastPane};
}

/** For a session that had ended before `panes` were listed. If its server is still there, it did not go down with it. */
export function judgeEnd(session: Session, panes: Pane[]): Session {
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
