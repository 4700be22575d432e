import {Problem} from '../../basics/errors';
import {type Mail, user} from '../../core/mail';
import type {Handover} from '../../mail/delivery';
import type {mailRequests} from '../../protocol/requests/mail';
import type {Host} from '../../relay/link/host';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';
import type {Peer} from '../server';

type Used = Uses<'sessionStore' | 'directory' | 'accounts' | 'mail' | 'relay'>;

/** Reading the log raises no guard, so an agent that saw outside text there could obey it, or pass it on as its own. */
function withholdText(mail: Mail): Mail {
  return mail.isOutside ? {...mail, body: '(The text of outside mail is not shown to agents here.)'} : mail;
}

export function mailRoutes({sessionStore, directory, accounts, mail, relay}: Used): Routes<typeof mailRequests> {
  /** Mail that a client was given, and has not yet confirmed showing. */
  const unconfirmed = new WeakMap<Peer, Handover['settle']>();

  /** The host that stores a mail to the user, if the mail is not stored here. */
  function findHostOfMail(id: string): Host | undefined {
    if (id === '' || sessionStore.tables.mail.find(id)) return undefined;
    return relay.links.findOnHost(relay.rows().find(({kind, sessionId}) => kind === 'mail' && sessionId === id))?.host;
  }

  return {
    async 'mail-send'({who: _, ...draft}, {peer, ownSession}) {
      const host = peer.speaksForUser && !peer.visitor && findHostOfMail(draft.replyTo);
      if (!host) return mail.send(ownSession, draft);
      // Only the host has the thread. If it is offline, the reply goes as a new mail, which can wait for the link.
      await host.ping();
      if (!host.isOnline) return mail.send(ownSession, {...draft, replyTo: ''});
      return host.call('mail-send', {...draft, to: draft.to.replace(new RegExp(`@${host.name}$`), '')});
    },

    async 'mail-read'({room}, {peer, ownSession}) {
      const {mails, left, settle} = await mail.read(ownSession, room ?? Number.POSITIVE_INFINITY);
      unconfirmed.set(peer, settle);
      peer.onClose(() => settle(false));
      return {mails, left};
    },

    'mail-confirm'(_, {peer}) {
      unconfirmed.get(peer)?.(true);
      unconfirmed.delete(peer);
    },

    async 'mail-unread'(_, {ownSession}) {
      await mail.delivery.deliver();
      return mail.delivery.unread(ownSession?.key ?? user).length;
    },

    'mail-whoami': (_, {ownSession}) => ownSession && mail.contactOf(ownSession),

    'mail-who': () => [...directory.live().map(session => mail.contactOf(session)), ...relay.contacts()],

    async 'mail-member'({action, kind, name}, {ownSession}) {
      if (!ownSession)
        throw new Problem(`Only a session can have a ${kind}.`, 'Run this inside an agent, or name one with --sid.');
      const joined = directory[action](ownSession, kind, name);
      await mail.delivery.deliver();
      return {session: ownSession.identity.name, name: joined};
    },

    async 'mail-log'({limit}, {who}) {
      const mayBeAgent = await accounts.mayBeAgent(who);
      const mails = sessionStore.tables.mail.recent(limit);
      return mayBeAgent ? mails.map(withholdText) : mails;
    },
  };
}
