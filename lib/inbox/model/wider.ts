// The menu of wider ways to allow. As with the request, all of the chosen way must have been seen.
import {widerDialog, widerName} from '../view/dialogs';
import {pageHeight} from '../view/layout';
import {decide, requestGone, tooSmall} from './answering';
import {firstUnseen, isOnScreen, requestName} from './drawn';
import {distanceOf, isLeaving} from './keys';
import type {WiderMenu} from './mode';
import {selectedRow, shownRequest} from './selection';
import {browse, clamp, type State, type Step, say, show, step} from './state';

/** Closes the menu once its request has left the screen. */
export function followRequest(state: State): State {
  const pending = shownRequest(state);
  if (state.mode.kind !== 'wider' || (pending && requestName(pending) === state.mode.name)) return state;
  return {...browse(state), notice: requestGone};
}

function take(state: State, menu: WiderMenu): Step {
  const pending = shownRequest(state);
  const wider = pending?.request.widerAllows[menu.cursor]?.id;
  const key = selectedRow(state)?.key;
  if (!pending || !key || wider === undefined) return step(state);
  const name = widerName(menu, menu.cursor);
  const unseen = firstUnseen(state, name);
  if (unseen === null && isOnScreen(state, name))
    return decide(state, key, pending.id, {kind: 'allow', wider}, pending.digest);
  const paged = {...state, notice: 'Read it to the end; then Enter takes it.'};
  if (pageHeight(paged) < 1) return say(state, tooSmall);
  const top = widerDialog(state, menu).lines.findIndex(line =>
    line.some(({piece}) => piece?.name === name && (unseen ?? 0) < piece.to),
  );
  return show(paged, {...menu, top});
}

export function pressInWider(state: State, menu: WiderMenu, name: string): Step {
  if (name === 'ENTER') return take(state, menu);
  if (isLeaving(state, name)) return step(browse(state));
  const last = (shownRequest(state)?.request.widerAllows.length ?? 0) - 1;
  const cursor = /^[1-9]$/.test(name) ? Number(name) - 1 : menu.cursor + (distanceOf(state, name, 2) ?? 0);
  if (/^[1-9]$/.test(name) && cursor > last) return step(state);
  return show(state, {...menu, cursor: clamp(cursor, 0, last), top: null});
}
