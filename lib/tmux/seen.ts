import type {Client, Pane} from '../core/panes';
import {isSamePane, type PaneRef} from '../core/place';

/** How much of a pane is before the user, the most first: keys go to it, its window may be on show, or neither. */
export const sights = ['current', 'visible', 'hidden'] as const;
export type Sight = (typeof sights)[number];

/** A control-mode client can show every window. */
export function sightOf(pane: Pane, clients: Client[]): Sight {
  if (clients.some(client => isSamePane(client.pane, pane))) return 'current';
  const isVisible = clients.some(
    ({socket, windowId, isControl}) => socket === pane.socket && (isControl || windowId === pane.windowId),
  );
  return isVisible ? 'visible' : 'hidden';
}

/** The attached clients at one moment. */
export type ClientSnapshot = {at: number; clients: Client[]};

/** Whether, between two looks, someone entered the pane or pressed a key in it, after the item opened. */
export function wasSeen(pane: PaneRef, openedAt: number, earlier: ClientSnapshot, clients: Client[]): boolean {
  return clients.some(client => {
    if (!isSamePane(client.pane, pane) || !client.isFocused) return false;
    const before = earlier.clients.find(
      other => other.socket === client.socket && other.name === client.name && other.createdAt === client.createdAt,
    );
    // Attaching is not entering: the user has yet to learn what happened while they were away.
    if (!before) return false;
    const wasOpen = earlier.at >= openedAt;
    if (wasOpen && (!isSamePane(before.pane, pane) || !before.isFocused)) return true;
    if (client.isUsingTmux || client.activeAt === before.activeAt) return false;
    return wasOpen || client.activeAt > openedAt;
  });
}
