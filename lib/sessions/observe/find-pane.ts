import {type AgentProcess, isWithin, type Pane} from '../../core/panes';
import {isSamePane, mayRunIn, type Placed} from '../../core/place';
import type {Identity} from '../../core/session';

/** What a pane holds: a container's client, some other program, or nothing but its shell. */
export type PaneContent = 'client' | 'program' | 'shell';

/** `isGuess`: the pane is merely in a folder above the session's, or is the only one with a container's client. */
export type Location =
  {kind: 'found'; pane: Pane; isGuess?: boolean} | {kind: 'several'; panes: Pane[]} | {kind: 'unknown'};

type PaneClues = Pick<Identity, 'agent' | 'sessionId'> & Placed;

const idLengthInTitle = 29;

/** Finds a session's pane from the strongest evidence at hand. `cwd` must have its symlinks resolved. */
export function locate(clues: PaneClues, panes: Pane[], agents: AgentProcess[]): Location {
  // An agent in a container is no child of the client that shows it.
  const running = agents.filter(agent => mayRunIn(clues, agent) && (agent.pane || !clues.place.sandbox));
  if (running.length > 0) {
    const holding = panes.filter(pane => running.some(agent => isSamePane(agent.pane, pane)));
    const titled = holding.filter(pane => isTitledFor(pane, clues.sessionId));
    if (titled.length === 1) return oneOf(titled);
    // With several candidate processes, even the only remaining pane may be another session's.
    return clues.place.processes.length > 1 && holding.length > 0 ? {kind: 'several', panes: holding} : oneOf(holding);
  }
  const reported = panes.find(pane => isSamePane(pane, clues.place.reportedPane));
  if (reported) return {kind: 'found', pane: reported};
  // A running agent that is in no pane must not be given one merely because that pane is in its folder.
  return clues.place.processes.length > 0 ? {kind: 'unknown'} : locateByFolder(clues, panes, agents);
}

/** For an agent in a container. Any program may be an unknown container client, so the user may have to pick. */
export function locateClient(panes: Pane[], contentOf: (pane: Pane) => PaneContent | undefined): Location {
  const clients = panes.filter(pane => contentOf(pane) === 'client');
  if (clients[0] && clients.length === 1) return {kind: 'found', pane: clients[0], isGuess: true};
  const choices = [...clients, ...panes.filter(pane => contentOf(pane) === 'program')];
  return choices.length > 0 ? {kind: 'several', panes: choices} : {kind: 'unknown'};
}

function isTitledFor(pane: Pane, sessionId: string): boolean {
  return sessionId.length >= idLengthInTitle && pane.title.includes(sessionId.slice(0, idLengthInTitle));
}

function locateByFolder(clues: PaneClues, panes: Pane[], agents: AgentProcess[]): Location {
  const fitting = panes.filter(pane => pane.path !== '' && isWithin(clues.place.cwd, pane.path));
  const withAgent = fitting.filter(pane =>
    agents.some(agent => agent.agent === clues.agent && isSamePane(agent.pane, pane)),
  );
  const preferred = withAgent.length > 0 ? withAgent : fitting;
  const nearest = Math.max(...preferred.map(pane => pane.path.length));
  const location = oneOf(preferred.filter(pane => pane.path.length === nearest));
  return location.kind === 'found'
    ? {...location, isGuess: withAgent.length === 0 && nearest < clues.place.cwd.length}
    : location;
}

function oneOf(panes: Pane[]): Location {
  if (panes.length > 1) return {kind: 'several', panes};
  return panes[0] ? {kind: 'found', pane: panes[0]} : {kind: 'unknown'};
}
