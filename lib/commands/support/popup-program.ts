// The inbox in a process of its own: the cold popup, and `ainb inbox`. build/popup.ts makes one file of it.
// Two rarely used modules are left out of that file, and their paths must resolve from here.
import {Problem} from '../../basics/errors';
import {takeHandover} from '../../inbox/runtime/editor';
import {OpenInbox} from '../../inbox/runtime/open-inbox';
import {reconnect} from '../../inbox/runtime/reconnect';
import {callerOf, connect} from './connect';
import {runProgram} from './exit';

type Flags = {ascii?: boolean | undefined; popup: string | undefined};

function looksOf(env: NodeJS.ProcessEnv): {isAscii: boolean; hasColour: boolean} {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  // tmux draws in UTF-8 whatever the locale, and itself adapts to a client that cannot show it.
  const lacksUnicode = !env.TMUX && !!locale && !/utf-?8/i.test(locale);
  return {isAscii: ['1', 'on'].includes(env.AINB_ASCII ?? '') || lacksUnicode, hasColour: !env.NO_COLOR};
}

async function openInbox({ascii, popup}: Flags): Promise<void> {
  const {stdin: input, stdout: output} = process;
  if (!input.isTTY || !output.isTTY)
    throw new Problem('The inbox needs a terminal.', 'In a script, use `ainb list --json`.');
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
}

export function runInbox(flags: Flags): void {
  runProgram(() => openInbox(flags));
}
