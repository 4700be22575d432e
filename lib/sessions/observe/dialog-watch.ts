// Finds the dialogs that no hook announces: those before a session starts, and all of an agent that runs no hooks.
import {findAgent} from '../../agents';
import type {Observation} from '../../agents/agent';
import {keepOnly} from '../../agents/pane-watch';
import {findDialog} from '../../agents/screen';
import {excerpt} from '../../basics/text';
import type {Pane} from '../../core/panes';
import type {Session} from '../../core/session';
import {plainRequest, type Signal} from '../../core/signal';
import {mayHavePrintedSince} from '../../tmux/tty';

/** Some dialogs follow a session's first hook, or the command that resumes it. */
const startMs = 30_000;

export function showsDialog({turn}: Session): boolean {
  return turn.waits[0]?.kind === 'dialog';
}

function mayShowDialog(session: Session, now: number): boolean {
  const {identity, turn, place} = session;
  if (showsDialog(session)) return true;
  const isStarting = turn.state === 'idle' && now - turn.since < startMs && place.processes.length === 1;
  switch (identity.kind) {
    case 'placeholder':
      return true;
    case 'stand-in':
      return turn.state !== 'gone' && !!place.reportedPane;
    case 'screen':
    case 'hooked':
      return isStarting;
  }
}

export class DialogWatch {
  /** By the session's key. */
  readonly #looks = new Map<string, {at: number; screen: string}>();

  follow(sessions: Session[]): void {
    keepOnly(this.#looks, sessions);
  }

  /** A pane is read again only after it has printed something. */
  wantsLook(session: Session, findPane: () => Pane | null, now: number): boolean {
    const pane = mayShowDialog(session, now) && findPane();
    return !!pane && mayHavePrintedSince(pane, this.#looks.get(session.key)?.at ?? 0);
  }

  async see(session: Session, {now, pane, readScreen}: Observation, includesRequests: boolean): Promise<Signal | null> {
    const rules = findAgent(session.identity.agent)?.screen;
    if (!rules || !mayShowDialog(session, now)) return null;
    if (this.wantsLook(session, () => pane, now)) this.#looks.set(session.key, {at: now, screen: await readScreen()});
    const look = this.#looks.get(session.key);
    const title = look && excerpt(findDialog(rules, look.screen, includesRequests));
    if (title === undefined || title === session.turn.waits[0]?.summary) return null;
    if (title !== '') return {kind: 'wait', actor: '', call: '', request: plainRequest('dialog', title)};
    return showsDialog(session) ? {kind: 'seen-idle'} : null;
  }
}
