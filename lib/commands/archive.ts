import {Problem} from '../basics/errors';
import {formatAge, formatBytes, plural} from '../basics/text';
import {slowRequestMs} from '../protocol/client';
import type {Archived} from '../protocol/data/archived';
import {type CommandGroup, defineCommand, jsonFlag} from './support/command';
import {confirm} from './support/confirm';
import {ask} from './support/connect';
import {print, printJson, printTable} from './support/output';

const machineFlag = {
  machine: {type: 'string', requiresArg: true, describe: 'The archive of this linked host'},
} as const;

function toRecord({finishedAt, expiresAt, ...entry}: Archived): Record<string, unknown> {
  return {...entry, finished_at: finishedAt, expires_at: expiresAt};
}

function summarize(entries: Archived[]): string {
  return `${plural(entries.length, 'worktree')} (${formatBytes(entries.reduce((sum, {bytes}) => sum + bytes, 0))})`;
}

/** Days are rounded, so that what was finished just now has all of its 14. */
function describeExpiry({expiresAt}: Archived): string {
  const leftMs = (expiresAt ?? 0) - Date.now();
  return expiresAt === null ? 'never' : `in ${formatAge(leftMs > 86_400_000 ? leftMs + 43_200_000 : leftMs)}`;
}

const list = defineCommand({
  usage: 'list',
  summary: 'List the finished worktrees, with their sizes and when they expire',
  flags: {...machineFlag, ...jsonFlag},
  examples: [['ainb archive list', 'The newest first']],
  async run(_, {machine, json}) {
    const entries = await ask('archive-list', {machine}, slowRequestMs);
    if (json) return printJson(entries.map(toRecord));
    await printTable(
      ['NAME', 'FINISHED', 'EXPIRES', 'SIZE', 'ID'],
      entries.map(entry => [
        entry.title,
        `${formatAge(Date.now() - entry.finishedAt)} ago`,
        describeExpiry(entry),
        formatBytes(entry.bytes),
        entry.id,
      ]),
      'The archive is empty. `ainb finish` moves a worktree there.',
    );
  },
});

const restore = defineCommand({
  usage: 'restore <name>',
  summary: 'Bring a finished worktree back as it was, with its branch, its row and its conversation',
  flags: machineFlag,
  examples: [['ainb archive restore fix-login', 'By its name, its branch or its id']],
  async run([id = ''], {machine}) {
    const {text, name} = await ask('archive-restore', {id, machine}, slowRequestMs);
    print(`${text} Its row is ${name}.`);
  },
});

const purge = defineCommand({
  usage: 'purge [name]',
  summary: 'Delete one entry of the archive for good, or all of them',
  flags: {...machineFlag, yes: {type: 'boolean', describe: 'Do not ask, in a terminal, before deleting all'}},
  examples: [
    ['ainb archive purge fix-login', 'That one'],
    ['ainb archive purge', 'All, to free the space now'],
  ],
  async run([id], {machine, yes}) {
    const all =
      id === undefined && !yes && process.stdin.isTTY ? await ask('archive-list', {machine}, slowRequestMs) : [];
    if (all.length > 0 && !(await confirm(`Delete ${summarize(all)} for good?`, process.stderr)))
      throw new Problem('Nothing was deleted.');
    const purged = await ask('archive-purge', {id: id ?? null, machine}, slowRequestMs);
    print(`Deleted ${summarize(purged)}.`);
  },
});

export const archive: CommandGroup = {
  usage: 'archive <command>',
  summary: 'List, restore or delete what finishing has put away',
  commands: [list, restore, purge],
};
