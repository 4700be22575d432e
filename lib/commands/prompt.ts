import {Problem} from '../basics/errors';
import {parseWhen} from '../basics/time';
import {type Sent, sendAndAwait, sendPrompt} from './support/awaited-prompt';
import {defineCommand, jsonFlag} from './support/command';
import {whoAmI} from './support/identity';
import {print, printJson, printReply} from './support/output';
import {readPrompt} from './support/text';

function recordOf({name, promptId, isQueued}: Sent): {name: string; id: string; queued: boolean} {
  return {name, id: promptId, queued: isQueued};
}

export const prompt = defineCommand({
  usage: 'prompt <name> <text…>',
  endsIn: 'text',
  summary: 'Give an agent a prompt, which is queued if it is busy; the text - is read from stdin',
  flags: {
    now: {type: 'boolean', describe: 'Add it to the running turn, in place of queueing it'},
    at: {type: 'string', requiresArg: true, describe: 'Send it later: +30m, 14:00 or 2027-01-31'},
    wait: {type: 'boolean', describe: 'Print the reply to it; exit 1 if the agent blocks, fails or goes first'},
    ...jsonFlag,
  },
  examples: [
    ['ainb prompt fix-login "Now run the tests" --wait', 'Print its reply'],
    ['ainb prompt fix-login "Rebase on main" --at 14:00', 'Later'],
  ],
  async run([id = '', ...words], flags) {
    if (flags.now && flags.at !== undefined) throw new Problem('--now and --at exclude each other.', 'Give one.', 2);
    const at = flags.at === undefined ? undefined : parseWhen(flags.at, Date.now());
    const params = {who: whoAmI({}), id, text: await readPrompt(words), isNow: flags.now, at};
    if (!flags.wait) {
      const sent = await sendPrompt(params);
      return flags.json ? printJson(recordOf(sent)) : print(sent.notice);
    }
    const {sent, reply} = await sendAndAwait(params);
    if (flags.json) printJson({...recordOf(sent), reply});
    else printReply(reply);
  },
});
