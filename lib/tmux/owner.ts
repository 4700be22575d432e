// A tmux server has one badge, so it serves one state folder: the one that its plugin uses, or else the first to ask.
import {unescape as decodePercents} from 'node:querystring';
import {Problem} from '../basics/errors';
import {realFolder} from '../system/files';
import {paths, shorten} from '../system/paths';
import {runTmux, type Server} from './run';

let ownName: string | undefined;

/** tmux versions differ in how they print unusual characters, so the option holds none. */
function nameOwnFolder(): string {
  ownName ??= encodeURIComponent(realFolder(paths.home)).replaceAll('%2F', '/');
  return ownName;
}

/** Returns the server's `@ainb_home` as it is afterwards. */
export async function claimServer(server: Server, isForPlugin: boolean): Promise<string> {
  const claim = ['set-option', isForPlugin ? '-g' : '-goq', '@ainb_home', nameOwnFolder()];
  return (await runTmux(server, claim, ['show-options', '-gqv', '@ainb_home'])).trim();
}

export function isOwnFolder(owner: string): boolean {
  return owner === nameOwnFolder();
}

export function describeRefusal(owner: string): Problem {
  return new Problem(
    `This tmux server already serves the state folder ${shorten(decodePercents(owner))}, so it shows nothing of ${shorten(paths.home)}.`,
    'Use the same AINB_HOME as tmux, or another server. To change it there, run `tmux set-environment -g AINB_HOME FOLDER` and reload the plugin.',
  );
}
