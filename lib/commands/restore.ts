import {Problem} from '../basics/errors';
import {plural} from '../basics/text';
import {describeRestored} from '../protocol/data/restored';
import {findEntry} from '../sessions/list/lookup';
import {defineCommand, jsonFlag} from './support/command';
import {ask, callerOf} from './support/connect';
import {print, printJson} from './support/output';

async function findKeys(names: string[]): Promise<string[]> {
  const rows = names.length > 0 ? await ask('rows', {}) : [];
  return names.map(name => findEntry(rows, name).key);
}

export const restore = defineCommand({
  usage: 'restore [name…]',
  summary: 'Resume the agents that were running when tmux or the machine went down: all, or those named',
  flags: {
    'dry-run': {type: 'boolean', describe: 'Only say what would be resumed, and where'},
    bypass: {type: 'boolean', describe: 'Also use their flags that skip permissions'},
    'drop-flags': {type: 'boolean', describe: 'Also resume those that had a flag which cannot be replayed'},
    forget: {type: 'boolean', conflicts: ['dry-run', 'bypass', 'drop-flags', 'json'], describe: 'Stop offering them'},
    ...jsonFlag,
  },
  examples: [
    ['ainb restore --dry-run', 'After a reboot, once tmux runs again'],
    ['ainb restore login search', 'Only these two; the others stay on offer'],
  ],
  async run(names, {'dry-run': isDryRun = false, bypass, 'drop-flags': dropFlags, forget, json}) {
    const keys = await findKeys(names);
    if (forget) return print(`Forgot ${plural(await ask('forget-lost', {keys}), 'agent')}.`);
    const results = await ask('restore', {caller: callerOf(), keys, isDryRun, bypass, dropFlags});
    if (json)
      printJson(
        results.map(({name, agent, sessionId, cwd, pane, leftOut, lostWhile, problem}) => ({
          name,
          agent,
          session_id: sessionId,
          cwd,
          pane: pane || null,
          left_out: leftOut,
          lost_while: lostWhile || null,
          problem: problem || null,
        })),
      );
    else print(results.map(each => describeRestored(each, isDryRun)).join('\n') || 'There is no agent to bring back.');
    const failed = results.filter(({problem}) => problem !== '').length;
    if (failed > 0 && !isDryRun) throw new Problem(`${plural(failed, 'agent')} could not be brought back.`);
  },
});
