import {Problem} from '../../basics/errors';
import {formatAge} from '../../basics/text';
import type {Mail} from '../../core/mail';
import {frameMail} from '../../mail/frame';
import {paths} from '../../system/paths';
import {defineCommand, jsonFlag} from '../support/command';
import {ask} from '../support/connect';
import {sessionFlags, whoAmI} from '../support/identity';
import {checkLimit, limitFlag} from '../support/limit';
import {print, printJson, printTable} from '../support/output';
import {receiveMail} from './receive';

function mailRecord({id, thread, hop, ts, due, from, to, kind, body, state, isOutside}: Mail): Record<string, unknown> {
  // Scripts know a fixed set of states, in which mail that is in no mailbox yet is `queued`.
  const held = state === 'held';
  return {id, thread, hop, ts, due, from, to, kind, body, state: held ? 'queued' : state, outside: isOutside, held};
}

export const read = defineCommand({
  usage: 'read',
  summary: 'Show unread mail, once',
  flags: {...sessionFlags, ...jsonFlag},
  examples: [['ainb mail read', 'In an agent, its mail; in your own shell, yours']],
  run: (_, flags) =>
    receiveMail({who: whoAmI(flags)}, ({mails, left}) => {
      if (flags.json) printJson(mails.map(mailRecord));
      else print(frameMail(mails, left, paths.launcher));
      return true;
    }),
});

export const unread = defineCommand({
  usage: 'unread',
  summary: 'Print the number of unread mails',
  flags: sessionFlags,
  examples: [['ainb mail unread --sid shop-7f2a', 'For another session']],
  run: async (_, flags) => print(`${await ask('mail-unread', {who: whoAmI(flags)})}`),
});

export const listen = defineCommand({
  usage: 'listen',
  summary: "Print a JSON line for each of a session's mails, without its body, until the session ends",
  flags: sessionFlags,
  examples: [['ainb mail listen --sid builder --cwd .', 'Give a script a mailbox, and hear of its mail']],
  // This only names the session. bin/ainb then becomes hooks/listen.sh, so that no Node process stays.
  async run(_, flags) {
    const contact = await ask('mail-whoami', {who: whoAmI(flags)});
    if (!contact)
      throw new Problem(
        'Only a session can listen.',
        'Name one with --sid ID --cwd DIR. For your own mail, use `ainb watch`.',
        2,
      );
    print(contact.name);
  },
});

export const log = defineCommand({
  usage: 'log',
  summary: 'List recent mail, the newest first, without marking any as read',
  flags: {...limitFlag, ...jsonFlag},
  examples: [['ainb mail log', 'See what the agents have told each other']],
  async run(_, {json, limit}) {
    const mails = await ask('mail-log', {limit: checkLimit(limit)});
    if (json) return printJson(mails.map(mailRecord));
    const cells = mails.map(mail => [
      mail.id,
      formatAge(Date.now() - mail.ts),
      mail.from,
      mail.to,
      mail.kind,
      mail.state,
      mail.body,
    ]);
    await printTable(['ID', 'AGE', 'FROM', 'TO', 'KIND', 'STATE', 'TEXT'], cells, 'No mail yet.');
  },
});
