import {explain, Problem} from '../../basics/errors';
import {pasteable, plural} from '../../basics/text';
import {type DaemonClient, slowRequestMs} from '../../protocol/client';
import {describeRestored} from '../../protocol/data/restored';
import type {Params} from '../../protocol/messages';
import type {Input} from '../model/input';
import type {Answer, Effect} from '../model/state';
import type {Screen} from '../terminal/screen';
import type {Undoable} from './undoable';

export type Caller = Params<'next'>['caller'];

async function connectAgents(): Promise<Input> {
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
  return {kind: 'report', title: 'Connected', lines, now: Date.now()};
}

/** Each is sent at once, so closing the inbox loses none, and one that is refused stops no other. */
async function answerAll(answers: Answer[], names: string[], client: DaemonClient): Promise<string> {
  const results = await Promise.allSettled(answers.map(answer => client.request('answer', answer)));
  const refusals = results.flatMap((result, index) =>
    result.status === 'rejected' ? `${names[index]}: ${explain(result.reason)}` : [],
  );
  if (refusals.length === 0) return `Allowed ${answers.length} requests: ${names.join(', ')}.`;
  throw new Problem(`Allowed ${answers.length - refusals.length} of ${answers.length}. ${refusals.join(' ')}`);
}

export async function perform(
  effect: Exclude<Effect, {kind: 'quit' | 'editor'} | Undoable>,
  client: DaemonClient,
  caller: Caller,
  screen: Screen,
): Promise<Input | null> {
  switch (effect.kind) {
    case 'jump': {
      const {key, pane, resume, bypass} = effect;
      const outcome = await client.request('jump', {id: key, caller, pane, resume, bypass});
      return {kind: 'jumped', key: effect.key, outcome, now: Date.now()};
    }
    case 'answers':
      return {kind: 'notice', text: await answerAll(effect.answers, effect.names, client), now: Date.now()};
    case 'answer':
      return {kind: 'notice', text: await client.request('answer', effect), now: Date.now()};
    case 'prompt':
      return {
        ...effect,
        kind: 'prompted',
        notice: (await client.request('prompt', effect))?.notice ?? '',
        now: Date.now(),
      };
    case 'edit-queued':
    case 'interrupt':
    case 'continue-after-limit':
      return {kind: 'notice', text: await client.request(effect.kind, effect), now: Date.now()};
    case 'start': {
      const row = await client.request('start', {...effect, who: {}, caller}, slowRequestMs);
      return {kind: 'started', prompt: effect.prompt, row, now: Date.now()};
    }
    case 'plan-finish':
      return {
        kind: 'finish-plan',
        key: effect.key,
        plan: await client.request('plan-finish', {id: effect.key}),
        now: Date.now(),
      };
    case 'finish': {
      const {key: id, isDiscarding} = effect;
      const {text} = await client.request('finish', {who: {}, id, isDiscarding}, slowRequestMs);
      return {kind: 'finished', text, now: Date.now()};
    }
    case 'restore': {
      const results = await client.request('restore', {who: {}, caller, bypass: effect.bypass});
      if (results.every(({problem, leftOut}) => problem === '' && leftOut.length === 0))
        return {kind: 'notice', text: `Brought back ${plural(results.length, 'agent')}.`, now: Date.now()};
      return {
        kind: 'report',
        title: 'Restore',
        lines: results.map(each => describeRestored(each, false)),
        now: Date.now(),
      };
    }
    case 'forget-lost':
      await client.request('forget-lost', {who: {}});
      return null;
    case 'rename':
      return client.request(effect.kind, effect);
    case 'copy': {
      // It will be pasted into a terminal, where a control character could act.
      const text = pasteable(effect.text);
      if (caller.socket) await client.request('copy', {text, caller});
      else screen.copy(text);
      const place = caller.socket ? "tmux's buffer" : 'the clipboard';
      return {
        kind: 'notice',
        text: `Copied the ${effect.what} (${plural(text.split('\n').length, 'line')}) to ${place}.`,
        now: Date.now(),
      };
    }
    case 'mail': {
      const {status, detail} = await client.request('mail-send', {...effect, who: {}, kind: 'ask'});
      return {kind: 'notice', text: `Mail ${status}: ${detail}.`, now: Date.now()};
    }
    case 'connect':
      return connectAgents();
  }
}
