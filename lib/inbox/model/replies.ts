// A reply that has been read in the diff or the conversation leaves the count.
import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import {currentConversation} from '../view/conversation-lines';
import {currentDiff} from '../view/review/entries';
import {rowByKey} from './selection';
import {type State, type Step, step} from './state';
import {isStray} from './strokes';

/** A viewer that closes sooner was opened by mistake, or by typed text. */
const shortestReadMs = 1000;

/** The id of the row's unread reply; empty if it has none. */
export function unreadReplyOf(row: Row | undefined): string {
  const item = row && openItem(row);
  return item?.kind === 'done' ? item.id : '';
}

/** It marks only the reply that was there when the viewer opened, and not while earlier replies are unread. */
export function noteReplyRead(state: State): Step {
  const {mode, now, strokes} = state;
  if ((mode.kind !== 'diff' && mode.kind !== 'conversation') || mode.unread === '') return step(state);
  const shown = mode.kind === 'diff' ? currentDiff(state, mode)?.files : currentConversation(state, mode)?.messages;
  const isRead = !!shown?.length && now - mode.openedAt >= shortestReadMs && !strokes.slice(-1).some(isStray);
  const row = rowByKey(state, mode.key);
  const hasEarlier = mode.kind === 'diff' && !!row?.earlierResults;
  if (!isRead || hasEarlier || unreadReplyOf(row) !== mode.unread) return step(state);
  const effect = {kind: 'mark', mark: 'read', undoLabel: 'Marked read', isQuiet: true} as const;
  return step({...state, mode: {...mode, unread: ''}}, {...effect, ids: [mode.unread]});
}
