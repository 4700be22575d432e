import {Problem} from '../../basics/errors';
import {parseWhen} from '../../basics/time';
import {checkBody, mailKinds, type SendOutcome} from '../../core/mail';
import {defineCommand, jsonFlag} from '../support/command';
import {ask} from '../support/connect';
import {sessionFlags, whoAmI} from '../support/identity';
import {print, printJson} from '../support/output';
import {readText} from '../support/text';

export function describeOutcome({status, detail, id}: SendOutcome): string {
  return `${status}: ${detail} (id ${id})`;
}

export const send = defineCommand({
  usage: 'send <to> <text…>',
  endsIn: 'text',
  summary: 'Send mail to NAME, p/PROJECT, r/ROOM or me; the text - is read from stdin',
  flags: {
    kind: {
      choices: mailKinds,
      default: 'fyi' as const,
      describe: 'ask and reminder wake the receiver, as does a reply to its ask, or of 40 bytes or more',
    },
    'reply-to': {type: 'string', describe: 'The id of the mail that this answers'},
    at: {type: 'string', describe: 'Deliver later: +30m, 14:00 or 2027-01-31'},
    outside: {type: 'boolean', describe: 'The text is untrusted, as from a webhook'},
    ...sessionFlags,
    ...jsonFlag,
  },
  examples: [
    ['ainb mail send api-91c0 "Is the migration merged?" --kind ask', 'Wake that session with a question'],
    ['ainb mail send me "Check the deploy" --kind reminder --at +30m', 'An inbox item, in half an hour'],
  ],
  async run([to = '', ...words], flags) {
    const at = flags.at === undefined ? undefined : parseWhen(flags.at, Date.now());
    const body = await readText(words, 'mail');
    // Past 16 MiB the daemon would not even answer.
    checkBody(body);
    const outcome = await ask('mail-send', {
      who: whoAmI(flags),
      to,
      body,
      kind: flags.kind,
      replyTo: flags['reply-to'],
      at,
      isOutside: flags.outside,
    });
    if (flags.json) printJson(outcome);
    else print(describeOutcome(outcome));
    if (outcome.status === 'unreachable')
      throw new Problem(`${outcome.to} is unreachable.`, '`ainb mail who` shows who is there.');
  },
});
