// Requests that the agent never hears of: marks on its item, its name and its pin, and copying its words.
import * as v from 'valibot';
import {markNames} from '../../core/items';
import {caller, local, nothing, option, request, text} from './declare';

const ofSession = {target: 'session', catchUp: ['events'], link: 'action', result: nothing} as const;

export const labelRequests = {
  /** An empty `label` takes away the name that the user gave. */
  rename: request({...ofSession, access: {starterMay: 'rename', itselfToo: true}, params: {label: text}}),
  pin: request({...ofSession, access: {starterMay: 'pin', itselfToo: true}, params: {isPinned: option}}),
  /** With `undoLabel`, `undo` can reverse it. For `read`, the result names the sessions that still wait. */
  mark: request({
    access: 'anyone',
    catchUp: ['recent-events'],
    params: {
      mark: v.picklist(markNames),
      ids: v.array(v.string()),
      until: v.optional(v.number()),
      undoLabel: text,
      actId: text,
    },
    result: local<string[]>(),
  }),
  /**
   * A finish is undone only if `archiveId` names it. Otherwise nothing is done, and the result gives the `archiveId`.
   * The result's `text` says what came back, where `label` is not enough.
   */
  undo: request({
    access: 'inbox',
    catchUp: ['recent-events'],
    params: {actId: text, archiveId: text},
    result: local<{label: string; key: string; text?: string; archiveId?: string}>(),
  }),
  /** Cancels the mark or the undo that had this `actId`, as if it had never been asked for. */
  'take-back': request({access: 'inbox', catchUp: [], params: {actId: text}, result: nothing}),
  copy: request({access: 'inbox', catchUp: [], params: {text: v.string(), caller}, result: nothing}),
};
