// The requests of the commands that prompt an agent and wait for it. None of them answers a request.

import {findAgent} from '../../agents';
import {Problem} from '../../basics/errors';
import {checkText, createPrompt} from '../../control/queue';
import {isRow, type Row} from '../../core/rows';
import {isInTurn, isStandIn, type Session} from '../../core/session';
import {rename} from '../../lifecycle/names';
import {checkMayPrompt} from '../../mail/sender';
import {judgePrompt, stateForScripts} from '../../protocol/data/waiting';
import type {Results} from '../../protocol/messages';
import {readLastTurns, readReply} from '../../reports/replies';
import {findEntry} from '../../sessions/list/lookup';
import type {Uses} from '../parts';
import type {Routes} from './route';
import {checkAuthority, findAuthor, findLatest, findTarget, isAuthorsKey, type TargetParts} from './targets';

type Used = TargetParts &
  Uses<'intake' | 'accounts' | 'controls' | 'drivers' | 'queue' | 'mail' | 'waiters' | 'resumer' | 'catchUp'>;

/** Our code inside an agent comes back within five seconds of losing its daemon. */
const listensWithinMs = 8000;
const mostAskedMs = 30_000;

export function scriptRoutes(
  parts: Used,
): Routes<
  'send-prompt' | 'withdraw-prompt' | 'await-reply' | 'await-state' | 'last-turns' | 'stop-turn' | 'give-name'
