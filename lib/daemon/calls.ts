// The calls that shell scripts make through a named pipe: tmux/key.sh, tmux/popup.sh, tmux/sidebar-pane.sh,
// `ainb count`, and those in hooks/.

import {reportWord} from '../agents/inside-report';
import {probePrefix} from '../agents/own';
import {messageOf} from '../basics/errors';
import {type Call, openLastingReply, openReply, replyOnce} from '../protocol/pipes';
import {visiblePidOf} from '../system/pid-spaces';
import {processes} from '../system/processes';
import {holdKey, prefixKeys} from '../tmux/held-keys';
import {showMessage} from '../tmux/run';
import {summarizeAbsence} from './away';
import type {Uses} from './parts';
import {ownPeer} from './server';

type Used = Uses<
  | 'intake'
  | 'servers'
  | 'directory'
  | 'listeners'
  | 'drivers'
  | 'tracker'
  | 'mail'
  | 'reports'
  | 'dispatch'
  | 'overview'
  | 'jumps'
  | 'warmInbox'
  | 'sidebars'
  | 'catchUp'
>;

async function move(
  {intake, tracker, servers, jumps}: Used,
  direction: 'next' | 'back',
  socket: string,
  client: string,
): Promise<void> {
  void holdKey(servers.get(socket), {socket, key: prefixKeys[direction]});
  await intake.drainBriefly();
  await tracker.refresh(false);
  const caller = {client, socket, pane: ''};
  const reason = await jumps[direction](caller).then(
    outcome => (outcome.kind === 'nowhere' ? outcome.reason : ''),
    messageOf,
  );
  if (reason) await showMessage(servers.get(socket), client, reason);
}

async function attachListener(
  {listeners, directory, mail}: Used,
  {reply, args: [pid, name = '', isNew, space = '']}: Call,
): Promise<void> {
  // `ainb doctor` listens under a name that it made up, and expects to get that name back.
  if (name.startsWith(probePrefix) && !directory.findSession(name)) return void (await replyOnce(reply, `ok\n${name}`));
  const [parent] = await processes.scan([visiblePidOf(Number(pid), space)]);
  const pipe = openLastingReply(reply);
  listeners.attach(pipe, parent, name);
  // The listener before this one may have died before it acted on its notices, so they are sent again.
  const session = isNew && name !== '' && directory.findSession(name);
  for (const notice of session ? mail.delivery.pastNotices(session.key) : []) void pipe?.send(JSON.stringify(notice));
}

export async function answerCall(parts: Used, call: Call): Promise<void> {
  const {intake, servers, drivers, tracker, overview, warmInbox} = parts;
  const {verb, reply, args} = call;
  const [socket = '', client = ''] = args;
  switch (verb) {
    case 'popup':
      servers.add(args[1] ?? '');
      return warmInbox.open(call);
    case 'look':
      return tracker.refresh(false);
    case 'title':
      return tracker.schedule();
    case 'next':
    case 'back':
      // A script that gave up waiting has run the command instead.
      if (!(await replyOnce(reply, 'ok'))) return;
      servers.add(socket);
      return move(parts, verb, socket, client);
    case 'sidebar': {
      if (!(await replyOnce(reply, 'ok'))) return;
      servers.add(socket);
      const notice = await parts.sidebars.toggle(socket).catch(messageOf);
      if (notice) await showMessage(servers.get(socket), client, notice);
      return;
    }
    case 'sidebar-pane':
      servers.add(socket);
      return parts.sidebars.draw(call);
    case 'arrange':
      return void (await parts.sidebars.arrange(socket));
    case 'attached': {
      await parts.catchUp();
      const news = summarizeAbsence(overview.rows(), Date.now());
      if (news) await showMessage(servers.get(socket), client, news);
      return;
    }
    case 'ping':
      // `ainb doctor` sends a word in place of the client, and expects to get it back.
      return void (await replyOnce(reply, socket.startsWith('/') ? client : ''));
    case 'listen':
      return attachListener(parts, call);
    case 'tell': {
      // This word stands in place of an agent's id. The events that were spooled before the report come first.
      if (args[0] === reportWord) return intake.drain().then(() => parts.reports.hear(args[2] ?? ''));
      const [pid, space = ''] = args[1]?.split(' ') ?? [];
      return drivers.get(args[0] ?? '')?.onReport?.(visiblePidOf(Number(pid), space), args.slice(2));
    }
    case 'count': {
      const count = await parts.dispatch('count', {}, ownPeer);
      // With an empty reply, the script runs the full command, which also prints the problems.
      return void (await replyOnce(reply, overview.problems().length > 0 ? '' : `${count}`));
    }
    default:
      openReply(reply)?.close();
  }
}
