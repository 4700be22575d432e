import type {DiffScope} from '../../../core/changes';
import {describeDistance} from '../../../core/rows';
import {bind} from '../binding';
import type {DiffViewer} from '../mode';
import {unreadReplyOf} from '../replies';
import {findOwnSession, selectedRow} from '../selection';
import {type State, show} from '../state';

export function createDiffViewer({now}: State, key: string, scope: DiffScope, at = 0): DiffViewer {
  return {
    kind: 'diff',
    key,
    openedAt: now,
    unread: '',
    search: '',
    isTyping: false,
    scope,
    turn: 0,
    at,
    cursor: 0,
    top: 0,
    isSplit: null,
  };
}

export const openDiff = bind({
  help: 'Review the diff',
  find(state) {
    const row = selectedRow(state);
    if (row && describeDistance(row)) return `${describeDistance(row)}.`;
    return findOwnSession(state, 'see what it changed');
  },
  hint: (_, row) => row.repository !== null && 'diff',
  run(state, row) {
    // An agent that commits its work leaves nothing uncommitted.
    const scope = row.changes?.files === 0 ? 'turn' : 'uncommitted';
    return show(state, {...createDiffViewer(state, row.key, scope), unread: unreadReplyOf(row)});
  },
});
