import {summarizeAbsence} from '../core/away';
import {messageOf} from '../core/errors';
import {probePrefix} from '../hosts/own';
import {type Call, openLastingReply, openReply, replyOnce} from '../protocol/pipes';
import {processes} from '../system/processes';
import {showMessage} from '../tmux/run';
import type {Daemon} from './context';

async function move(daemon: Daemon, direction: 'next' | 'back', socket: string, client: string): Promise<void> {
  await daemon.intake.drainBriefly();
  await daemon.tracker.refresh(false);
  const reason = await daemon.navigator[direction]({client, socket, pane: ''}).then(
    outcome => (outcome.kind === 'nowhere' ? outcome.reason : ''),
    messageOf,
  );
  if (reason) await showMessage(daemon.servers.get(socket), client, reason);
}

async function listen({listeners, post}: Daemon, {reply, args: [pid, name = '', isNew]}: Call): Promise<void> {
  const [parent] = await processes.scan([Number(pid)]);
  const pipe = openLastingReply(reply);
  listeners.attach(pipe, parent, name);
  // The listener before this one may have died before it acted on them.
  const session = isNew && name !== '' && post.directory.findSession(name);
  for (const notice of session ? post.postman.pastNotices(session.key) : []) void pipe?.send(JSON.stringify(notice));
}

/** What tmux's key bindings and hooks ask for, through tmux/key.sh, and what the scripts in hooks/ do. */
export async function answerCall(daemon: Daemon, call: Call): Promise<void> {
  const {verb, reply, args} = call;
  const [socket = '', client = ''] = args;
  switch (verb) {
    case 'popup':
      daemon.servers.add(args[1] ?? '');
      return daemon.warmInbox.open(call);
    case 'look':
      return daemon.tracker.refresh(false);
    case 'next':
    case 'back':
      // A script that gave up waiting has taken the slow way already.
      if (!(await replyOnce(reply, 'ok'))) return;
      daemon.servers.add(socket);
      return move(daemon, verb, socket, client);
    case 'attached': {
      await daemon.catchUp();
      const news = summarizeAbsence(daemon.rows(), Date.now());
      if (news) await showMessage(daemon.servers.get(socket), client, news);
      return;
    }
    // `ainb doctor` sends these two, and gets back the id that it chose.
    case 'ping':
      return void (await replyOnce(reply, socket.startsWith('/') ? client : ''));
    case 'listen':
      if (args[1]?.startsWith(probePrefix) && !daemon.post.directory.findSession(args[1]))
        return void (await replyOnce(reply, `ok\n${args[1]}`));
      return listen(daemon, call);
    case 'tell':
      return daemon.tracker.links.get(args[0] ?? '')?.hear?.(Number(args[1]), args.slice(2));
    case 'count':
      await daemon.intake.drain();
      // The slow way also prints the problems.
      await replyOnce(reply, daemon.problems.length > 0 ? '' : `${daemon.counts().unread}`);
      return;
    default:
      openReply(reply)?.close();
  }
}
