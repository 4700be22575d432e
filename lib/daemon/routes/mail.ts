// The requests of `ainb mail` and of the MCP server.

import {Problem} from '../../basics/errors';
import {type Mail, user} from '../../core/mail';
import type {Session} from '../../core/session';
import type {Who} from '../../mail/accounts';
import type {Handover} from '../../mail/delivery';
import type {RequestName} from '../../protocol/messages';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import type {Routes} from './route';

type Used = Uses<'sessionStore' | 'intake' | 'tracker' | 'directory' | 'accounts' | 'mail' | 'relay' | 'catchUp'>;

/** The log raises no guard, so an agent that read outside text there could obey it, or pass it on as its own. */
function withholdText(mail: Mail): Mail {
  return mail.isOutside ? {...mail, body: '(The text of outside mail is not shown to agents here.)'} : mail;
}

export function mailRoutes(parts: Used): Routes<Extract<RequestName, `mail-${string}`>> {
  const {sessionStore, intake, tracker, directory, accounts, mail, relay, catchUp} = parts;
  /** Mail that a client was given, and has not yet confirmed showing. */
  const unconfirmed = new WeakMap<Peer, Handover['settle']>();

  async function whoIs(who: Who): Promise<Session | null> {
    await intake.drain();
    return accounts.whoIs(who);
  }

  return {
    async 'mail-send'({who, ...draft}) {
      // If an idle agent was killed, only a pass finds that out.
      await intake.drain();
      await tracker.refresh(false);
      return mail.send(await accounts.whoIs(who), draft);
    },

    async 'mail-read'({who, room, willConfirm}, peer) {
      const {mails, left, settle} = await mail.read(await whoIs(who), room ?? Number.POSITIVE_INFINITY);
      if (willConfirm) {
        unconfirmed.set(peer, settle);
        peer.onClose(() => settle(false));
      } else {
        settle(true);
      }
      return {mails, left};
    },

    'mail-confirm'(_, peer) {
      unconfirmed.get(peer)?.(true);
      unconfirmed.delete(peer);
      return null;
    },

    async 'mail-unread'({who}) {
      const reader = await whoIs(who);
      await mail.delivery.deliver();
      return mail.delivery.unread(reader?.key ?? user).length;
    },

    async 'mail-whoami'({who}) {
      const session = await whoIs(who);
      return session && mail.contactOf(session);
    },

    async 'mail-who'() {
      await catchUp();
      return [...directory.live().map(session => mail.contactOf(session)), ...relay.contacts()];
    },

    async 'mail-member'({who, action, kind, name}) {
      const session = await whoIs(who);
      if (!session)
        throw new Problem(`Only a session can have a ${kind}.`, 'Run this inside an agent, or name one with --sid.');
      const joined = directory[action](session, kind, name);
      await mail.delivery.deliver();
      return {session: session.identity.name, name: joined};
    },

    async 'mail-log'({who, limit}) {
      const mayBeAgent = await accounts.mayBeAgent(who);
      const mails = sessionStore.tables.mail.recent(limit);
      return mayBeAgent ? mails.map(withholdText) : mails;
    },
  };
}
