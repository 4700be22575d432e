import {oneLine} from '../basics/text';
import {slowRequestMs} from '../protocol/client';
import {racerCells, racerHeadings} from '../protocol/data/races';
import {defineCommand, jsonFlag} from './support/command';
import {ask, callerOf} from './support/connect';
import {print, printJson, printTable} from './support/output';
import {sessionRecord} from './support/records';
import {readPrompt} from './support/text';
import {readTurn, turnFlag} from './support/turn-flag';

export const fork = defineCommand({
  usage: 'fork <name> [prompt…]',
  endsIn: 'text',
  summary: "Start an agent in a new worktree with another's files and conversation, and print its name",
  flags: {
    ...turnFlag('Go on from the end of this turn (default: from now)'),
    worktree: {type: 'string', requiresArg: true, describe: "The new branch (default: the agent's, with -fork)"},
    name: {type: 'string', requiresArg: true, describe: 'Its name (default: from the branch)'},
    agent: {type: 'string', requiresArg: true, describe: 'Hand the work to this kind of agent (default: the same)'},
    'drop-flags': {type: 'boolean', describe: 'Fork it although some of its flags cannot be replayed'},
    ...jsonFlag,
  },
  examples: [
    ['ainb fork fix-login "Try it with a cookie" --turn 2', 'Another way on, from its second turn'],
    ['ainb fork fix-login --agent codex', 'Go on elsewhere, as at a usage limit'],
  ],
  async run([id = '', ...words], {turn, worktree: branch, name, agent, 'drop-flags': dropFlags, json}) {
    const order = {id, turn: readTurn(turn), branch, name, agent, dropFlags, caller: callerOf()};
    const {row, notes} = await ask(
      'fork',
      {...order, prompt: words.length > 0 ? await readPrompt(words) : ''},
      slowRequestMs,
    );
    for (const note of notes) process.stderr.write(`ainb: ${oneLine(note)}\n`);
    if (json) printJson(sessionRecord(row));
    else print(row.name);
  },
});

export const race = defineCommand({
  usage: 'race <name>',
  summary: 'Compare the agents that were started together with this one: changes, check, time and cost',
  flags: {keep: {type: 'boolean', describe: 'Keep this one, and move the others to the archive'}, ...jsonFlag},
  examples: [
    ['ainb race fix-login-claude', 'After `ainb new --agent claude,codex`'],
    ['ainb race fix-login-codex --keep', 'Discard the others'],
  ],
  async run([id = ''], {keep, json}) {
    if (keep) {
      const {text, entries} = await ask('keep-racer', {id}, slowRequestMs);
      if (json) return printJson({archived: entries.map(({entryId}) => entryId)});
      return print(
        [text, ...entries.map(({title, entryId}) => `\`ainb archive restore ${entryId}\` brings ${title} back.`)].join(
          '\n',
        ),
      );
    }
    const racers = await ask('compare-race', {id}, slowRequestMs);
    if (json)
      printJson(racers.map(({workedMs, costUsd, ...rest}) => ({...rest, worked_ms: workedMs, cost_usd: costUsd})));
    else await printTable(racerHeadings, racers.map(racerCells), '');
  },
});
