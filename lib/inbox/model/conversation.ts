// The conversation viewer's opening, paging and search.

import {describeDistance} from '../../core/rows';
import {sessionKey} from '../../core/session';
import type {ConversationPage, Message} from '../../protocol/data/conversation';
import {conversationName, currentConversation, isMatch, lastLines, placeMessages} from '../view/conversation-lines';
import {pageHeight} from '../view/layout';
import {bind} from './binding';
import {editAtEnd} from './field';
import type {ConversationViewer} from './mode';
import {unreadReplyOf} from './replies';
import {selectedEvent, selectedRow} from './selection';
import {clamp, type Key, type State, type Step, say, show, step, viewerOf} from './state';

/** Older messages are fetched until this many screens are loaded above the view. */
const pagesAhead = 3;
/** An agent may write a prompt to its log this long after the prompt's hook has fired. */
const logDelayMs = 2000;
/** As a number of lines. */
export const everything = Number.POSITIVE_INFINITY;

function findConversation(state: State): Pick<ConversationViewer, 'key' | 'seek' | 'unread'> | string {
  const [row, event] = [selectedRow(state), selectedEvent(state)];
  if (event?.session_id && event.what !== 'note' && event.what !== 'mail') {
    const seek = event.ts + (event.what === 'prompt' ? logDelayMs : 0);
    return {key: sessionKey(event.agent, event.session_id, event.cwd), seek, unread: ''};
  }
  if (row && describeDistance(row)) return `${describeDistance(row)}.`;
  if (!row?.hasConversation) return 'There is no conversation here that ainb can read.';
  return {key: row.key, seek: 0, unread: unreadReplyOf(row)};
}

export const openConversation = bind({
  help: 'Read the conversation',
  find: findConversation,
  steadyHint: state => (selectedRow(state)?.hasConversation || typeof findConversation(state) !== 'string') && 'chat',
  run: (state, found) =>
    show(state, {
      kind: 'conversation',
      ...found,
      openedAt: state.now,
      search: '',
      isTyping: false,
      below: 0,
      chosen: null,
    }),
});

/** The `before` of the next page to fetch, if the user is near the oldest loaded line. */
export function wantedOlder(state: State, viewer: ConversationViewer): string | null {
  const wanted = viewer.below + pagesAhead * state.size.rows;
  const before = currentConversation(state, viewer)?.before ?? null;
  return before !== null && (viewer.seek > 0 || lastLines(state, viewer, wanted).length < wanted) ? before : null;
}

export function scrollConversation(state: State, viewer: ConversationViewer, below: number): Step {
  const height = pageHeight(state);
  const most = lastLines(state, viewer, below + height).length - height;
  return show(state, {...viewer, below: clamp(below, 0, most)});
}

/** Each match's distance from the last line, newest first. */
function findMatches(state: State, viewer: ConversationViewer): number[] {
  const lines = lastLines(state, viewer, everything).toReversed();
  return lines.flatMap((line, below) => (line.some(isMatch) ? below : []));
}

/** Scrolls to the nearest match outside the window. */
export function goToMatch(state: State, viewer: ConversationViewer, isOlder: boolean): Step {
  const height = pageHeight(state);
  const matches = findMatches(state, viewer);
  const found = isOlder
    ? matches.find(below => below >= viewer.below + height)
    : matches.findLast(below => below < viewer.below);
  if (found === undefined) return say(state, `No ${isOlder ? 'earlier' : 'later'} match has been found.`);
  return scrollConversation(state, viewer, found - Math.floor(height / 2));
}

/** Shows the turn that ran at the time `seek`, once its prompt has come. A long turn is shown from its end. */
function goToSought(state: State, viewer: ConversationViewer, {messages, before}: ConversationPage): Step {
  const isPrompt = ({kind}: Message): boolean => kind === 'prompt';
  const start = messages.findLastIndex(each => isPrompt(each) && (each.at ?? 0) <= viewer.seek);
  if (start === -1 && before !== null) return step(state);
  const next = messages.findIndex((each, index) => index > Math.max(start, 0) && isPrompt(each));
  const below = placeMessages(state, viewer, everything).find(({message}) => message === messages[next])?.top ?? 0;
  return scrollConversation(state, {...viewer, seek: 0}, below);
}

export function takePage(state: State, of: string, from: string, page: ConversationPage): Step {
  const viewer = viewerOf(state);
  if (viewer?.kind !== 'conversation' || conversationName(viewer) !== of) return step(state);
  const known = currentConversation(state, viewer);
  // The newest page replaces all others, so drop it if the user has scrolled up.
  if (from === '' ? known && (viewer.below > 0 || viewer.seek > 0) : known?.before !== from) return step(state);
  const later = from === '' ? [] : (known?.messages ?? []);
  const taken = {...state, conversation: {...page, of, messages: [...page.messages, ...later]}};
  if (viewer.seek > 0) {
    const {mode} = goToSought({...taken, mode: viewer}, viewer, taken.conversation).state;
    return show(taken, 'over' in state.mode ? {...state.mode, over: viewerOf({...taken, mode})} : mode);
  }
  if (later.length > 0 || viewer.search === '' || state.mode !== viewer) return step(taken);
  const [newest = 0] = findMatches(taken, viewer);
  return newest < pageHeight(taken) ? step(taken) : goToMatch(taken, viewer, true);
}

export function pressInSearch(state: State, viewer: ConversationViewer, key: Key): Step {
  const name = key.isText ? '' : key.name;
  if (name === 'ENTER') return show(state, {...viewer, isTyping: false});
  const search = name === 'ESCAPE' ? '' : editAtEnd(viewer.search, key);
  const below = search === viewer.search ? viewer.below : 0;
  return show(state, {...viewer, search, isTyping: name !== 'ESCAPE', below, seek: 0});
}
