import {messageOf, Problem} from '../../basics/errors';
import {rename} from '../../lifecycle/names';
import type {labelRequests} from '../../protocol/requests/labels';
import {copyToBuffer} from '../../tmux/run';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';

type Used = Uses<'sessionStore' | 'directory' | 'servers' | 'marks' | 'dispatch'>;

export function labelRoutes(parts: Used): Routes<typeof labelRequests> {
  const {sessionStore, servers, marks, dispatch} = parts;
  return {
    rename: ({label}, {session}) => rename(parts, session, label),

    pin: ({isPinned}, {session}) => sessionStore.put({...session, isPinned}),

    mark: ({mark, ids, until, undoLabel, actId}) => marks.mark(ids, mark, until ?? null, undoLabel, actId),

    undo: (params, {peer}) => marks.undo(params, id => dispatch('archive-restore', {id}, peer)),

    'take-back': ({actId}) => marks.takeBack(actId),

    copy: ({text, caller}) =>
      copyToBuffer(servers.get(caller.socket), caller.client, text).catch(error => {
        throw new Problem(`Nothing was copied (${messageOf(error)}).`);
      }),
  };
}
