// The requests of `ainb mail` and of the MCP server.
import * as v from 'valibot';
import {type Contact, type Mail, mailKinds} from '../../core/mail';
import {line} from '../values';
import {limit, local, nothing, option, request, text} from './declare';

const ofOwnMailbox = {access: 'any-author', catchUp: ['events']} as const;

export const mailRequests = {
  'mail-send': request({
    access: 'any-author',
    // Only a look at the panes finds that an idle reader was killed.
    catchUp: ['events', 'panes'],
    link: 'action',
    params: {
      to: text,
      body: v.string(),
      kind: v.picklist(mailKinds),
      replyTo: text,
      at: v.optional(v.number()),
      isOutside: option,
    },
    result: v.object({id: line, status: v.picklist(['queued', 'delivered', 'unreachable']), to: line, detail: line}),
  }),
  /** The mail stays unread until `mail-confirm` comes on the same connection. */
  'mail-read': request({
    ...ofOwnMailbox,
    params: {room: v.optional(v.number())},
    result: local<{mails: Mail[]; left: number}>(),
  }),
  'mail-confirm': request({access: 'anyone', catchUp: [], result: nothing}),
  'mail-unread': request({...ofOwnMailbox, result: local<number>()}),
  'mail-whoami': request({...ofOwnMailbox, result: local<Contact | null>()}),
  'mail-member': request({
    ...ofOwnMailbox,
    params: {action: v.picklist(['join', 'leave']), kind: v.picklist(['role', 'room']), name: text},
    result: local<{session: string; name: string}>(),
  }),
  'mail-who': request({access: 'anyone', catchUp: ['events', 'agents'], result: local<Contact[]>()}),
  'mail-log': request({access: 'anyone', catchUp: [], params: {limit}, result: local<Mail[]>()}),
};
