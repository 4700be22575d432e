import {setTimeout as delay} from 'node:timers/promises';
import {DaemonClient} from '../protocol/client';
import type {Snapshot} from '../protocol/data/snapshot';
import {defineCommand} from './support/command';
import {connect} from './support/connect';
import {printJson} from './support/output';
import {sessionRecord} from './support/records';

type Records = Map<string, Record<string, unknown>>;

function printChanges({rows, counts}: Snapshot, known: Records | null): Records {
  const say = (event: string, fields: object): void =>
    printJson({event, count: counts.unread, blocked: counts.blocked, working: counts.working, ...fields}, 0);
  const records: Records = new Map(rows.map(row => [row.key, sessionRecord(row)]));
  if (!known) say('ready', {sessions: [...records.values()]});
  for (const [key, session] of known ? records : []) {
    if (JSON.stringify(session) !== JSON.stringify(known?.get(key))) say('changed', {session});
  }
  for (const [key, session] of known ?? []) if (!records.has(key)) say('removed', {session});
  return records;
}

function follow(client: DaemonClient): Promise<void> {
  let known: Records | null = null;
  client.onPush = ({snapshot}) => {
    known = printChanges(snapshot, known);
  };
  return new Promise(resolve => {
    client.onClose = resolve;
    // A failure here closes the connection.
    client.request('subscribe', {}).catch(() => {});
  });
}

export const watch = defineCommand({
  usage: 'watch',
  summary: 'Print each change as a JSON line, with the counts, for other status bars',
  flags: {json: {type: 'boolean', hidden: true, describe: 'It always prints JSON'}},
  examples: [['ainb watch | jq --unbuffered .count', 'The count, whenever anything changes']],
  async run() {
    for (let client: DaemonClient | null = (await connect()).client; ; client = await DaemonClient.connect()) {
      if (client) {
        await follow(client);
        printJson({event: 'down', count: null}, 0);
      }
      await delay(1000);
    }
  },
});
