import {formatAge} from '../core/text';
import {defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {checkLimit, limitFlag} from './support/limit';
import {printJson, printTable} from './support/output';

export const history = defineCommand({
  usage: 'history [query…]',
  summary: 'List past events, the newest first',
  flags: {
    ...jsonFlag,
    all: {type: 'boolean', describe: 'Include telemetry and dismissed items'},
    agent: {type: 'string', describe: 'Only this agent'},
    ...limitFlag,
  },
  examples: [['ainb history migrate --all', 'Every event that mentions "migrate"']],
  async run(words, {json, all, agent, limit}) {
    const events = await ask('history', {text: words.join(' '), agent, all, limit: checkLimit(limit)});
    if (json) return printJson(events);
    await printTable(
      ['ID', 'AGE', 'AGENT', 'PROJECT', 'EVENT', 'WHAT'],
      events.map(event => [
        event.id,
        formatAge(Date.now() - event.ts),
        event.agent,
        event.project,
        event.raw_event,
        event.summary,
      ]),
      all ? 'No events.' : 'No events. --all includes telemetry and dismissed items.',
    );
  },
});
