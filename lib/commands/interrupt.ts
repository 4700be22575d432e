import {defineCommand} from './support/command';
import {ask} from './support/connect';
import {print} from './support/output';

export const interrupt = defineCommand({
  usage: 'interrupt <name>',
  summary: "Stop an agent's turn, and hold its queued prompts",
  examples: [['ainb interrupt fix-login', 'The same as x in the inbox']],
  run: async ([id = '']) => print(await ask('interrupt', {id})),
});
