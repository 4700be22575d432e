import {slowRequestMs} from '../protocol/client';
import {defineCommand} from './support/command';
import {ask} from './support/connect';
import {print} from './support/output';

export const finish = defineCommand({
  usage: 'finish <name>',
  summary: "Close an agent's pane, and move the worktree that ainb made for it to the archive",
  flags: {
    discard: {type: 'boolean', describe: 'Finish it although its work is not merged, or programs still run there'},
  },
  examples: [
    ['ainb finish fix-login', 'Once its branch is merged'],
    ['ainb finish shop/try-redis --discard', 'Give it up; the archive keeps its work for a while'],
  ],
  async run([id = ''], {discard}) {
    const {text, entryId} = await ask('finish', {id, isDiscarding: discard}, slowRequestMs);
    print(`${text}\n\`ainb archive restore ${entryId}\` brings it back.`);
  },
});
