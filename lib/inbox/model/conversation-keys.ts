// The keys of the conversation viewer.
import {excerpt} from '../../basics/text';
import {findChosenCall, findPromptInView} from '../view/conversation';
import {placeMessages} from '../view/conversation-lines';
import {pageHeight} from '../view/layout';
import {runBinding, type ViewerKey} from './binding';
import {everything, goToMatch, scrollConversation} from './conversation';
import type {ConversationViewer} from './mode';
import {createDiffViewer} from './review/open';
import {rowByKey} from './selection';
import {browse, type State, type Step, say, show, step} from './state';
import {steeringBindings, takesPrompt} from './steering';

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
    group: 'Search',
    keys: 'filter',
    help: 'Search the conversation',
    hint: () => 'search',
    run: (state, viewer) => show(state, {...viewer, isTyping: true}),
  },
  {
    group: 'Search',
    keys: ['n'],
    help: 'Earlier match',
    kind: 'view',
    when: hasSearch,
    hint: () => 'earlier match',
    run: (state, viewer) => goToMatch(state, viewer, true),
  },
  {
    group: 'Search',
    keys: ['N'],
    help: 'Later match',
    kind: 'view',
    when: hasSearch,
    hint: () => 'later',
    run: (state, viewer) => goToMatch(state, viewer, false),
  },
  {
    group: 'Review',
    keys: ['ENTER'],
    help: "Open a command's output",
    hint: (state, viewer) => findChosenCall(state, viewer, pageHeight(state)) && 'output',
    run: openOutput,
  },
  {
    group: 'Review',
    keys: 'prompt',
    help: 'Write a prompt',
    hint: (state, {key}) => takesPrompt(rowByKey(state, key)) && 'prompt',
    run: state => runBinding(state, steeringBindings.prompt),
  },
  {
    group: 'Review',
    keys: 'diff',
    help: "Show this turn's diff",
    hint: (state, {key}) => !!rowByKey(state, key)?.repository && "this turn's diff",
    run: (state, viewer) =>
      show(state, createDiffViewer(state, viewer.key, 'turn', findPromptInView(state, viewer)?.at ?? 0)),
  },
  {
    group: 'Move',
    keys: ['['],
    help: 'Earlier command',
    kind: 'view',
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
    group: 'Move',
    keys: ['<'],
    help: 'Earlier turn',
    kind: 'view',
    hint: () => 'earlier turn',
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
