import path from 'node:path';
import {quoteForShell} from '../basics/text';
import {paths, portableWord} from '../system/paths';

/** How a path is written in a command. */
export type Spelling = (file: string) => string;

/** Release 0.1 wrote paths in full. Agents key their trust by a hook's text, so an install in that form is kept. */
export const fullSpelling: Spelling = quoteForShell;

/**
 * The shell command that an agent runs for an event. A session that outlives an uninstall finds no script, and
 * goes on without complaint. Agents that ask for trust key it by this text, so it must not change between releases.
 */
export function hookCommand(agent: string, script: string, event = '', spell: Spelling = portableWord): string {
  const file = spell(path.join(paths.hooks, script));
  const variables = `AINB_HOME=${spell(paths.home)} AINB_AGENT=${agent}${event && ` AINB_EVENT=${event}`}`;
  return `[ ! -f ${file} ] || ${variables} exec ${file}`;
}

/**
 * Spares starting a second shell, for an agent that runs its hooks with `sh -c` and does not key trust by their text.
 * The script must take its own path from AINB_SCRIPT.
 */
export function sourcedHookCommand(agent: string, script: string): string {
  const file = portableWord(path.join(paths.hooks, script));
  const variables = `AINB_HOME=${portableWord(paths.home)} AINB_AGENT=${agent} AINB_SCRIPT=${file}`;
  return `${variables}; export AINB_HOME; [ ! -f "$AINB_SCRIPT" ] || . "$AINB_SCRIPT"`;
}

/** As `hookCommand`, with the variable that moves the agent's folder, so that a session is resumed with the one that it had. */
export function hookWithFolder(agent: string, script: string, folderVariable: string): string {
  return hookCommand(agent, script).replace(' AINB_AGENT=', () => ` AINB_FOLDER="$${folderVariable}" AINB_AGENT=`);
}
