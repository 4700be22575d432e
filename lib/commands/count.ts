import {defineCommand} from './support/command';
import {ask} from './support/connect';
import {print} from './support/output';

export const count = defineCommand({
  usage: 'count',
  summary: 'Print the number of open items',
  examples: [['[ "$(ainb count)" -gt 0 ] && echo busy', 'Act on the count in a script']],
  async run() {
    print(`${await ask('count', {})}`);
  },
});
