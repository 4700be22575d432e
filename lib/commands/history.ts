import {formatAge} from '../basics/text';
import type {PastEvent} from '../core/event';
import {defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {checkLimit, limitFlag} from './support/limit';
import {printJson, printTable} from './support/output';

export function printEvents(events: PastEvent[], whenEmpty: string): Promise<void> {
  const cells = events.map(({id, ts, agent, project, raw_event, summary}) => [
    id,
    formatAge(Date.now() - ts),
    agent,
    project,
    raw_event,
    summary,
  ]);
  return printTable(['ID', 'AGE', 'AGENT', 'PROJECT', 'EVENT', 'WHAT'], cells, whenEmpty);
}

export const history = defineCommand({
  usage: 'history [query…]',
  endsIn: 'text',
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
    if (json) return printJson(events.map(({what: _, ...fields}) => fields));
    await printEvents(
      events,
      all ? 'No events.' : 'No events. --all includes telemetry, reminders and dismissed items.',
    );
  },
});
