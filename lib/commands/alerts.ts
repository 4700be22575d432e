import {Problem} from '../basics/errors';
import {slowRequestMs} from '../protocol/client';
import {findFailures} from '../system/check';
import {type CommandGroup, defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {printCheck, printJson} from './support/output';

const test = defineCommand({
  usage: 'test',
  summary: 'Send one alert through each channel that is on, and say what happened',
  flags: jsonFlag,
  examples: [['ainb alerts test', "With ntfy_answers, the phone's alert has a button to try"]],
  async run(_, {json}) {
    const results = await ask('test-alerts', {}, slowRequestMs);
    const checks = results.map(({isSent: _, ...check}) => check);
    const failures = findFailures(checks, 'test');
    const isSent = results.some(result => result.isSent);
    if (json) printJson({ok: isSent && !failures, checks});
    else checks.forEach(printCheck);
    if (failures) throw failures;
    if (!isSent) throw new Problem('No alert was sent.', 'Turn a channel on under [alerts] in config.toml.');
  },
});

export const alerts: CommandGroup = {usage: 'alerts <command>', summary: 'Try your alerts', commands: [test]};
