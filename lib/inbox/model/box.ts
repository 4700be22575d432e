import {messageOf} from '../../basics/errors';
import {parseWhen} from '../../basics/time';
import {longestPrompt} from '../../core/steering';
import {boxWidth, isTall} from '../view/box';
import {describeComment, type Subject} from '../view/review/comments';
import {decide} from './answering';
import {findOpener, findRunIntoBox} from './confirming';
import {draftKeyOf, withDraft, withSent} from './drafts';
import {type Effect, sendRequest} from './effect';
import {editField, insert, moveRow, replaceText} from './field';
import {keyFor} from './keys';
import {mergeMenu, pushMenu} from './landing';
import type {Box, DiffViewer} from './mode';
import {submitAnswer, tickedLabels} from './questions';
import {rowByKey} from './selection';
import {pressInForm, readForm, startingNotice} from './starting';
import {browse, type Key, type State, type Step, say, show, step} from './state';
import {waitingPrompts} from './steering';
import {snoozeItems} from './triage';

function close(state: State, {over}: Box): State {
  return over ? {...state, mode: over} : browse(state);
}

/** The history keeps the comment once the diff is closed, or another comment is set aside. */
function setAside(state: State, viewer: DiffViewer, subject: Subject, text: string): Step {
  const drafts = withSent(state.drafts, describeComment(subject, text.trim()));
  const mode = {...viewer, leftOff: {place: subject.place, text}};
  return say({...state, drafts, mode}, 'Not added. c on that line brings it back, as does Up in the prompt box.');
}

/** Text that was typed into a box by mistake does not stay in a draft that the user had written before. */
function cancel(state: State, box: Box): Step {
  const {purpose, over, text} = box;
  const closed = close(state, box);
  const isMistake = state.strokes.at(-1)?.role === 'asked' && findRunIntoBox(state) !== null;
  if (purpose.kind === 'comment' && over?.kind === 'diff' && text.trim() !== '' && !isMistake)
    return setAside(state, over, purpose, text);
  const key = draftKeyOf(purpose);
  const opened = state.strokes.slice(findOpener(state) + 1)[0]?.before.mode;
  if (!isMistake || !key || opened?.kind !== 'compose' || opened.text === '') return step(closed);
  const drafts = withDraft(withSent(state.drafts, text), key, opened.text);
  return say({...closed, drafts}, 'The draft is as it was. In the prompt box, Up has what was typed.');
}

function send(state: State, box: Box, effect: Effect): Step {
  return step({...close(state, box), sentFrom: {mode: box, effect}}, effect);
}

function addComment(state: State, box: Box, comment: string): Step {
  const key = box.over?.key ?? '';
  const draft = [state.drafts.unsent[key]?.trimEnd(), `${comment}\n`].filter(Boolean).join('\n\n');
  const added = {...close(state, box), drafts: withDraft(state.drafts, key, draft)};
  return say(added, `Added to the next prompt; ${keyFor(state, 'prompt')} opens it.`);
}

function submit(state: State, box: Box): Step {
  const {purpose} = box;
  const text = box.text.trim();
  if (text.length > longestPrompt)
    return say(state, `That has ${text.length} characters, and ${longestPrompt} is the most.`);
  if (text === '' && !['deny', 'queued', 'rename', 'start', 'fork-prompt'].includes(purpose.kind)) return step(state);
  switch (purpose.kind) {
    case 'deny':
      return decide(state, purpose.key, purpose.waitId, {kind: 'deny', reason: text});
    case 'prompt':
      return send(state, box, {kind: 'prompt', key: purpose.key, text, isNow: purpose.isNow});
    case 'queued':
      return send(
        state,
        box,
        sendRequest({name: 'edit-queued', params: {key: purpose.key, promptId: purpose.id, text}}),
      );
    case 'comment':
      return addComment(state, box, describeComment(purpose, text));
    case 'rename':
      return send(state, box, sendRequest({name: 'rename', params: {key: purpose.key, label: text}}));
    case 'mail':
      return send(state, box, {...purpose, body: text});
    case 'start': {
      const start = readForm(state, purpose.form, text);
      return 'kind' in start ? send({...state, notice: startingNotice}, box, start) : start;
    }
    case 'fork-prompt':
      return send({...state, notice: startingNotice}, box, {kind: 'fork', ...purpose.fork, prompt: text});
    case 'merge-message':
      return show(state, mergeMenu({...purpose, options: {...purpose.options, message: text}}));
    case 'pull-request-title':
      return show(state, pushMenu({...purpose, options: {...purpose.options, title: text}}));
    case 'own-answer':
      return submitAnswer(state, purpose.form, [...tickedLabels(purpose.form), text]);
    case 'snooze':
      try {
        return snoozeItems(browse(state), purpose.ids, parseWhen(text, state.now));
      } catch (error) {
        return say(state, `${messageOf(error)} Try 2h, 14:00 or 2027-01-31.`);
      }
  }
}

