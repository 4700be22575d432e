// What each action does in the list. config/inbox-keys.ts gives them their keys.
import {type Action, spellKey} from '../../config/inbox-keys';
import {rawEventLines} from '../view/raw-event';
import {allow, allowMore, allowNow, deny} from './answering';
import {openConversation} from './conversation';
import {hasCheckout, openDiff} from './diff';
import {keyFor, keysFor} from './keys';
import {askToFinish, askToRestore, canFinish, continueAfterLimit, findContinuation, lostRows} from './lifecycle';
import {jump, move, scroll, showTab, stepBack} from './navigation';
import {mayBeRepeat} from './repeats';
import {currentDetail, isHeldMail, selectedRow, selectedThread, shownKeys, shownRequest} from './selection';
import {startAgent} from './starting';
import {type State, type Step, say, show, step, tabs} from './state';
import {
  copy,
  editQueued,
  findCopy,
  interrupt,
  isOwnSession,
  startPrompt,
  startRename,
  takesPrompt,
  togglePin,
  waitingPrompts,
} from './steering';
import {startMail} from './threads';
import {cycleAgent, dismiss, dismissShown, snooze, toggleMute, toggleUnread} from './triage';

export type Binding = {
  help: string;
  /** Its word for the help bar, where it is of use just now. */
  hint?: (state: State) => string | false | null | undefined;
  /** The help bar names it only while that is a menu. */
  isMinor?: boolean;
  run: (state: State, key: string) => Step;
  /** A `move` works even in the middle of typing. It and a `view`, which changes only what is shown, repeat when held. */
  kind?: 'move' | 'view' | 'mark';
};

const typingAdvice = 'A line that is typed or pasted into the list does nothing. A key that is held down counts once.';
const otherKeys = [
  ['mouse', 'Click a row to select it, again to jump; wheel scrolls'],
  [
    'In a box',
    "readline's keys; ctrl-j, shift-enter or alt-enter for a new line; ctrl-g for $EDITOR; up for earlier prompts",
  ],
];

function showHelp(state: State): Step {
  const own = actions.map(action => [
    keysFor(state, action).map(spellKey).join(', ') || '(no key)',
    `${bindings[action].help} (${action})`,
  ]);
  const width = Math.max(...[...own, ...otherKeys].map(([keys = '']) => keys.length));
  const lines = [...own, ...otherKeys].map(([keys = '', help]) => `${keys.padEnd(width)}  ${help}`);
  const advice = [typingAdvice, 'The names in brackets are for [inbox.keys] in config.toml.'];
  return show(state, {kind: 'page', title: 'Help', lines: [...lines, '', ...advice], scroll: 0});
}

function showRawEvent(state: State): Step {
  const event = state.tab !== 'mail' && currentDetail(state)?.event;
  if (!event) return say(state, 'There is no event here to show.');
  return show(state, {kind: 'page', title: 'Event', lines: rawEventLines(state, event), scroll: 0});
}

function toggleAll(state: State): Step {
  return state.tab === 'history'
    ? step({...state, showsAll: !state.showsAll})
    : say(state, `That key is for the History view; ${keyFor(state, 'next_view')} goes there.`);
}

function needsConnecting(state: State): boolean {
  const row = selectedRow(state);
  const installed = state.snapshot?.installed ?? [];
  if (state.tab !== 'agents') return false;
  return row ? !row.isConnected && !row.wait && !installed.includes(row.agent) : installed.length === 0;
}

function connect(state: State): Step {
  const choices = [{label: 'Add our hooks to the settings of every agent found', effect: {kind: 'connect'} as const}];
  return show(state, {kind: 'choose', title: 'Connect the agents on this machine?', choices, cursor: 0});
}

function nameAllow(state: State): string {
  const row = selectedRow(state);
  if (isHeldMail(row)) return 'pass on';
  return row?.wait?.kind === 'question' ? 'answer' : 'allow';
}

const isAnswerable = (state: State): boolean => !!selectedRow(state)?.canAnswer;
const hasOpenItem = (state: State): boolean => selectedRow(state)?.item?.closed === null;

