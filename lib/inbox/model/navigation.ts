// Moving about the list and the detail.
import {sessionKey} from '../../core/session';
import {layOut} from '../view/layout';
import {distanceOf} from './keys';
import {
  isHeldMail,
  select,
  selectAt,
  selectedEvent,
  selectedIndex,
  selectedRow,
  selectedThread,
  shownRows,
} from './selection';
import {clamp, historyPage, type State, type Step, step, type Tab} from './state';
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

export function scroll(state: State, key: string): Step {
  return scrollBy(state, distanceOf(state, key, layOut(state).text.height) ?? 0);
}

/** With the detail expanded there is no list, and the same keys scroll. */
export function move(state: State, key: string): Step {
  return state.isExpanded ? scroll(state, key) : moveBy(state, distanceOf(state, key, layOut(state).listHeight) ?? 0);
}

export function showTab(state: State, tab: Tab): Step {
  const shown = {...state, tab, scroll: 0, isExpanded: false, reading: null};
  return step(selectedIndex(shown) === -1 ? selectAt(shown, 0) : shown);
}

/** From a thread to the row in which its held mail is answered. Returns null if there is none. */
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

export function stepBack(state: State): Step {
  if (state.isExpanded) return step({...state, isExpanded: false, scroll: 0});
  return state.filter === ''
    ? step(state, {kind: 'quit'})
    : step(selectAt({...state, filter: ''}, selectedIndex({...state, filter: ''})));
}
