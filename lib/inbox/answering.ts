// An answer is bound to the one request on screen, and needs the user to have been able to read all of it.

import {titleOf} from '../core/rows';
import {isInTurn} from '../core/session';
import type {Decision} from '../core/signal';
import type {Detail} from '../core/snapshot';
import {layOut} from './layout';
import {selectedRow, shownRequest} from './selection';
import {browse, type Questionnaire, type State, type Step, say, step} from './state';
import {moveOn} from './triage';

type Pending = NonNullable<Detail['pending']>;

/** A key that comes sooner than this was meant for whatever was on screen before. */
const readingMs = 500;
/** A request that took another's place may go unnoticed for longer. */
const replacedReadingMs = 1500;
const keyRepeatMs = 80;
const typingPauseMs = 1000;

/** Notes when a request comes on screen, and when its last line does. */
export function trackReading(state: State): State {
  const pending = shownRequest(state);
  if (!pending || state.mode.kind === 'page') return state;
  const isNew = state.reading?.waitId !== pending.id;
  const reading =
    !isNew && state.reading
      ? state.reading
      : {waitId: pending.id, since: state.now, isWhole: false, hasReplaced: !!state.reading};
  const scrolled = isNew ? {...state, scroll: 0} : state;
  const {text} = layOut(scrolled);
  const isWhole = reading.isWhole || scrolled.scroll + text.height >= text.essential;
  return !isNew && isWhole === reading.isWhole ? state : {...scrolled, reading: {...reading, isWhole}};
}

export function isTypingOn({lastKey, now}: State): boolean {
  return lastKey.isStray && now - lastKey.at < typingPauseMs;
}

function whenAnswerable(state: State, keyName: string, act: (pending: Pending, key: string) => Step): Step {
  const row = selectedRow(state);
  const pending = shownRequest(state);
  const {reading, now, lastKey} = state;
  if (state.offline) return say(state, 'The daemon is out of reach, so answer in the pane.');
  if (row?.isRemote) return say(state, `Answers do not cross machines; Enter goes to ${row.machine}.`);
  if (!row?.wait)
    return say(state, reading ? 'That request was already answered.' : 'Nothing here waits for an answer.');
  if (pending?.obstacle) return say(state, `${pending.obstacle}; Enter goes there.`);
  if (isTypingOn(state))
    return say(state, `That looked like typing, so nothing was answered. Pause, then press ${keyName}.`);
  const isHeldDown = lastKey.name === keyName && now - lastKey.at < keyRepeatMs;
  if (
    !pending ||
    !reading ||
    isHeldDown ||
    now - reading.since < (reading.hasReplaced ? replacedReadingMs : readingMs)
  ) {
    const cause =
      reading?.hasReplaced || (reading && !pending) ? 'That request was replaced by one that has' : 'That request has';
    return say(state, `${cause} only just appeared. Read it, then press ${keyName} again.`);
  }
  return act(pending, row.key);
}

export function decide(state: State, key: string, waitId: string, decision: Decision): Step {
  const isCurrent = state.snapshot?.rows.some(row => row.key === key && row.wait?.id === waitId);
  if (!isCurrent) return say(browse(state), 'That request was answered or replaced meanwhile, so nothing was sent.');
  return step(moveOn({...browse(state), isExpanded: false}), {kind: 'answer', key, waitId, decision});
}

export function allow(state: State): Step {
  return whenAnswerable(state, 'y', ({id, request}, key) => {
    if (request.questions.length > 0) {
      const form = {key, waitId: id, questions: request.questions, index: 0, cursor: 0, ticked: [], answers: {}};
      return step({...state, mode: {kind: 'question', form}});
    }
    if (state.reading?.isWhole) return decide(state, key, id, {kind: 'allow'});
    // The notice covers the last lines, so the next page overlaps them.
    const scroll = state.isExpanded ? state.scroll + Math.max(1, layOut(state).text.height - 2) : state.scroll;
    return say({...state, isExpanded: true, scroll}, 'Read to the end; then y allows.');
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
  if (isInTurn(row)) return say(state, 'That agent has not finished its turn yet.');
  if (!row.canPrompt) return say(state, 'This session cannot take a prompt from here. Enter goes to its pane.');
  return step({
    ...state,
    mode: {kind: 'compose', label: `Prompt for ${titleOf(row)}`, text: '', purpose: {kind: 'prompt', key: row.key}},
  });
}

export function submitAnswer(state: State, form: Questionnaire, chosen: string[]): Step {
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
