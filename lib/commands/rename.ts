import {whoAmI} from './mail/identity';
import {defineCommand} from './support/command';
import {ask} from './support/connect';

export const rename = defineCommand({
  usage: 'rename <name> <new>',
  endsIn: 'text',
  summary: 'Give an agent a name of your own; an empty one takes that away',
  examples: [['ainb rename shop-7f2a billing', 'Commands then take either name']],
  async run([id = '', label = '']) {
    await ask('give-name', {who: whoAmI({}), id, label});
  },
});
