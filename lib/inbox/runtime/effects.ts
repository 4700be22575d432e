import {explain, Problem} from '../../basics/errors';
import {pasteable, plural} from '../../basics/text';
import {type DaemonClient, slowRequestMs} from '../../protocol/client';
import {describeRestored} from '../../protocol/data/restored';
import type {RevertOrder, RevertPlan} from '../../protocol/data/turns';
import type {Params} from '../../protocol/messages';
import type {Answer, DaemonRequest, Effect, Undoable} from '../model/effect';
import type {News} from '../model/input';
import type {Screen} from '../terminal/screen';

export type Caller = Params<'next'>['caller'];

async function connectAgents(): Promise<News> {
  const {adviceFor, describeRefusals, failIfRefused, installAgents} = await import('../../install/connect');
  const changes: string[] = [];
  const work = installAgents({all: true}, line => changes.push(line));
  const connected = work.agents;
  if (connected.length === 0) failIfRefused(work);
  const lines = [
    `Connected: ${connected.map(agent => agent.label).join(', ')}.`,
    '',
    ...describeRefusals(work),
    ...adviceFor(connected),
    '',
    ...changes,
  ];
  return {kind: 'report', title: 'Connected', lines};
}

/** Sends all answers at once, so closing the inbox loses none, and a refusal stops no other. */
async function answerAll(answers: Answer[], names: string[], client: DaemonClient): Promise<string> {
  const results = await Promise.allSettled(answers.map(answer => client.request('answer', answer)));
  const refusals = results.flatMap((result, index) =>
    result.status === 'rejected' ? `${names[index]}: ${explain(result.reason)}` : [],
  );
  if (refusals.length === 0) return `Allowed ${answers.length} requests: ${names.join(', ')}.`;
  throw new Problem(`Allowed ${answers.length - refusals.length} of ${answers.length}. ${refusals.join(' ')}`);
}

export function noticeKindOf(act: Effect | DaemonRequest): 'notice' | 'diff-changed' {
  return 'name' in act && ['mark-viewed', 'unmark-viewed', 'revert'].includes(act.name) ? 'diff-changed' : 'notice';
}

export async function request(asked: DaemonRequest, client: DaemonClient): Promise<News | null> {
  const text = await client.request(asked.name, asked.params);
  return typeof text === 'string' ? {kind: noticeKindOf(asked), text} : null;
}

async function planRevert(effect: Extract<Effect, {kind: 'plan-revert'}>, client: DaemonClient): Promise<News> {
  const {key, turn, paths, askedAt} = effect;
  const plan = (order: Partial<RevertOrder>): Promise<RevertPlan | string> =>
    client.request('plan-revert', {key, ...order}).catch(explain);
  const [chosen, undo] = await Promise.all([plan({turn, paths}), plan({isUndo: true})]);
  const whole = paths.length > 0 && typeof chosen === 'object' ? await plan({turn: chosen.turn}) : '';
  return {kind: 'revert-plans', key, paths, askedAt, chosen, whole, undo};
}

async function start(effect: Extract<Effect, {kind: 'start'}>, client: DaemonClient, caller: Caller): Promise<News> {
  const order = {...effect, who: {}, caller};
  const [row, ...others] = effect.agent.includes(',')
    ? await client.request('start-race', order, slowRequestMs)
    : [await client.request('start', order, slowRequestMs)];
  if (!row) throw new Problem('No agent was started.');
  const notes = others.length > 0 ? [`It races ${others.map(({name}) => name).join(', ')}.`] : [];
  return {kind: 'started', prompt: effect.prompt, row, notes};
}

export async function perform(
  effect: Exclude<Effect, {kind: 'quit' | 'editor' | 'job'} | Undoable>,
  client: DaemonClient,
  caller: Caller,
  screen: Screen,
): Promise<News | null> {
  switch (effect.kind) {
    case 'request':
      return request(effect, client);
    case 'jump': {
      const {key, pane, resume, bypass, dropFlags} = effect;
      const outcome = await client.request('jump', {id: key, caller, pane, resume, bypass, dropFlags});
      return {kind: 'jumped', key, outcome};
    }
    case 'answers':
      return {kind: 'notice', text: await answerAll(effect.answers, effect.names, client)};
    case 'answer':
      return request({name: 'answer', params: effect}, client);
    case 'prompt':
      return {...effect, kind: 'prompted', notice: (await client.request('prompt', effect))?.notice ?? ''};
    case 'start':
      return start(effect, client, caller);
    case 'fork':
      return {
        kind: 'started',
        prompt: effect.prompt,
        ...(await client.request('fork', {...effect, caller}, slowRequestMs)),
      };
    case 'plan-fork':
      return {...effect, kind: 'turns', turns: await client.request('turns', effect)};
    case 'plan-race':
      return {...effect, kind: 'racers', racers: await client.request('compare-race', effect)};
    case 'keep-racer':
      return {kind: 'notice', text: (await client.request('keep-racer', effect, slowRequestMs)).text};
    case 'plan-revert':
      return planRevert(effect, client);
    case 'context': {
      const {files, problem} = await client.request('diff', effect);
      return {kind: 'context', asked: effect, whole: problem || files[0] || 'That file no longer differs.'};
    }
    case 'explain-lines':
      return request({name: 'explain-lines', params: effect}, client);
    case 'unmark-viewed':
      return request({name: 'unmark-viewed', params: effect}, client);
    case 'plan-finish': {
      const {key} = effect;
      const [finish, landing] = await Promise.all([
        client.request('plan-finish', {id: key}).catch(explain),
        client.request('plan-landing', {id: key}).catch(explain),
      ]);
      return {kind: 'plans', key, finish, landing};
    }
    case 'plan-tell':
      return {kind: 'briefs', key: effect.key, briefs: await client.request('briefs', {key: effect.key})};
    case 'finish': {
      const {key: id, isDiscarding} = effect;
      const {text} = await client.request('finish', {who: {}, id, isDiscarding}, slowRequestMs);
      return {kind: 'finished', text};
    }
    case 'restore': {
      const results = await client.request('restore', {
        who: {},
        caller,
        keys: effect.keys,
        bypass: effect.bypass,
        dropFlags: effect.dropFlags,
      });
      if (results.every(({problem, leftOut, notes}) => problem === '' && leftOut.length + notes.length === 0))
        return {kind: 'notice', text: `Brought back ${plural(results.length, 'agent')}.`};
      return {kind: 'report', title: 'Restore', lines: results.map(each => describeRestored(each, false))};
    }
    case 'copy': {
      // The text may be pasted into a terminal, which would act on control characters.
      const text = pasteable(effect.text);
      if (caller.socket) await client.request('copy', {text, caller});
      else screen.copy(text);
      const place = caller.socket ? "tmux's buffer" : 'the clipboard';
      const size = plural(text.split('\n').length, 'line');
      return {kind: 'notice', text: `Copied the ${effect.what} (${size}) to ${place}.`};
    }
    case 'mail': {
      const {status, detail} = await client.request('mail-send', {...effect, who: {}, kind: 'ask'});
      return {kind: 'notice', text: `Mail ${status}: ${detail}.`};
    }
    case 'connect':
      return connectAgents();
  }
}
