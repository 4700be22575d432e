import {Problem} from '../basics/errors';
import {defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {printJson, printReply} from './support/output';

export const last = defineCommand({
  usage: 'last <name>',
  summary: "Print an agent's last reply, whole",
  flags: {
    turns: {
      type: 'string',
      requiresArg: true,
      describe: 'Print this many replies, the oldest first, each after its prompt',
    },
    ...jsonFlag,
  },
  examples: [['ainb last fix-login --turns 3', 'Its last three prompts and replies']],
  async run([id = ''], {turns: count = '1', json}) {
    if (!/^[1-9]\d{0,5}$/.test(count)) throw new Problem('--turns takes a whole number, 1 or more.', '', 2);
    const {turns, isOutdated, name, state} = await ask('last-turns', {id, count: Number(count)});
    if (isOutdated || ['working', 'blocked', 'failed'].includes(state))
      process.stderr.write(
        `ainb: ${name} ${state === 'failed' ? 'has' : 'is'} ${state}, so this is from an earlier turn.\n`,
      );
    if (json) return printJson(turns);
    const quote = (prompt: string): string =>
      count === '1' || prompt === '' ? '' : `${prompt.replace(/^/gm, '> ')}\n\n`;
    printReply(turns.map(({prompt, reply}) => quote(prompt) + reply).join('\n\n'));
  },
});
