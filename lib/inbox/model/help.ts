// The help page: the keys of the view that is open, in groups.
import {type Action, spellKey} from '../../config/inbox-keys';
import {bindings} from './keymap';
import {keysFor} from './keys';
import type {HelpLine, HelpSection, Viewer} from './mode';
import {type State, type Step, show, type Tab, viewerOf} from './state';
import {bindCommand} from './step-out';
import {viewerActions} from './viewers';

const moves: Action[] = ['down', 'up', 'first', 'last', 'page_down', 'page_up', 'scroll_down', 'scroll_up'];
const always: Action[] = ['actions', 'help', 'back', 'quit'];

const groupsByTab: Record<Tab, Record<string, Action[]>> = {
  agents: {
    Answer: ['allow', 'allow_now', 'allow_more', 'deny', 'jump'],
    Find: ['filter', 'group', 'next_agent', 'next_view', 'expand'],
    Steer: ['prompt', 'edit_queued', 'interrupt', 'mail', 'continue'],
    Review: ['diff', 'conversation', 'revert', 'copy', 'raw_event', 'shell', 'editor'],
    'Start and land': ['new', 'fork', 'race', 'check', 'tell', 'finish', 'restore', 'connect'],
    Tidy: ['dismiss', 'dismiss_all', 'snooze', 'snooze_until', 'unread', 'mute', 'pin', 'rename', 'undo'],
    Move: moves,
  },
  mail: {
    Mail: ['mail', 'jump', 'dismiss', 'copy', 'undo', 'new'],
    Find: ['filter', 'next_view', 'expand'],
    Move: moves,
  },
  history: {
    History: ['conversation', 'jump', 'raw_event', 'copy', 'show_all', 'new'],
    Find: ['filter', 'next_agent', 'next_view', 'expand'],
    Move: moves,
  },
};

const advice = [
  'Typed or pasted text does nothing here, and a held key counts once. The mouse selects and scrolls.',
  "In a text box: readline's keys, ctrl-j for a new line, ctrl-g for $EDITOR, up for earlier prompts.",
];

function describe(state: State, action: Action, help = bindings[action].help): HelpLine {
  return {keys: keysFor(state, action).map(spellKey).join(', ') || '(no key)', help, name: action};
}

function listSections(state: State): HelpSection[] {
  const own = (state.snapshot?.commands ?? []).map(each => ({
    keys: spellKey(each.key),
    help: bindCommand(each).help,
    name: '',
  }));
  const groups = Object.entries({Always: always, ...groupsByTab[state.tab]});
  return [
    ...groups.map(([title, actions]) => ({title, lines: actions.map(action => describe(state, action))})),
    ...(state.tab === 'agents' && own.length > 0 ? [{title: 'Your commands', lines: own}] : []),
  ];
}

function viewerSections(state: State, viewer: Viewer): HelpSection[] {
  const actions = viewerActions(state, viewer);
  const linesOf = (title: string): HelpLine[] =>
    actions
      .filter(({group}) => group === title)
      .map(({keys, help}) => ({keys: keys.map(spellKey).join(', ') || '(no key)', help, name: ''}));
  const titles = [...new Set(['Review', ...actions.map(({group}) => group)])];
  const general = [
    describe(state, 'actions'),
    describe(state, 'help'),
    describe(state, 'back', 'Clear the search; back'),
  ];
  return [
    {title: 'Always', lines: general},
    ...titles.map(title => ({title, lines: linesOf(title)})),
    {title: 'Scroll', lines: moves.map(action => describe(state, action))},
  ];
}

export function showHelp(state: State): Step {
  const viewer = viewerOf(state);
  const page = {kind: 'page', lines: advice, scroll: 0} as const;
  if (!viewer) return show(state, {...page, title: `Help: ${state.tab}`, sections: listSections(state)});
  const sections = viewerSections(state, viewer);
  return show(state, {...page, title: `Help: the ${viewer.kind}`, sections, backTo: () => viewer});
}
