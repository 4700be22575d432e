import {defineCommand} from './support/command';

export const inbox = defineCommand({
  usage: 'inbox',
  summary: 'Open the inbox in this terminal, where it stays as a dashboard',
  flags: {
    ascii: {type: 'boolean', describe: 'Draw with ASCII only'},
    popup: {type: 'string', describe: 'Close after moving this tmux client; the key binding passes it'},
  },
  examples: [['ainb inbox', 'Keep it open in a pane; ? lists the keys']],
  async run(_, flags) {
    (await import('./support/cold-popup')).loadInbox().runInbox(flags);
  },
});
