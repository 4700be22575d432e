import {quoteForShell} from '../basics/text';
import type {Client, Pane, Placement} from '../core/panes';
import type {PaneRef} from '../core/place';
import {runTmux, type Server} from './run';

/** The client's own session if the window is there too, else the one used last. */
function rankPlacements(pane: Pane, client: Client | null): Placement[] {
  const isOwn = (place: Placement): number => +(client?.socket === pane.socket && client.sessionId === place.sessionId);
  return pane.placements.toSorted((a, b) => isOwn(b) - isOwn(a) || b.lastAttached - a.lastAttached);
}

function target(sessionId: string, pane: Pane): string {
  return `${sessionId}:${pane.windowId}.${pane.id}`;
}

/**
 * Shows a pane on one client. All clients of a session share its current window, so where another would be dragged
 * along, this one gets a grouped session: the same windows, gone again when it leaves.
 */
export async function moveClient(
  from: Server,
  client: Client,
  to: Server,
  pane: Pane,
  clients: Client[],
): Promise<void> {
  const others = clients.filter(other => other.socket === pane.socket && other.name !== client.name);
  const places = rankPlacements(pane, client);
  const free = places.find(
    place => !others.some(other => other.sessionId === place.sessionId && other.windowId !== pane.windowId),
  );
  const sessionId =
    free?.sessionId ??
    (await runTmux(to, ['new-session', '-dP', '-F', '#{session_id}', '-t', places[0]?.sessionId ?? ''])).trim();
  const cleanUp = free ? [] : [['set-option', '-t', sessionId, 'destroy-unattached', 'on']];
  if (from.socket === to.socket) {
    await runTmux(to, ['switch-client', '-c', client.name, '-t', target(sessionId, pane)], ...cleanUp);
    return;
  }
  const attach = [to.program, '-S', to.socket, 'attach-session', '-t', target(sessionId, pane)];
  const command = [...attach, ...cleanUp.flatMap(words => [';', ...words])].map(quoteForShell).join(' ');
  await runTmux(from, ['detach-client', '-t', client.name, '-E', `exec ${command}`]);
}

export async function isZoomed(server: Server, {id}: PaneRef): Promise<boolean> {
  return (await runTmux(server, ['display-message', '-p', '-t', id, '#{window_zoomed_flag}'])).trim() === '1';
}

/** `resize-pane -Z` would undo a zoom that is still there, so tmux runs it only if there is none. */
export async function zoomPane(server: Server, {id}: PaneRef): Promise<void> {
  await runTmux(server, ['if-shell', '-F', '-t', id, '#{?window_zoomed_flag,0,1}', `resize-pane -Z -t '${id}'`]);
}

/** With no client to move, makes the pane current, and returns the command that attaches to it. */
export async function selectPane(server: Server, pane: Pane): Promise<string> {
  const [place] = rankPlacements(pane, null);
  await runTmux(server, ['select-window', '-t', target(place?.sessionId ?? '', pane)], ['select-pane', '-t', pane.id]);
  return ['tmux', '-S', server.socket, 'attach', '-t', place?.sessionName ?? ''].map(quoteForShell).join(' ');
}
