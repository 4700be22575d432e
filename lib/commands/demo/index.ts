import {defineCommand} from '../support/command';

export const demo = defineCommand({
  usage: 'demo',
  summary: 'Try the inbox on a dozen scripted agents, in a private tmux that leaves nothing behind',
  examples: [['ainb demo', 'Needs no agent; detach to leave']],
  run: async () => (await import('./run')).runDemo(),
});
