import {formatAge} from '../basics/text';
import {openItem} from '../core/items';
import {titleOf} from '../core/rows';
import {defineCommand, jsonFlag} from './support/command';
import {ask} from './support/connect';
import {printJson, printTable} from './support/output';
import {itemRecord} from './support/records';

export const list = defineCommand({
  usage: 'list',
  summary: 'List the open items, the most urgent first',
  flags: jsonFlag,
  examples: [['ainb list --json', 'The open items, for a script']],
  async run(_, {json}) {
    const rows = (await ask('rows', {})).filter(openItem);
    if (json) return printJson(rows.map(itemRecord));
    const cells = rows.flatMap(({item, ...row}) => {
      if (!item) return [];
      const age = formatAge(Date.now() - item.openedAt);
      return [[item.id, item.kind, age, row.agent, titleOf(row), row.pane?.label ?? '-', item.summary]];
    });
    await printTable(['ID', 'KIND', 'AGE', 'AGENT', 'PROJECT', 'PANE', 'WHAT'], cells, 'No open items.');
  },
});
