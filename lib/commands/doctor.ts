import {plural} from '../basics/text';
import type {PastEvent} from '../core/event';
import {fail, findFailures, ok} from '../system/check';
import {printEvents} from './history';
import {defineCommand, jsonFlag} from './support/command';
import {printCheck, printJson} from './support/output';

export const doctor = defineCommand({
  usage: 'doctor',
  summary: 'Check the whole set-up, and say how to fix what is wrong',
  flags: {
    ...jsonFlag,
    live: {type: 'boolean', describe: 'Then wait while you prompt a real agent, and print the rows that land'},
    timeout: {type: 'number', default: 300, describe: 'How many seconds --live waits'},
  },
  examples: [['ainb doctor --live', 'Also prove that a real agent is heard']],
  async run(_, {json, live, timeout}) {
    const {checks, client} = await (await import('../doctor/examine')).examine();
    if (!json) checks.forEach(printCheck);
    let events: PastEvent[] | undefined;
    if (live && client) {
      process.stderr.write('Waiting: prompt an agent in another pane, and let it finish or ask for something.\n');
      events = await (await import('../doctor/probe')).gatherLiveEvents(client, timeout * 1000);
      const heard =
        events.length > 0
          ? ok('live', `${plural(events.length, 'event')} landed`)
          : fail('live', 'no event landed', 'Fix the checks above, and restart the agent.');
      checks.push(heard);
      if (!json) await printEvents(events, 'No events.').then(() => printCheck(heard));
    }
    client?.close();
    const failures = findFailures(checks, 'check');
    if (json) printJson({ok: !failures, checks, events});
    if (failures) throw failures;
  },
});
