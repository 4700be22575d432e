import os from 'node:os';
import type {Servers} from '../tmux/servers';
import type {TmuxSnapshot} from '../tmux/snapshot';
import {readWindowEnvironment} from '../tmux/windows';

/** What the user's shell starts from. The daemon has few of the user's variables, so these are those of a new tmux window. */
export async function readStartingVariables(tmux: TmuxSnapshot, servers: Servers): Promise<NodeJS.ProcessEnv> {
  const socket = tmux.clients[0]?.socket ?? [...tmux.byServer.keys()][0];
  const ofWindow = socket ? await readWindowEnvironment(servers.get(socket)) : {SHELL: os.userInfo().shell ?? ''};
  return {...process.env, ...ofWindow};
}
