import {sessionKey} from '../../core/session';
import {layOut} from '../view/layout';
import {type Binding, type Bindings, bind} from './binding';
import {distanceOf, keyFor} from './keys';
import {
  isHeldMail,
  select,
  selectAt,
  selectedEvent,
  selectedIndex,
  selectedRow,
  selectedThread,
  shownKeys,
  shownRows,
} from './selection';
import {clamp, historyPage, type State, type Step, step, type Tab, tabs} from './state';
import {unreadByUser} from './threads';

export function moveBy(state: State, distance: number): Step {
  const moved = selectAt(state, selectedIndex(state) + distance);
  const isNearEnd = state.tab === 'history' && selectedIndex(moved) >= state.historyLimit - 20;
  return step(isNearEnd ? {...moved, historyLimit: state.historyLimit + historyPage} : moved);
}

export function scrollBy(state: State, distance: number): Step {
  const {mostScroll} = layOut(state).text;
  return step({...state, scroll: clamp(Math.min(state.scroll, mostScroll) + distance, 0, mostScroll)});
}

function scroll(state: State, key: string): Step {
  return scrollBy(state, distanceOf(state, key, layOut(state).text.height) ?? 0);
}

/** An expanded detail hides the list, so the same keys scroll. */
function move(state: State, key: string): Step {
  return state.isExpanded ? scroll(state, key) : moveBy(state, distanceOf(state, key, layOut(state).listHeight) ?? 0);
}

export function showTab(state: State, tab: Tab): Step {
  const shown = {...state, tab, scroll: 0, isExpanded: false, reading: null};
  return step(selectedIndex(shown) === -1 ? selectAt(shown, 0) : shown);
}

/** Selects the row of the thread's held mail; null if there is none. */
export function goToHeldMail(state: State): Step | null {
  const mails = selectedThread(state)?.mails ?? [];
  const held = shownRows(state).find(row => isHeldMail(row) && mails.some(({id}) => id === row.sessionId));
  return held ? step(select(showTab(state, 'agents').state, held.key)) : null;
}

export function jump(state: State): Step {
  const event = selectedEvent(state);
  // Held mail has no pane to go to.
  if (isHeldMail(selectedRow(state))) return step({...state, isExpanded: true});
  const toHeldMail = goToHeldMail(state);
  if (toHeldMail) return toHeldMail;
  const ids = unreadByUser(selectedThread(state));
  if (ids.length > 0) return step(state, {kind: 'mark', mark: 'read', ids, undoLabel: 'Marked the mail read'});
  const key = event ? sessionKey(event.agent, event.session_id, event.cwd) : selectedRow(state)?.key;
  return key ? step(state, {kind: 'jump', key}) : step(state);
}

export const jumpToPane: Binding = {
  help: 'Jump to the pane; read mail',
  hint: state =>
    state.tab !== 'mail' && shownKeys(state).length > 0 && (isHeldMail(selectedRow(state)) ? 'read' : 'jump'),
  run: jump,
};

function stepBack(state: State): Step {
  if (state.isExpanded) return step({...state, isExpanded: false, scroll: 0});
  const all = {...state, filter: ''};
  return state.filter === '' ? step(state, {kind: 'quit'}) : step(selectAt(all, selectedIndex(all)));
}

function cycleAgent(state: State): Step {
  const seen = [...(state.snapshot?.rows ?? []), ...state.history].map(({agent}) => agent);
  const agents = ['', ...new Set([...seen, state.agent].filter(Boolean).sort())];
  return step(selectAt({...state, agent: agents[(agents.indexOf(state.agent) + 1) % agents.length] ?? ''}, 0));
}

export const viewBindings = {
  group: bind({
    help: 'Group by project, or by state',
    kind: 'view',
    find: state => state.tab === 'agents' || 'Only the Agents view has groups.',
    hint: state => shownKeys(state).length > 1 && (state.isByProject ? 'by state' : 'by project'),
    isGeneral: true,
    run: state => step({...state, isByProject: !state.isByProject}),
  }),
  next_agent: {help: 'Show one kind of agent', kind: 'view', run: cycleAgent},
  show_all: bind({
    help: 'Show every event in History',
    find: state =>
      state.tab === 'history' || `That key is for the History view; ${keyFor(state, 'next_view')} goes there.`,
    hint: 'all',
    run: state => step({...state, showsAll: !state.showsAll}),
  }),
  next_view: {
    help: 'Next view',
    kind: 'view',
    hint: 'view',
    isGeneral: true,
    run: state => showTab(state, tabs[(tabs.indexOf(state.tab) + 1) % tabs.length] ?? 'agents'),
  },
} satisfies Bindings;

function bindMove(help: string, run = move): Binding {
  return {help, kind: 'move', run: (state, _, key) => run(state, key)};
}

export const moveBindings = {
  down: bindMove('Down'),
  up: bindMove('Up'),
  first: bindMove('To the top'),
  last: bindMove('To the end'),
  page_down: bindMove('A page down'),
  page_up: bindMove('A page up'),
  scroll_down: bindMove('Scroll the text down', scroll),
  scroll_up: bindMove('Scroll the text up', scroll),
  expand: {
    help: 'Expand the detail, and back',
    kind: 'view',
    hint: state => shownKeys(state).length > 0 && 'expand',
    rank: 'minor',
    run: state => step({...state, isExpanded: !state.isExpanded, scroll: 0}),
  },
  back: {help: 'Step back, or close', kind: 'view', run: stepBack},
} satisfies Bindings;
