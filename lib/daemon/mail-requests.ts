import {Problem} from '../core/errors';
import {type Contact, user} from '../core/mail';
import type {Session} from '../core/session';
import {projectsOf} from '../mail/directory';
import type {Handover} from '../mail/postman';
import type {Checked, RequestName} from '../protocol/messages';
import type {Daemon} from './context';
import type {Handler} from './requests';
import type {Peer} from './server';

type Who = Checked<'mail-whoami'>['who'];
type MailRequestName = Extract<RequestName, `mail-${string}`>;

const unconfirmed = new WeakMap<Peer, Handover['settle']>();

async function whoIs({intake, post}: Daemon, who: Who): Promise<Session | null> {
  await intake.drain();
  return post.whoIs(who);
}

export function contactOf(
  {post, machine, ledger}: Daemon,
  session: Session,
  memberships = ledger.store.mail.memberships(),
): Contact {
  return {
    name: session.name,
    machine,
    agent: session.agent,
    session_id: session.sessionId,
    projects: projectsOf(session),
    state: session.state,
    roles: post.directory.membershipsOf(session, 'role', memberships),
    rooms: post.directory.membershipsOf(session, 'room', memberships),
    wakes: post.canWake(session),
  };
}

export const mailHandlers: {[Name in MailRequestName]: Handler<Name>} = {
  async 'mail-send'(daemon, {who, ...draft}) {
    // An idle agent that was killed shows only when someone looks.
    await daemon.intake.drain();
    await daemon.tracker.refresh(false);
    return daemon.post.send(await daemon.post.whoIs(who), draft);
  },

  async 'mail-read'(daemon, {who, room, willConfirm}, peer) {
    const {mails, left, settle} = await daemon.post.read(await whoIs(daemon, who), room ?? Number.POSITIVE_INFINITY);
    if (willConfirm) {
      unconfirmed.set(peer, settle);
      peer.onClose(() => settle(false));
    } else {
      settle(true);
    }
    return {mails, left};
  },

  'mail-confirm'(_, __, peer) {
    unconfirmed.get(peer)?.(true);
    unconfirmed.delete(peer);
    return null;
  },

  async 'mail-unread'(daemon, {who}) {
    const reader = await whoIs(daemon, who);
    await daemon.post.postman.round();
    return daemon.post.postman.unread(reader?.key ?? user).length;
  },

  async 'mail-whoami'(daemon, {who}) {
    const session = await whoIs(daemon, who);
    return session && contactOf(daemon, session);
  },

  async 'mail-who'(daemon) {
    await daemon.catchUp();
    return [...daemon.post.directory.live().map(session => contactOf(daemon, session)), ...daemon.relay.contacts()];
  },

  async 'mail-member'(daemon, {who, action, kind, name}) {
    const session = await whoIs(daemon, who);
    if (!session)
      throw new Problem(`Only a session can have a ${kind}.`, 'Run this inside an agent, or name one with --sid.');
    const joined = daemon.post.directory[action](session, kind, name);
    await daemon.post.postman.round();
    return {session: session.name, name: joined};
  },

  'mail-log': ({ledger}, {limit}) => ledger.store.mail.recent(limit),
};
