// The conversation viewer's keys and paging.

import {describeDistance} from '../../core/rows';
import type {ConversationPage} from '../../protocol/data/conversation';
import {conversationName, currentConversation, findPromptInView, isMatch, lastLines} from '../view/conversation';
import {pageHeight} from '../view/layout';
import {bind, runBinding} from './binding';
import {createDiffViewer} from './diff';
import {editAtEnd} from './field';
import {actionOf, distanceOf, isLeaving} from './keys';
import type {ConversationViewer} from './mode';
import {selectedRow} from './selection';
import {browse, clamp, type Key, type State, type Step, say, show, step, viewerOf} from './state';
import {steeringBindings} from './steering';

export const conversationKeys = ['n', 'N'];

/** Older messages are fetched until this many screens are loaded above the view. */
const pagesAhead = 3;

export const openConversation = bind({
  help: 'Read and search the conversation',
  find(state) {
    const row = selectedRow(state);
    if (row && describeDistance(row)) return `${describeDistance(row)}.`;
    return row?.hasConversation ? row : 'There is no conversation here that ainb can read.';
  },
  steadyHint: state => selectedRow(state)?.hasConversation && 'chat',
  run: (state, {key}) =>
    show(state, {kind: 'conversation', key, openedAt: state.now, search: '', isTyping: false, below: 0}),
});

/** The `before` of the next page to fetch, if the user is near the oldest loaded line. */
export function wantedOlder(state: State, viewer: ConversationViewer): string | null {
  const wanted = viewer.below + pagesAhead * state.size.rows;
  const before = currentConversation(state, viewer)?.before ?? null;
  return before !== null && lastLines(state, viewer, wanted).length < wanted ? before : null;
}

function scrollTo(state: State, viewer: ConversationViewer, below: number): Step {
  const height = pageHeight(state);
  const most = lastLines(state, viewer, below + height).length - height;
  return show(state, {...viewer, below: clamp(below, 0, most)});
}

/** Each match's distance from the last line, newest first. */
function findMatches(state: State, viewer: ConversationViewer): number[] {
  const lines = lastLines(state, viewer, Number.POSITIVE_INFINITY).toReversed();
  return lines.flatMap((line, below) => (line.some(isMatch) ? below : []));
}

/** Scrolls to the nearest match outside the window. */
function goToMatch(state: State, viewer: ConversationViewer, isOlder: boolean): Step {
  const height = pageHeight(state);
  const matches = findMatches(state, viewer);
  const found = isOlder
    ? matches.find(below => below >= viewer.below + height)
    : matches.findLast(below => below < viewer.below);
  if (found === undefined) return say(state, `No ${isOlder ? 'earlier' : 'later'} match has been found.`);
  return scrollTo(state, viewer, found - Math.floor(height / 2));
}

export function takePage(state: State, of: string, from: string, page: ConversationPage): Step {
  const viewer = viewerOf(state);
  if (viewer?.kind !== 'conversation' || conversationName(viewer) !== of) return step(state);
  const known = currentConversation(state, viewer);
  // The newest page replaces all others, so drop it if the user has scrolled up.
  if (from === '' ? known && viewer.below > 0 : known?.before !== from) return step(state);
  const later = from === '' ? [] : (known?.messages ?? []);
  const taken = {...state, conversation: {...page, of, messages: [...page.messages, ...later]}};
  if (later.length > 0 || viewer.search === '' || state.mode !== viewer) return step(taken);
  const [newest = 0] = findMatches(taken, viewer);
  return newest < pageHeight(taken) ? step(taken) : goToMatch(taken, viewer, true);
}

function pressInSearch(state: State, viewer: ConversationViewer, key: Key): Step {
  const name = key.isText ? '' : key.name;
  if (name === 'ENTER') return show(state, {...viewer, isTyping: false});
  const search = name === 'ESCAPE' ? '' : editAtEnd(viewer.search, key);
  return show(state, {
    ...viewer,
    search,
    isTyping: name !== 'ESCAPE',
    below: search === viewer.search ? viewer.below : 0,
  });
}

export function pressInConversation(state: State, viewer: ConversationViewer, key: Key): Step {
  if (viewer.isTyping) return pressInSearch(state, viewer, key);
  const {name} = key;
  const action = actionOf(state, name);
  if (viewer.search !== '' && conversationKeys.includes(name)) return goToMatch(state, viewer, name === 'n');
  if (viewer.search !== '' && name === 'ESCAPE') return pressInSearch(state, viewer, key);
  if (isLeaving(state, name) || action === 'conversation') return step(browse(state));
  if (action === 'diff')
    return show(state, createDiffViewer(state, viewer.key, 'turn', findPromptInView(state, viewer)?.at ?? 0));
  if (action === 'filter') return show(state, {...viewer, isTyping: true});
  if (action === 'prompt') return runBinding(state, steeringBindings.prompt);
  return scrollTo(state, viewer, viewer.below - (distanceOf(state, name, pageHeight(state)) ?? 0));
}
