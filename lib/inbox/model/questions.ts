// Keys in the form that answers an agent's questions.
import {questionNames} from '../view/dialogs';
import {decide} from './answering';
import {firstUnseen} from './drawn';
import {distanceOf, isLeaving} from './keys';
import type {Questionnaire} from './mode';
import {browse, clamp, createBox, type State, type Step, say, show, step} from './state';

export const backKeys = ['LEFT', 'SHIFT_TAB', 'BACKSPACE', 'h'];

function labelsOf({questions, index}: Questionnaire): string[] {
  return questions[index]?.options.map(({label}) => label) ?? [];
}

function answerOf({questions, index, answers}: Questionnaire): string[] {
  return answers[questions[index]?.id ?? ''] ?? [];
}

/** The question and the chosen options must have been seen, in the form or in the whole request. */
function wasDrawn(state: State, form: Questionnaire, chosen: string[]): boolean {
  const {question, options} = questionNames(form);
  const labels = labelsOf(form);
  const names = [question, ...options.filter((_, option) => chosen.includes(labels[option] ?? ''))];
  return firstUnseen(state, form.name) === null || names.every(name => firstUnseen(state, name) === null);
}

/** A question that has been answered opens on that answer. */
function goTo(state: State, given: Questionnaire, index: number): Step {
  const form = {...given, index};
  const labels = labelsOf(form);
  const chosen = answerOf(form).map(label => (labels.includes(label) ? labels.indexOf(label) : labels.length));
  return show(state, {kind: 'question', form: {...form, cursor: chosen.at(-1) ?? 0}});
}

export function submitAnswer(state: State, form: Questionnaire, chosen: string[]): Step {
  if (state.reading && !wasDrawn(state, form, chosen))
    return say(
      state,
      'Some of this question has not been on screen yet. If it does not fit, Esc and then o show it all.',
    );
  const answers = {...form.answers, [form.questions[form.index]?.id ?? '']: chosen};
  if (form.questions.length === 1) return decide(state, form.key, form.waitId, {kind: 'answers', answers});
  const open = form.questions.findIndex(({id}) => !Object.hasOwn(answers, id));
  return goTo(state, {...form, answers}, open === -1 ? form.questions.length : open);
}

export function tickedLabels(form: Questionnaire): string[] {
  return labelsOf(form).filter((_, option) => form.ticks[form.index]?.includes(option));
}

/** The review's first line sends the answers; the others reopen a question. */
function pressInReview(state: State, form: Questionnaire, cursor: number): Step {
  if (cursor > 0) return goTo(state, form, cursor - 1);
  return decide(state, form.key, form.waitId, {kind: 'answers', answers: form.answers});
}

export function pressInQuestion(state: State, form: Questionnaire, name: string): Step {
  const question = form.questions[form.index];
  const last = question?.options.length ?? form.questions.length;
  const change = (changes: Partial<Questionnaire>): Step =>
    show(state, {kind: 'question', form: {...form, ...changes}});
  if (isLeaving(state, name)) return step(browse(state));
  if (backKeys.includes(name)) return form.index > 0 ? goTo(state, form, form.index - 1) : step(state);
  const distance = name === ' ' ? undefined : distanceOf(state, name, 2);
  if (distance) return change({cursor: clamp(form.cursor + distance, 0, last)});
  const isDigit = /^[1-9]$/.test(name);
  const cursor = isDigit ? Number(name) - 1 : form.cursor;
  if (cursor > last || !(isDigit || name === 'ENTER' || name === ' ')) return step(state);
  if (!question) return name === 'ENTER' ? pressInReview(state, form, cursor) : change({cursor});
  const option = question.options[cursor];
  if (!option) {
    const typed = answerOf(form).find(label => !labelsOf(form).includes(label));
    return show(state, createBox('Your answer', {kind: 'own-answer', form: {...form, cursor}}, typed));
  }
  const ticked = form.ticks[form.index] ?? [];
  if (name === 'ENTER') return submitAnswer(state, form, ticked.length > 0 ? tickedLabels(form) : [option.label]);
  if (!question.isMultiple) return change({cursor});
  const toggled = ticked.includes(cursor) ? ticked.filter(other => other !== cursor) : [...ticked, cursor];
  return change({cursor, ticks: {...form.ticks, [form.index]: toggled}});
}
