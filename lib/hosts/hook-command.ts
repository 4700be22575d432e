import path from 'node:path';
import {quoteForShell} from '../core/text';
import {paths} from '../system/paths';

/**
 * The shell command that an agent runs for an event. A session that outlives an uninstall finds no script, and
 * goes on without complaint. Agents that ask for trust key it by this text, so it must not change between releases.
 */
export function hookCommand(agent: string, script = 'notify.sh', event = ''): string {
  const file = quoteForShell(path.join(paths.hooks, script));
  const variables = `AINB_HOME=${quoteForShell(paths.home)} AINB_AGENT=${agent}${event && ` AINB_EVENT=${event}`}`;
  return `[ ! -f ${file} ] || ${variables} exec ${file}`;
}