> {
  const {sessionStore, intake, controls, drivers, queue, waiters, overview, relay, resumer, catchUp} = parts;

  /** Returns null while it may yet come to take prompts. */
  function findReady(key: string): Session | null {
    const session = findLatest(parts, key);
    const {identity, turn, queued} = session;
    const {name} = identity;
    const agent = findAgent(identity.agent);
    if (resumer.isOnItsWay(session)) return null;
    if (turn.state === 'gone')
      throw new Problem(`${name} has gone, so nothing was sent.`, `\`ainb jump ${name}\` offers to resume it.`);
    if (!drivers.get(identity.agent)?.prompt)
      throw new Problem(`${agent?.label ?? identity.agent} takes no prompt from outside.`, 'Type it in its pane.');
    const {canPrompt, canQueue} = controls.abilities(session);
    if (canPrompt || canQueue) return session;
    if (isStandIn(session) && turn.state === 'blocked')
      throw new Problem(`${name} is blocked, so nothing was sent: ${turn.summary}`, 'Answer it in its pane.');
    if (isStandIn(session) && agent?.showsFromFirstPrompt && queued.length === 0)
      throw new Problem(
        `${agent.label} takes prompts from outside only after its first.`,
        'Give that one to `ainb new`, or type it in its pane.',
      );
    return null;
  }

  function isStarting(session: Session): boolean {
    if (resumer.isOnItsWay(session)) return true;
    return isStandIn(session) && (session.turn.state === 'working' || Date.now() - session.turn.since < mostAskedMs);
  }

  /** The caller then asks again. So one that was stopped meanwhile has sent nothing. */
  async function waitUntilReady(key: string): Promise<null> {
    const isReady = await waiters.until(() => findReady(key), listensWithinMs);
    const session = findLatest(parts, key);
    const {resumedIn, turn} = session;
    const isJustResumed = !!resumedIn && turn.state === 'idle' && Date.now() - turn.since < mostAskedMs;
    if (isReady || isStarting(session) || isJustResumed) return null;
    throw new Problem(
      `${session.identity.name} cannot take a prompt from here, so nothing was sent.`,
      '`ainb doctor` may say why.',
    );
  }

  /** Some ends turn out a moment later to be a question. */
  function isSettled(session: Session): boolean {
    const {turn, identity} = session;
    return (
      turn.state !== 'done' || Date.now() - turn.since >= (drivers.get(identity.agent)?.endSettlesInMs?.(session) ?? 0)
    );
  }

  function readRow(found: Session | Row): Row {
    if (isRow(found)) return relay.rows().find(({key}) => key === found.key) ?? {...found, state: 'gone'};
    const session = findLatest(parts, found.key);
    const state = isSettled(session) && !resumer.isOnItsWay(session) ? stateForScripts(session, Date.now()) : 'working';
    return {...overview.rowOf(session), state};
  }

  return {
    async 'send-prompt'({who, id, text, isNow, at}, peer) {
      checkText(text);
      await catchUp();
      const author = await findAuthor(parts, who, peer);
      const {key, identity} = findTarget(parts, id);
      checkMayPrompt(author, identity);
      const session = findReady(key);
      if (!session) return waitUntilReady(key);
      const {name} = session.identity;
      const isSteering = isNow && isInTurn(session);
      const admitted = author?.admit(session, text);
      const prompt = createPrompt(text, {
        author: admitted?.author,
        authorKey: author?.key,
        notBefore: at,
        ...(isSteering && {way: 'steer'}),
      });
      const added = await queue.add(session, prompt).catch(error => {
        admitted?.withdraw();
        throw error;
      });
      return {key: session.key, name, promptId: prompt.id, ...added};
    },

    async 'withdraw-prompt'({who, promptId}, peer) {
      const author = await findAuthor(parts, who, peer);
      return queue.withdraw(promptId, prompt =>
        author ? isAuthorsKey(parts, author, prompt.authorKey ?? '') : !prompt.author,
      );
    },

    async 'await-reply'({key, promptId}) {
      await intake.drain();
      const judge = (): {session: Session; eventId: string} | null => {
        const first = sessionStore.session(key);
        const session = first?.outcomes.some(each => each.promptId === promptId) ? first : findLatest(parts, key);
        const outcome = isSettled(session) ? judgePrompt(session, promptId, Date.now()) : null;
        return outcome && {session, eventId: outcome.eventId};
      };
      const found = await waiters.until(judge, mostAskedMs);
      return found && {reply: await readReply(sessionStore.tables.events, found.session, found.eventId)};
    },

    async 'await-state'({ids, states, mostMs}): Promise<Results['await-state']> {
      await catchUp();
      const targets = ids.map(id => {
        const found = findEntry([...overview.localEntries(), ...relay.rows()], id);
        return isRow(found) ? found : findTarget(parts, id);
      });
      const read = (): Results['await-state'] =>
        targets.map(readRow).map(row => ({row, isReached: states.includes(row.state)}));
      const isNews = ({row, isReached}: Results['await-state'][number]): boolean => isReached || row.state === 'gone';
      const findNews = (): Results['await-state'] | null => {
        const all = read();
        return all.some(isNews) ? all : null;
      };
      return (await waiters.until(findNews, Math.min(mostMs, mostAskedMs))) ?? read();
    },

    async 'last-turns'({id, count}) {
      await intake.drain();
      const session = findTarget(parts, id);
      const {turns, isOutdated} = await readLastTurns(sessionStore.tables.events, session, count);
      if (turns.length === 0)
        throw new Problem(`${session.identity.name} has no reply yet; it is ${session.turn.state}.`);
      return {turns, isOutdated, name: session.identity.name, state: stateForScripts(session, Date.now())};
    },

    async 'stop-turn'({who, id}, peer) {
      await catchUp();
      const author = await findAuthor(parts, who, peer);
      const {key, identity} = findTarget(parts, id);
      checkAuthority(parts, author, key, 'interrupt');
      // A prompt that is on its way is the turn that is meant.
      const findSteady = (): Session | null => {
        const session = findLatest(parts, key);
        const isComing = !isInTurn(session) && stateForScripts(session, Date.now()) === 'working';
        return isComing || isStarting(session) ? null : session;
      };
      const session = (await waiters.until(findSteady, mostAskedMs)) ?? findLatest(parts, key);
      if (!isInTurn(session)) return `${identity.name} is in no turn, so there was nothing to interrupt.`;
      return controls.interrupt(session.key, controls.abilities(session).turnId);
    },

    async 'give-name'({who, id, label}, peer) {
      await intake.drain();
      const author = await findAuthor(parts, who, peer);
      const {key} = findTarget(parts, id);
      if (author?.key !== key) checkAuthority(parts, author, key, 'rename');
      rename(parts, key, label);
      return null;
    },
  };
}
