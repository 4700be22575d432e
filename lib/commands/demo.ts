import {defineCommand} from './support/command';
import {print} from './support/output';

export const demo = defineCommand({
  usage: 'demo',
  summary: 'Try the inbox on a dozen scripted agents, in a private tmux that leaves nothing behind',
  examples: [['ainb demo', 'Needs no agent; detach to leave']],
  async run() {
    const {runDemo} = await import('../demo/run');
    if (await runDemo()) print('The demo has ended and left nothing behind.\n`ainb setup` connects your own agents.');
  },
});
