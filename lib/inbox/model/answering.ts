// An answer is bound to the one request on screen, and needs all of that request to have been drawn.

import {titleOf} from '../../core/rows';
import type {Decision} from '../../core/signal';
import type {Detail} from '../../core/snapshot';
import {questionNames} from '../view/dialogs';
import {layOut} from '../view/layout';
import {firstUnseen, isOnScreen, requestName} from './drawn';
import {selectedRow, shownRequest} from './selection';
import {browse, type Questionnaire, type State, type Step, say, step} from './state';
import {moveOn} from './triage';

type Pending = NonNullable<Detail['pending']>;

/** A key that comes sooner than this was meant for whatever was on screen before. */
const readingMs = 500;
/** A request that took another's place may go unnoticed for longer. */
const replacedReadingMs = 1500;
/** With fewer lines, a request cannot be paged through. */
const fewestLines = 3;
const tooSmall = 'Too small to show this request. Enlarge the window, or answer in the pane.';

function whenAnswerable(state: State, keyName: string, act: (pending: Pending, key: string) => Step): Step {
  const row = selectedRow(state);
  const pending = shownRequest(state);
  const {reading, now} = state;
  if (state.offline) return say(state, 'The daemon is out of reach, so answer in the pane.');
  if (row?.isRemote) return say(state, `Answers do not cross machines; Enter goes to ${row.machine}.`);
  if (!row?.wait)
    return say(state, reading ? 'That request was already answered.' : 'Nothing here waits for an answer.');
  if (pending?.obstacle) return say(state, `${pending.obstacle}; Enter goes there.`);
  const isPainted = !!pending && reading?.name === requestName(pending);
  if (isPainted && now - reading.since >= (reading.hasReplaced ? replacedReadingMs : readingMs))
    return act(pending, row.key);
  const hasReplaced = reading && (reading.hasReplaced || !isPainted);
  const cause = hasReplaced ? 'That request was replaced by one that has' : 'That request has';
  return say(state, `${cause} only just appeared. Read it, then press ${keyName} again.`);
}

/** With a `digest`, the daemon refuses the answer if the request no longer reads as it was drawn. */
export function decide(state: State, key: string, waitId: string, decision: Decision, digest?: string): Step {
  const isCurrent = state.snapshot?.rows.some(row => row.key === key && row.wait?.id === waitId);
  if (!isCurrent) return say(browse(state), 'That request was answered or replaced meanwhile, so nothing was sent.');
  return step(moveOn({...browse(state), isExpanded: false}), {
    kind: 'answer',
    key,
    waitId,
    decision,
    ...(digest && {digest}),
  });
}

/** Returns the request the whole window, from the line that holds `position` on. */
function pageTo(state: State, position: number): Step {
  const expanded = {...state, isExpanded: true, notice: 'Read to the end; then y allows.'};
  const {lines, height} = layOut(expanded).text;
  if (height < fewestLines) return say(state, tooSmall);
  return step({...expanded, scroll: lines.findIndex(line => line.some(({piece}) => piece && position < piece.to))});
}

export function allow(state: State): Step {
  return whenAnswerable(state, 'y', (pending, key) => {
    const {id: waitId, digest, request} = pending;
    const name = requestName(pending);
    if (request.questions.length > 0) {
      const form = {key, waitId, name, questions: request.questions, index: 0, cursor: 0, ticked: [], answers: {}};
      return step({...state, mode: {kind: 'question', form}});
    }
    const unseen = firstUnseen(state, name);
    if (unseen === null && isOnScreen(state, name)) return decide(state, key, waitId, {kind: 'allow'}, digest);
    return pageTo(state, unseen ?? 0);
  });
}

export function deny(state: State): Step {
  return whenAnswerable(state, 'n', ({id}, key) =>
    step({
      ...state,
      mode: {
        kind: 'compose',
        label: 'Deny; reason (optional)',
        text: '',
        purpose: {kind: 'deny', key, waitId: id},
      },
    }),
  );
}

export function startReply(state: State): Step {
  const row = selectedRow(state);
  if (!row?.isConnected) return say(state, 'Select a connected agent to reply to.');
  if (row.isRemote) return say(state, `Prompts do not cross machines; m sends mail, and Enter goes to ${row.machine}.`);
  if (row.state === 'gone') return say(state, 'That agent is gone. Enter offers to resume it.');
  if (row.canAnswer) return say(state, 'That agent waits for an answer: y allows, and n denies with a reason.');
  if (row.state === 'working' || row.state === 'blocked')
    return say(state, 'That agent has not finished its turn yet.');
  if (!row.canPrompt) return say(state, 'This session cannot take a prompt from here. Enter goes to its pane.');
  return step({
    ...state,
    mode: {kind: 'compose', label: `Prompt for ${titleOf(row)}`, text: '', purpose: {kind: 'prompt', key: row.key}},
  });
}

/** The question and the chosen options must have been drawn in the form, unless the whole request was before it. */
function wasDrawn(state: State, form: Questionnaire, chosen: string[]): boolean {
  const {question, options} = questionNames(form);
  const labels = form.questions[form.index]?.options.map(({label}) => label) ?? [];
  const names = [question, ...options.filter((_, option) => chosen.includes(labels[option] ?? ''))];
  return firstUnseen(state, form.name) === null || names.every(name => firstUnseen(state, name) === null);
}

export function submitAnswer(state: State, form: Questionnaire, chosen: string[]): Step {
  if (state.reading?.name === form.name && !wasDrawn(state, form, chosen))
    return say(
      state,
      'Some of this question has not been on screen yet. If it does not fit, Esc and then o show it all.',
    );
  const answers = {...form.answers, [form.questions[form.index]?.id ?? '']: chosen};
  if (form.index + 1 >= form.questions.length) return decide(state, form.key, form.waitId, {kind: 'answers', answers});
  return step({
    ...state,
    mode: {kind: 'question', form: {...form, answers, index: form.index + 1, cursor: 0, ticked: []}},
  });
}

export function tickedLabels({questions, index, ticked}: Questionnaire): string[] {
  return questions[index]?.options.filter((_, option) => ticked.includes(option)).map(({label}) => label) ?? [];
}

export function pressInQuestion(state: State, form: Questionnaire, name: string): Step {
  const {options = [], isMultiple = false} = form.questions[form.index] ?? {};
  const show = (changes: Partial<Questionnaire>): Step =>
    step({...state, mode: {kind: 'question', form: {...form, ...changes}}});
  if (name === 'ESCAPE' || name === 'q') return step(browse(state));
  if (name === 'DOWN' || name === 'j') return show({cursor: Math.min(form.cursor + 1, options.length)});
  if (name === 'UP' || name === 'k') return show({cursor: Math.max(form.cursor - 1, 0)});
  const isDigit = /^[1-9]$/.test(name);
  const cursor = isDigit ? Number(name) - 1 : form.cursor;
  if (cursor > options.length || !(isDigit || name === 'ENTER' || name === ' ')) return step(state);
  const option = options[cursor];
  if (!option) {
    return step({
      ...state,
      mode: {kind: 'compose', label: 'Your answer', text: '', purpose: {kind: 'own-answer', form: {...form, cursor}}},
    });
  }
  if (name === 'ENTER') return submitAnswer(state, form, form.ticked.length > 0 ? tickedLabels(form) : [option.label]);
  if (!isMultiple) return show({cursor});
  return show({
    cursor,
    ticked: form.ticked.includes(cursor) ? form.ticked.filter(other => other !== cursor) : [...form.ticked, cursor],
  });
}
