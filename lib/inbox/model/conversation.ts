// The conversation viewer's keys and paging.

import {excerpt} from '../../basics/text';
import {describeDistance} from '../../core/rows';
import {sessionKey} from '../../core/session';
import type {ConversationPage, Message} from '../../protocol/data/conversation';
import {findChosenCall, findPromptInView} from '../view/conversation';
import {conversationName, currentConversation, isMatch, lastLines, placeMessages} from '../view/conversation-lines';
import {pageHeight} from '../view/layout';
import {bind, runBinding, type ViewerKey} from './binding';
import {editAtEnd} from './field';
import type {ConversationViewer} from './mode';
import {unreadReplyOf} from './replies';
import {createDiffViewer} from './review/open';
import {rowByKey, selectedEvent, selectedRow} from './selection';
import {browse, clamp, type Key, type State, type Step, say, show, step, viewerOf} from './state';
import {steeringBindings, takesPrompt} from './steering';

/** Older messages are fetched until this many screens are loaded above the view. */
const pagesAhead = 3;
/** An agent may write a prompt to its log this long after the prompt's hook has fired. */
const logDelayMs = 2000;
const everything = Number.POSITIVE_INFINITY;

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
function goToMatch(state: State, viewer: ConversationViewer, isOlder: boolean): Step {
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

function openOutput(state: State, viewer: ConversationViewer): Step {
  const {text = '', output, failure} = findChosenCall(state, viewer, pageHeight(state))?.message ?? {};
  if (!output) return say(state, 'No tool call in view has any output.');
  const title = `${failure ? `${failure}: ` : ''}${excerpt(text, 200)}`;
  return show(state, {kind: 'page', title, lines: output.split('\n'), isOutput: true, scroll: 0, backTo: () => viewer});
}

function goToCall(state: State, viewer: ConversationViewer, isOlder: boolean): Step {
  const height = pageHeight(state);
  const from = findChosenCall(state, viewer, height)?.top ?? viewer.below + 0.5;
  const calls = placeMessages(state, viewer, everything).filter(({message}) => message.output);
  const call = isOlder ? calls.find(({top}) => top > from) : calls.findLast(({top}) => top < from);
  if (!call) return say(state, `No ${isOlder ? 'earlier' : 'later'} tool call has any output.`);
  const isInView = call.top > viewer.below && call.top <= viewer.below + height;
  return scrollConversation(state, {...viewer, chosen: call.back}, isInView ? viewer.below : call.top - (height >> 1));
}

/** Puts the end of the turn before or after at the bottom of the window. */
function goToTurn(state: State, viewer: ConversationViewer, isOlder: boolean): Step {
  const prompts = placeMessages(state, viewer, everything).filter(({message}) => message.kind === 'prompt');
  const ends = [0, ...prompts.map(({top}) => top)];
  const end = isOlder ? ends.find(each => each > viewer.below) : ends.findLast(each => each < viewer.below);
  return scrollConversation(state, viewer, end ?? viewer.below);
}

const hasSearch = (_: State, {search}: ConversationViewer): boolean => search !== '';

/** In the order of the help bar, which drops the last first. */
export const conversationKeys: ViewerKey<ConversationViewer>[] = [
  {
    ...{group: 'Search', keys: 'filter', help: 'Search the conversation', hint: () => 'search'},
    run: (state, viewer) => show(state, {...viewer, isTyping: true}),
  },
  {
    ...{
      group: 'Search',
      keys: ['n'],
      help: 'Earlier match',
      kind: 'view',
      when: hasSearch,
      hint: () => 'earlier match',
    },
    run: (state, viewer) => goToMatch(state, viewer, true),
  },
  {
    ...{group: 'Search', keys: ['N'], help: 'Later match', kind: 'view', when: hasSearch, hint: () => 'later'},
    run: (state, viewer) => goToMatch(state, viewer, false),
  },
  {
    ...{group: 'Review', keys: ['ENTER'], help: "Open a command's output"},
    hint: (state, viewer) => findChosenCall(state, viewer, pageHeight(state)) && 'output',
    run: openOutput,
  },
  {
    ...{group: 'Review', keys: 'prompt', help: 'Write a prompt'},
    hint: (state, {key}) => takesPrompt(rowByKey(state, key)) && 'prompt',
    run: state => runBinding(state, steeringBindings.prompt),
  },
  {
    ...{group: 'Review', keys: 'diff', help: "Show this turn's diff"},
    hint: (state, {key}) => !!rowByKey(state, key)?.repository && "this turn's diff",
    run: (state, viewer) =>
      show(state, createDiffViewer(state, viewer.key, 'turn', findPromptInView(state, viewer)?.at ?? 0)),
  },
  {
    ...{group: 'Move', keys: ['['], help: 'Earlier command', kind: 'view'},
    hint: (state, viewer) => findChosenCall(state, viewer, pageHeight(state)) && 'earlier command',
    run: (state, viewer) => goToCall(state, viewer, true),
  },
  {
    group: 'Move',
    keys: [']'],
    help: 'Later command',
    kind: 'view',
    run: (state, viewer) => goToCall(state, viewer, false),
  },
  {
    ...{group: 'Move', keys: ['<'], help: 'Earlier turn', kind: 'view', hint: () => 'earlier turn'},
    run: (state, viewer) => goToTurn(state, viewer, true),
  },
  {
    group: 'Move',
    keys: ['>'],
    help: 'Later turn',
    kind: 'view',
    run: (state, viewer) => goToTurn(state, viewer, false),
  },
  {group: 'Move', keys: 'conversation', help: 'Back to the list', run: state => step(browse(state))},
];