/** In the order of the help, and of the help bar, which drops the last ones first. */
export const bindings: Record<Action, Binding> = {
  jump: {
    help: "Jump to the agent's pane; in Mail, mark read",
    hint: state =>
      state.tab !== 'mail' && shownKeys(state).length > 0 && (isHeldMail(selectedRow(state)) ? 'read' : 'jump'),
    run: jump,
  },
  allow: {
    help: 'Mark the request, plan or held mail for Enter to allow; answer a question',
    kind: 'mark',
    hint: state => isAnswerable(state) && nameAllow(state),
    run: allow,
  },
  allow_now: {
    help: 'Allow the request or approve the plan, with no Enter',
    kind: 'mark',
    run: (state, name) => allowNow(state, mayBeRepeat(state, {name, isText: false})),
  },
  deny: {help: 'Deny, with an optional reason', hint: state => isAnswerable(state) && 'deny', run: deny},
  allow_more: {
    help: "List the agent's ways to allow and not ask again",
    hint: state => isAnswerable(state) && !!shownRequest(state)?.request.widerAllows.length && 'allow more',
    run: allowMore,
  },
  continue: {
    help: 'Continue an agent when its usage limit resets',
    hint: state => !!findContinuation(selectedRow(state), state.now) && 'continue at reset',
    run: continueAfterLimit,
  },
  restore: {
    help: 'Bring back the agents that went down with tmux; it asks first',
    hint: state => lostRows(state).length > 0 && 'restore',
    run: askToRestore,
  },
  prompt: {
    help: 'Write a prompt; for a busy agent it is queued',
    hint: state => takesPrompt(selectedRow(state)) && (selectedRow(state)?.canPrompt ? 'reply' : 'prompt'),
    run: startPrompt,
  },
  edit_queued: {
    help: 'Edit or remove a queued prompt',
    hint: state => waitingPrompts(selectedRow(state)).length > 0 && 'queued',
    run: editQueued,
  },
  interrupt: {
    help: 'Interrupt the turn; it asks first',
    hint: state => selectedRow(state)?.canInterrupt && 'interrupt',
    run: interrupt,
  },
  diff: {
    help: 'Show what changed, and comment on it',
    hint: state => hasCheckout(selectedRow(state)) && 'diff',
    run: openDiff,
  },
  conversation: {
    help: 'Read and search the conversation',
    hint: state => selectedRow(state)?.hasConversation && 'chat',
    run: openConversation,
  },
  mail: {
    help: 'Mail the agent, or answer the thread',
    hint: state => !!selectedThread(state) && 'mail',
    run: startMail,
  },
  connect: {
    help: 'Connect the agents on this machine',
    hint: state => needsConnecting(state) && 'connect',
    run: connect,
  },
  dismiss: {help: 'Dismiss the item', hint: state => hasOpenItem(state) && 'dismiss', run: dismiss},
  new: {
    help: 'Start an agent, in a new worktree or without one',
    hint: state => state.tab === 'agents' && !!state.snapshot?.installed.length && 'new',
    run: startAgent,
  },
  filter: {
    help: 'Filter by name, branch, agent or text',
    hint: () => 'filter',
    run: state => show(state, {kind: 'filter'}),
  },
  snooze: {
    help: 'Snooze the item for 30 minutes',
    hint: state => hasOpenItem(state) && 'snooze',
    run: state => snooze(state, false),
  },
  finish: {
    help: "Close the agent's pane, and archive the worktree made for it; it asks first",
    hint: state => canFinish(selectedRow(state)) && 'finish',
    run: askToFinish,
  },
  raw_event: {
    help: 'Show the raw event',
    hint: state => state.tab === 'history' && !!currentDetail(state)?.event && 'event',
    run: showRawEvent,
  },
  copy: {
    help: "Copy the reply or request to tmux's buffer and the clipboard",
    hint: state => findCopy(state) && 'copy',
    isMinor: true,
    run: copy,
  },
  rename: {
    help: 'Name the agent',
    hint: state => isOwnSession(selectedRow(state)) && 'rename',
    isMinor: true,
    run: startRename,
  },
  pin: {
    help: 'Pin the agent near the top, or unpin it',
    hint: state => isOwnSession(selectedRow(state)) && (selectedRow(state)?.isPinned ? 'unpin' : 'pin'),
    isMinor: true,
    run: togglePin,
  },
  dismiss_all: {help: 'Dismiss all items shown; it asks first', run: dismissShown},
  snooze_until: {help: 'Snooze the item until a time', run: state => snooze(state, true)},
  unread: {help: 'Mark unread, or read', run: toggleUnread},
  mute: {
    help: "Mute or unmute the session's alerts",
    hint: state => selectedRow(state)?.isConnected && (selectedRow(state)?.isMuted ? 'unmute' : 'mute'),
    isMinor: true,
    run: toggleMute,
  },
  undo: {
    help: 'Undo a dismiss, snooze, mark, mute or finish',
    hint: () => 'undo',
    isMinor: true,
    run: state => step(state, {kind: 'undo'}),
  },
  next_agent: {help: 'Show one kind of agent at a time', kind: 'view', run: cycleAgent},
  show_all: {help: 'History: show every event', hint: state => state.tab === 'history' && 'all', run: toggleAll},
  next_view: {
    help: 'Next view',
    kind: 'view',
    hint: () => 'view',
    run: state => showTab(state, tabs[(tabs.indexOf(state.tab) + 1) % tabs.length] ?? 'agents'),
  },
  actions: {
    help: 'Pick an action with the arrows and Enter',
    kind: 'view',
    run: state => show(state, {kind: 'actions', action: offeredActions(state)[0] ?? 'help'}),
  },
  down: {help: 'Next row', kind: 'move', run: move},
  up: {help: 'Previous row', kind: 'move', run: move},
  first: {help: 'First row', kind: 'move', run: move},
  last: {help: 'Last row', kind: 'move', run: move},
  page_down: {help: 'A page down', kind: 'move', run: move},
  page_up: {help: 'A page up', kind: 'move', run: move},
  scroll_down: {help: 'Scroll the detail down', kind: 'move', run: scroll},
  scroll_up: {help: 'Scroll the detail up', kind: 'move', run: scroll},
  expand: {
    help: 'Expand the detail to the whole window, and back',
    kind: 'view',
    hint: state => shownKeys(state).length > 0 && 'expand',
    isMinor: true,
    run: state => step({...state, isExpanded: !state.isExpanded, scroll: 0}),
  },
  back: {help: 'Leave the detail, clear the filter, or close', kind: 'view', run: stepBack},
  help: {help: 'This help', hint: () => 'help', run: showHelp},
  quit: {help: 'Close', kind: 'view', hint: () => 'quit', run: state => step(state, {kind: 'quit'})},
};

const actions = Object.keys(bindings) as Action[];

export function offeredActions(state: State): Action[] {
  return actions.filter(action => bindings[action].hint?.(state));
}
