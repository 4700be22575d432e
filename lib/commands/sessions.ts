import {formatAge} from '../basics/text';
import {summarizeBackground} from '../core/background';
import {titleOf} from '../core/rows';
import {defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {printJson, printTable} from './support/output';
import {sessionRecord} from './support/records';

export const sessions = defineCommand({
  usage: 'sessions',
  summary: 'List the agents, with their states and panes',
  flags: jsonFlag,
  examples: [['ainb sessions --json', 'Every session, for a script']],
  async run(_, {json}) {
    const rows = (await ask('rows', {})).filter(row => row.kind === 'session');
    if (json) return printJson(rows.map(sessionRecord));
    await printTable(
      ['NAME', 'STATE', 'FOR', 'AGENT', 'PROJECT', 'PANE', 'WHAT'],
      rows.map(row => [
        row.name,
        row.isOffline ? 'offline' : row.state,
        formatAge(Date.now() - row.since),
        row.agent,
        titleOf(row),
        row.pane?.label ?? '-',
        row.background.length > 0 ? `[${summarizeBackground(row.background)}] ${row.summary}` : row.summary,
      ]),
      'No sessions yet. Connect your agents with `ainb install --all`, then start one.',
    );
  },
});
