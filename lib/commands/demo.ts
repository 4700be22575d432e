import {themeNames} from '../config/themes';
import {defineCommand} from './support/command';
import {print} from './support/output';

export const demo = defineCommand({
  usage: 'demo',
  summary: 'Try the inbox on fifteen scripted agents, in a private tmux that leaves nothing behind',
  flags: {theme: {type: 'string', choices: themeNames, default: 'terminal', describe: 'The colours'}},
  examples: [
    ['ainb demo', 'Needs no agent; detach to leave'],
    ['ainb demo --theme catppuccin', 'Try a theme'],
  ],
  async run(_, {theme}) {
    const {runDemo} = await import('../demo/run');
    if (await runDemo(theme))
      print('The demo has ended and left nothing behind.\n`ainb setup` connects your own agents.');
  },
});
