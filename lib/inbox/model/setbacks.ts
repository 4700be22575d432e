// The actions that run the project's check, and that tell an agent of a conflict, a failure or a review.
import {plural} from '../../basics/text';
import {hasSetback} from '../../core/landing';
import type {Row} from '../../core/rows';
import type {Brief} from '../../protocol/data/landing';
import {bind} from './binding';
import {sendRequest} from './effect';
import {keyFor} from './keys';
import {isStillAt} from './lifecycle';
import type {Mode} from './mode';
import {nameOf} from './names';
import {findAgentRow} from './selection';
import {createMenu, menuOrOnly, type State, type Step, say, show, step} from './state';
import {takesPrompt} from './steering';

export const runCheck = bind({
  help: 'Run the check, or stop it',
  find(state) {
    const row = findAgentRow(state, 'check');
    return typeof row === 'string' || row.repository !== null ? row : 'This agent is not in a git repository.';
  },
  hint: (_, {landing: {hasCheck, isChecking, check}}) =>
    hasCheck && (isChecking ? 'stop check' : (!check || check.isStale) && 'check'),
  run(state, row) {
    const {key, landing} = row;
    const stop = {name: 'stop-check', params: {key}} as const;
    if (!landing.isChecking) return step(state, sendRequest({name: 'check', params: {key}}, stop));
    const choice = {label: 'Stop it', effect: sendRequest(stop)};
    return show(state, createMenu(`The check of ${nameOf(state, row)} is running.`, [choice]));
  },
});

function findTellable(state: State): Row | string {
  const row = findAgentRow(state, 'tell');
  if (typeof row === 'string') return row;
  if (!hasSetback(row.landing)) return 'There is no conflict, failed check or review to tell this agent of.';
  if (row.state === 'gone') return `That agent is gone; ${keyFor(state, 'jump')} on its row offers to resume it.`;
  return takesPrompt(row) ? row : 'This session cannot take a prompt from here just now.';
}

export const tellAgent = bind({
  help: 'Tell of a conflict or failure',
  find: findTellable,
  hint: 'tell agent',
  run: (state, {key}) => step(state, {kind: 'plan-tell', key}),
});

/** The menu shows as much of the text as fits above its choices. */
function briefMenu({size}: State, key: string, {label, text, isOutside}: Brief): Mode {
  const lines = text.split('\n');
  const room = Math.max(2, size.rows - 12);
  const start = lines.slice(0, Math.min(3, room - 1));
  const end = lines.slice(start.length).slice(start.length - room);
  const hidden = lines.length - start.length - end.length;
  const shown = [...start, ...(hidden > 0 ? [`(${plural(hidden, 'more line')})`] : []), ...end];
  const send = {label: 'Send it', effect: sendRequest({name: 'tell', params: {key, text, isOutside}})};
  const warning = isOutside ? ' It comes from GitHub, and goes as outside text.' : '';
  const page: Mode = {kind: 'page', title: label, lines, scroll: 0, backTo: () => menu};
  const menu: Mode = {
    ...createMenu(`${label}?${warning}`, [send, {label: 'Read all of it', opens: page}]),
    preview: shown,
  };
  return menu;
}

export function showBriefs(state: State, key: string, briefs: Brief[]): Step {
  const row = findTellable(state);
  // The user has moved on while GitHub was being asked.
  if (!isStillAt(state, 'tell') || typeof row === 'string' || row.key !== key) return step(state);
  if (briefs.length === 0) return say(state, 'That has been settled meanwhile, so there is nothing to tell.');
  const choices = briefs.map(brief => ({label: brief.label, opens: briefMenu(state, key, brief)}));
  return show(state, menuOrOnly(`What should ${nameOf(state, row)} be told?`, choices));
}
