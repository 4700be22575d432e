// Steering and interrupting need the shared daemon. Both calls name their turn, so neither can reach a later one.
import {messageOf, Problem} from '../../basics/errors';
import type {Session} from '../../core/session';
import type {AgentDriver, RunningTurn} from '../agent';
import {anything, listOf, reader, shape, text} from '../fields';
import type {AppServer} from './app-server';
import {readAwaitedCommands} from './rollout';
import type {Threads} from './threads';

const readHook = reader({turn_id: text});
const readTurns = reader({data: listOf(shape({id: text, status: text}))});
const readQueue = reader({data: listOf(anything)});
const readTerminals = reader({data: listOf(shape({itemId: text, processId: text}))});

/** Empty if no turn runs. */
async function findRunningTurn(server: AppServer, threadId: string): Promise<string> {
  const [latest] = readTurns(await server.call('thread/turns/list', {threadId, limit: 1, itemsView: 'notLoaded'})).data;
  return latest?.status === 'inProgress' ? latest.id : '';
}

/** Codex lets the command that the turn was waiting for run on, unseen. One that it had put in the background stays. */
async function interruptTurn(server: AppServer, session: Session, turnId: string): Promise<void> {
  const threadId = session.identity.sessionId;
  const awaited = readAwaitedCommands(session);
  await server.call('turn/interrupt', {threadId, turnId});
  if (awaited.size === 0) return;
  const {data: terminals} = readTerminals(await server.call('thread/backgroundTerminals/list', {threadId}));
  for (const {itemId, processId} of terminals)
    if (awaited.has(itemId)) await server.call('thread/backgroundTerminals/terminate', {threadId, processId});
}

export function steerThrough(threadsOf: (session: Session) => Threads | undefined): AgentDriver {
  /** "Implement this plan?" comes after the turn's end. */
  const isReachable = (session: Session): boolean =>
    !!threadsOf(session)?.isConnected && session.turn.waits.at(-1)?.kind !== 'plan';

  /** Returns false if the turn is over. */
  async function callOnTurn(
    session: Session,
    turn: RunningTurn,
    act: (server: AppServer, turnId: string) => Promise<unknown>,
  ): Promise<boolean> {
    const threadId = session.identity.sessionId;
    const server = await threadsOf(session)?.connect();
    if (!server) throw new Problem("Codex's shared daemon is out of reach, so nothing was sent.", 'Go to its pane.');
    try {
      const turnId = await findRunningTurn(server, threadId);
      if (turnId === '' || !['', turnId].includes(readHook(turn.data).turn_id)) return false;
      await act(server, turnId);
      return true;
    } catch (error) {
      throw new Problem(`Codex did not confirm it (${messageOf(error)}).`, 'Look at its pane.');
    }
  }

  return {
    canSteer: isReachable,
    steer: (session, prompt, turn) =>
      callOnTurn(session, turn, (server, expectedTurnId) =>
        server.call('turn/steer', {
          threadId: session.identity.sessionId,
          expectedTurnId,
          input: [{type: 'text', text: prompt}],
        }),
      ),
    canInterrupt: isReachable,
    interrupt: (session, turn) => callOnTurn(session, turn, (server, turnId) => interruptTurn(server, session, turnId)),
    // A prompt that has arrived is in Codex's own queue, or else it has started a turn.
    async mayRepeatPrompt(session) {
      const threadId = session.identity.sessionId;
      const server = await threadsOf(session)?.connect();
      if (!server || readQueue(await server.call('thread/queue/list', {threadId})).data.length > 0) return false;
      return (await findRunningTurn(server, threadId)) === '';
    },
  };
}