/** `distance` is 1 for an older prompt, and -1 for a newer. */
function recall(state: State, box: Box, distance: number): Step {
  const {back, typed} = box.recall ?? {back: 0, typed: box.text};
  const next = back + distance;
  if (!draftKeyOf(box.purpose) || next < 0 || next > state.drafts.sent.length) return step(state);
  const text = next === 0 ? typed : (state.drafts.sent.at(-next) ?? '');
  return show(state, {...replaceText(box, text), recall: next === 0 ? null : {back: next, typed}});
}

function toggleNow(state: State, box: Box): Step {
  const {purpose} = box;
  const row = purpose.kind === 'prompt' && rowByKey(state, purpose.key);
  if (!row || row.canPrompt) return step(state);
  if (!purpose.isNow && !row.canSteer) return say(state, 'This agent cannot take a prompt in the middle of this turn.');
  return show(state, {...box, purpose: {...purpose, isNow: !purpose.isNow}});
}

export function pressInBox(state: State, box: Box, key: Key): Step {
  const inForm = box.purpose.kind === 'start' && pressInForm(state, box, box.purpose.form, key);
  if (inForm) return inForm;
  const name = key.isText ? '' : key.name;
  switch (name) {
    case 'ENTER':
      return submit(state, box);
    case 'ESCAPE':
      if (box.purpose.kind === 'merge-message') return show(state, mergeMenu(box.purpose));
      if (box.purpose.kind === 'pull-request-title') return show(state, pushMenu(box.purpose));
      return box.purpose.kind === 'own-answer'
        ? show(state, {kind: 'question', form: box.purpose.form})
        : cancel(state, box);
    case 'NEW_LINE':
      return isTall(box) ? show(state, insert(box, '\n')) : say(state, 'This box has one line; Enter ends it.');
    case 'CTRL_G':
      return step(state, {kind: 'editor'});
    case 'TAB':
      return toggleNow(state, box);
    case 'UP':
    case 'CTRL_P':
    case 'DOWN':
    case 'CTRL_N': {
      const distance = name === 'UP' || name === 'CTRL_P' ? -1 : 1;
      const moved = isTall(box) && moveRow(box, distance, boxWidth(state));
      return moved ? show(state, moved) : recall(state, box, -distance);
    }
    default:
      return show(state, editField(box, key));
  }
}

/** If a queued prompt is sent while being edited, the edited text becomes a new prompt. */
export function followQueue(state: State): State {
  const {mode} = state;
  if (mode.kind !== 'compose' || mode.purpose.kind !== 'queued' || !state.snapshot) return state;
  const {key, id} = mode.purpose;
  if (waitingPrompts(rowByKey(state, key)).some(prompt => prompt.id === id)) return state;
  const text = [state.drafts.unsent[key], mode.text].filter(Boolean).join('\n\n');
  const box: Box = {
    ...mode,
    label: mode.label.replace('Queued', 'Prompt'),
    purpose: {kind: 'prompt', key, isNow: false},
  };
  return {
    ...state,
    mode: text === mode.text ? box : replaceText(box, text),
    // The user expects Enter to save, but it would send the prompt again.
    warning: 'The queued prompt has gone already. Enter again sends this as another.',
    notice: 'That prompt has left the queue. What is in the box would be a new one.',
  };
}
