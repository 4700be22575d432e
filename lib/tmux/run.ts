import {codeOf} from '../basics/errors';
import {runProgram} from '../system/launcher';

/** A tmux server, and a program known to speak its protocol. */
export type Server = {socket: string; program: string};

export type TmuxCommand = string[];

export class TmuxError extends Error {
  /** Nothing listens on the socket, which is evidence that its panes have closed. A timeout is not. */
  get isServerGone(): boolean {
    return /no server running|error connecting to .*\((No such file|Connection refused|Not a directory)|server exited/.test(
      this.message,
    );
  }
}

/** tmux takes a final `;` for the end of a command. */
function protect(argument: string): string {
  return argument.endsWith(';') ? `${argument.slice(0, -1)}\\;` : argument;
}

/** For an argument that tmux expands as a format, where `#(…)` would run a command. */
export function escapeFormat(text: string): string {
  // tmux leaves ## as it is before a [, so an empty format goes between the two.
  return text.replaceAll('#', '##').replace(/#\[/g, '##{l:}[');
}

/** Runs several commands in one call, with no shell. */
export function runTmux(server: Server, ...commands: TmuxCommand[]): Promise<string> {
  return runWithInput(server, commands, '');
}

/** It goes to the clipboard too, if the client's terminal takes that. Without `client`, the one that was last used. */
export async function copyToBuffer(server: Server, client: string, text: string): Promise<void> {
  // Before 3.4, setting the clipboard crashes a server that is linked with an ncurses from April 2023 or later.
  const isOld = /\b3\.[23](?!\d)/.test(await runTmux(server, ['display-message', '-p', '#{version}']));
  const toClipboard = isOld ? [] : ['-w', ...(client ? ['-t', client] : [])];
  await runWithInput(server, [['load-buffer', ...toClipboard, '-']], text);
}

async function runWithInput(server: Server, commands: TmuxCommand[], input: string): Promise<string> {
  const words = commands.flatMap((command, index) => [...(index > 0 ? [';'] : []), ...command.map(protect)]);
  // Without TMUX_PANE, tmux cannot take some unrelated pane for the current one.
  const env = {PATH: process.env.PATH, HOME: process.env.HOME, LC_ALL: 'C'};
  const args = ['-u', '-S', server.socket, ...words];
  const command = {program: server.program, args, env, input: Buffer.from(input), timeoutMs: 5000, mostBytes: 1 << 25};
  const {end, stdout, stderr} = await runProgram(command).catch(error => {
    throw new TmuxError(`tmux: ${codeOf(error)}`);
  });
  if (end !== 0) throw new TmuxError(`tmux: ${stderr.trim() || (typeof end === 'number' ? end : 'no answer')}`);
  return stdout.toString();
}

export async function showMessage(server: Server, client: string, text: string): Promise<void> {
  // The text goes through an option, whose value tmux does not expand again; doubling # keeps styles out of it.
  const show = (...target: string[]): Promise<string> =>
    runTmux(
      server,
      ['set-option', '-g', '@ainb_message', text.replaceAll('#', '##')],
      ['display-message', '-d', '4000', ...target, '#{@ainb_message}'],
    );
  // tmux 3.2 refuses -c here. Without it, the message goes to the client that was last used.
  await show('-c', client).catch(error => (String(error).includes('usage:') ? show() : Promise.reject(error)));
}
