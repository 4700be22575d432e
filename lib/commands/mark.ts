import {Problem} from '../basics/errors';
import {formatTime, parseWhen} from '../basics/time';
import {openItem} from '../core/items';
import {defineCommand} from './support/command';
import {ask} from './support/connect';
import {print} from './support/output';

const allFlag = {all: {type: 'boolean', describe: 'Every open item'}} as const;

async function chooseIds(words: string[], all: boolean | undefined): Promise<string[]> {
  if (all) return (await ask('rows', {})).flatMap(row => openItem(row)?.id ?? []);
  if (words.length === 0) throw new Problem('Give the id of an item, or --all.', '`ainb list` shows the ids.', 2);
  return words;
}

export const read = defineCommand({
  usage: 'read [id…]',
  summary: 'Mark items read; a blocked one counts until it is answered or dismissed',
  flags: allFlag,
  examples: [['ainb read --all', 'Clear every finished turn and note']],
  async run(words, {all}) {
    const waiting = await ask('mark', {mark: 'read', ids: await chooseIds(words, all)});
    for (const name of waiting)
      print(`${name} still waits for you, so it still counts. \`ainb dismiss ${name}\` closes it.`);
  },
});

export const dismiss = defineCommand({
  usage: 'dismiss [id…]',
  summary: 'Close items, blocked ones too',
  flags: allFlag,
  examples: [['ainb dismiss shop-7f2a', "Close that session's item"]],
  async run(words, {all}) {
    await ask('mark', {mark: 'dismiss', ids: await chooseIds(words, all)});
  },
});

export const snooze = defineCommand({
  usage: 'snooze <id> [when]',
  summary: 'Take an item out of the count until later (default: 30m)',
  examples: [
    ['ainb snooze shop-7f2a 2h', 'For two hours'],
    ['ainb snooze shop-7f2a 14:00', 'Until that time'],
  ],
  async run([id = '', when = '30m']) {
    const until = parseWhen(when, Date.now());
    await ask('mark', {mark: 'snooze', ids: [id], until});
    print(`Snoozed until ${formatTime(until)}.`);
  },
});
