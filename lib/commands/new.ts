import path from 'node:path';
import {Problem} from '../basics/errors';
import {suggestName} from '../basics/names';
import {oneLine} from '../basics/text';
import {slowRequestMs} from '../protocol/client';
import {listInstalledAgents} from '../system/installed-agents';
import {defineCommand, jsonFlag} from './support/command';
import {ask, callerOf} from './support/connect';
import {print, printJson} from './support/output';
import {sessionRecord} from './support/records';
import {readPrompt} from './support/text';

export const startNew = defineCommand({
  usage: 'new [prompt…]',
  endsIn: 'text',
  summary: 'Start an agent in a new window, and print its name; the prompt - is read from stdin',
  flags: {
    agent: {
      type: 'string',
      requiresArg: true,
      describe: 'Which one, such as claude (default: the one used last); several, with commas, race in worktrees',
    },
    cwd: {type: 'string', requiresArg: true, describe: 'Its folder or repository (default: this folder)'},
    worktree: {type: 'string', describe: 'Make a worktree on this new branch; with no name, one from the prompt'},
    base: {
      type: 'string',
      requiresArg: true,
      describe: 'Cut that branch from this branch, tag or commit (default: what --cwd has checked out)',
    },
    name: {type: 'string', requiresArg: true, describe: 'Its name (default: from the branch or the prompt)'},
    model: {
      type: 'string',
      requiresArg: true,
      describe: "Its model, by a name that it knows (default: the agent's own)",
    },
    mode: {
      type: 'string',
      requiresArg: true,
      describe: 'Its mode, if it has that one: plan, ask, accept-edits, read-only or workspace-write',
    },
    machine: {
      type: 'string',
      requiresArg: true,
      describe: 'Start it on this linked host; --cwd is then a folder there',
    },
    ...jsonFlag,
  },
  examples: [
    ['ainb new "Fix the login test" --worktree fix-login', 'In a worktree of this repository'],
    ['ainb new "Backport the fix" --worktree --base origin/1.x', 'From another branch'],
    ['ainb new --agent codex --name review - < task.md', 'Here, with a prompt from a file'],
    ['ainb new "Design the cache" --agent claude --model opus --mode plan', 'With a model and a mode'],
    ['ainb new "Speed up the search" --agent claude,codex', 'A race'],
  ],
  async run(words, {agent, cwd, worktree, base, name, model, mode, machine, json}) {
    if (machine && !/^(\/|~(\/|$))/.test(cwd ?? ''))
      throw new Problem(
        `--machine needs --cwd, with a folder on ${machine}.`,
        "Give it from / or, in quotes, from '~'.",
        2,
      );
    const prompt = words.length > 0 ? await readPrompt(words) : '';
    const branch = worktree === '' ? suggestName(name ?? prompt) : (worktree ?? '');
    if (worktree === '' && branch === '') throw new Problem('--worktree needs the name of a branch.', '', 2);
    const order = {agent, machine, cwd: machine ? cwd : path.resolve(cwd ?? '.'), branch, base, name, prompt};
    const params = {...order, isBranchSuggested: worktree === '', model, mode, caller: callerOf()};
    const isRace = !!agent?.includes(',');
    const rows = isRace ? await ask('start-race', params, slowRequestMs) : [await ask('start', params, slowRequestMs)];
    for (const row of rows) {
      if (
        !row.isRemote &&
        !listInstalledAgents().includes(row.agent) &&
        (await import('../agents')).isBuiltIn(row.agent)
      )
        process.stderr.write(`ainb: it will not report to ainb until you run \`ainb install --${row.agent}\`.\n`);
      if ((isRace || branch !== '') && row.base && !json)
        process.stderr.write(`ainb: ${oneLine(`${row.branch} is cut from ${row.base}.`)}\n`);
    }
    const records = rows.map(sessionRecord);
    if (json) printJson(isRace ? records : records[0]);
    else print(rows.map(row => row.name).join('\n'));
  },
});
