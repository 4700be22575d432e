import os from 'node:os';
import {runTmux, type Server} from './run';
import {openWindow, throughUserShell} from './windows';

const option = '@ainb_machine';

/** Runs `argv` in the pane that is kept for a machine, in place of its last connection. Returns the pane's id. */
export async function openMachineWindow(
  server: Server,
  sessionId: string,
  machine: string,
  argv: string[],
): Promise<string> {
  const panes = (await runTmux(server, ['list-panes', '-a', '-F', `#{pane_id} #{${option}}`])).split('\n');
  const [kept] = panes.map(line => line.split(' ')).find(([, name]) => name === machine) ?? [];
  const command = throughUserShell(argv);
  if (kept) {
    await runTmux(server, ['respawn-pane', '-k', '-t', kept, ...command]);
    return kept;
  }
  const {id} = await openWindow(server, sessionId, {name: `@${machine}`, cwd: os.homedir(), argv: command});
  await runTmux(server, ['set-option', '-p', '-t', id, option, machine]);
  return id;
}
