import {Problem} from '../basics/errors';
import {reconnect} from '../inbox/runtime/reconnect';
import {defineCommand} from './support/command';
import {callerOf, connect} from './support/connect';

function looksOf(env: NodeJS.ProcessEnv): {isAscii: boolean; hasColour: boolean} {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  // tmux draws in UTF-8 whatever the locale, and itself adapts to a client that cannot show it.
  const lacksUnicode = !env.TMUX && !!locale && !/utf-?8/i.test(locale);
  return {isAscii: ['1', 'on'].includes(env.AINB_ASCII ?? '') || lacksUnicode, hasColour: !env.NO_COLOR};
}

export const inbox = defineCommand({
  usage: 'inbox',
  summary: 'Open the inbox in this terminal, where it stays as a dashboard',
  flags: {
    ascii: {type: 'boolean', describe: 'Draw with ASCII only'},
    popup: {type: 'string', describe: 'Close after moving this tmux client; the key binding passes it'},
  },
  examples: [['ainb inbox', 'Keep it open in a pane; ? lists the keys']],
  async run(_, {ascii, popup}) {
    const {stdin: input, stdout: output} = process;
    if (!input.isTTY || !output.isTTY)
      throw new Problem('The inbox needs a terminal.', 'In a script, use `ainb list --json`.');
    const {OpenInbox} = await import('../inbox/runtime/open-inbox');
    const {takeHandover} = await import('../inbox/runtime/editor');
    const handover = process.env.AINB_INBOX_HANDOVER;
    delete process.env.AINB_INBOX_HANDOVER;
    const looks = looksOf(process.env);
    const opened = new OpenInbox({
      streams: {input, output},
      caller: callerOf(popup),
      isPopup: popup !== undefined,
      isAscii: !!ascii || looks.isAscii,
      hasColour: looks.hasColour,
      connect: async isFirst => (isFirst ? (await connect()).client : reconnect()),
      handover: handover ? takeHandover(handover) : undefined,
    });
    for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT']) process.on(signal, () => opened.close());
    process.on('uncaughtException', error => opened.close(error));
    await opened.ended;
    process.exit(0);
  },
});
