import {replaceText} from './field';
import type {Mode, Purpose} from './mode';
import {rowByKey} from './selection';
import type {Drafts, State} from './state';

const promptsKept = 100;

export const startDraftKey = 'new agent';

/** Null for a box that keeps no draft, and has no history. */
export function draftKeyOf(purpose: Purpose): string | null {
  if (purpose.kind === 'start') return purpose.form.focus === 'prompt' ? startDraftKey : null;
  if (purpose.kind === 'fork-prompt') return startDraftKey;
  return purpose.kind === 'prompt' ? purpose.key : null;
}

/** An empty `text` deletes the draft. The newest draft is stored last. */
export function withDraft(drafts: Drafts, key: string, text: string): Drafts {
  if ((drafts.unsent[key] ?? '') === text) return drafts;
  const others = Object.entries(drafts.unsent).filter(([other]) => other !== key);
  return {
    ...drafts,
    unsent: Object.fromEntries([...others, ...(text === '' ? [] : [[key, text]])].slice(-promptsKept)),
  };
}

export function withSent(drafts: Drafts, text: string): Drafts {
  return {...drafts, sent: [...drafts.sent.filter(other => other !== text), text].slice(-promptsKept)};
}

/**
 * Applies this inbox's edit to `stored`. If another inbox has changed the same draft, its text moves to the history, or
 * stays if ours is empty.
 */
function mergeDraft(stored: Drafts, key: string, before: Drafts, after: Drafts): Drafts {
  const [theirs = '', former = '', text = ''] = [stored, before, after].map(({unsent}) => unsent[key]);
  if (theirs === former || theirs === text || theirs.trim() === '') return withDraft(stored, key, text);
  if (text.trim() === '') return stored;
  // The other inbox moved our earlier text to the history. Remove it, or typing in turns would fill the history.
  const isOutgrown = (each: string): boolean => each === former && text.includes(each) && !before.sent.includes(each);
  return withDraft(withSent({...stored, sent: stored.sent.filter(each => !isOutgrown(each))}, theirs), key, text);
}

/** Applies only our changes, since another inbox may have changed `stored`. */
export function mergeDrafts(stored: Drafts, before: Drafts, after: Drafts): Drafts {
  const drafts = Object.keys({...before.unsent, ...after.unsent})
    .filter(key => before.unsent[key] !== after.unsent[key])
    .reduce((all, key) => mergeDraft(all, key, before, after), stored);
  const isNew = (text: string): boolean => text === after.sent.at(-1) || !before.sent.includes(text);
  return after.sent === before.sent ? drafts : after.sent.filter(isNew).reduce(withSent, drafts);
}

/** A draft is deleted only once the daemon has accepted it, so no failure can lose it. */
export function afterPrompt(state: State, key: string, text: string): State {
  const {mode} = state;
  const drafts = withSent(state.drafts, text);
  // A box reopened before the daemon replied still starts with the sent text.
  if (mode.kind === 'compose' && draftKeyOf(mode.purpose) === key && mode.text.trimStart().startsWith(text))
    return {...state, drafts, mode: replaceText(mode, mode.text.trimStart().slice(text.length).trimStart())};
  return {...state, drafts: drafts.unsent[key]?.trim() === text ? withDraft(drafts, key, '') : drafts};
}

function keyOfBox(mode: Mode): string | null {
  return mode.kind === 'compose' ? draftKeyOf(mode.purpose) : null;
}

/** A menu creates its boxes early, and a refusal reopens one, so the draft may be newer than the box. */
export function spareNewerDraft(state: State, former: Mode): State {
  const {mode, drafts} = state;
  const key = keyOfBox(mode);
  if (!key || key === keyOfBox(former) || mode.kind !== 'compose') return state;
  const draft = drafts.unsent[key] ?? '';
  if (mode.text.includes(draft.trim()) || mode.recall?.typed === draft) return state;
  return mode.text === '' ? {...state, mode: replaceText(mode, draft)} : {...state, drafts: withSent(drafts, draft)};
}

/** Saves a closing box's text to the history if another inbox has overwritten its draft. */
export function spareClosedDraft(stored: Drafts, before: State, after: State): Drafts {
  const key = keyOfBox(before.mode);
  const text = key && key !== keyOfBox(after.mode) ? (after.drafts.unsent[key]?.trim() ?? '') : '';
  const isKept = text === '' || [...Object.values(stored.unsent), ...stored.sent].some(each => each.includes(text));
  return isKept ? stored : withSent(stored, text);
}

/** Saves the box's text as the draft, unless it is an unedited prompt from the history. */
export function keepDraft(state: State): State {
  const {mode} = state;
  const key = mode.kind === 'compose' && draftKeyOf(mode.purpose);
  if (!key) return state;
  const {recall, text} = mode;
  const isLooking = recall && state.drafts.sent.at(-recall.back) === text;
  const drafts = withDraft(state.drafts, key, isLooking ? recall.typed : text);
  if (!recall || isLooking || recall.typed.trim() === '') return {...state, drafts};
  // A recalled prompt was edited and is now the draft, so the old draft moves to the history.
  return {
    ...state,
    drafts: withSent(drafts, recall.typed),
    mode: {...mode, recall: {back: recall.back + 1, typed: ''}},
  };
}

/** A draft whose row has gone, as after `/clear`, moves to the history, where any box can reach it. */
export function rescueDrafts(state: State): State {
  if (!state.snapshot || state.mode.kind === 'compose') return state;
  const stranded = Object.entries(state.drafts.unsent).filter(
    ([key]) => key !== startDraftKey && !rowByKey(state, key),
  );
  if (stranded.length === 0) return state;
  const drafts = stranded.reduce((all, [key, text]) => withSent(withDraft(all, key, ''), text), state.drafts);
  return {...state, drafts, notice: "A draft's session has ended. In the prompt box, Up brings the draft back."};
}
