// The agents of a race side by side, worded alike for the inbox and the commands.
import {formatAge, plural} from '../../basics/text';
import type {ChangeCount} from '../../core/changes';

export const checkWords = ['passed', 'failed', 'stale', 'running'] as const;

/** `changes` are against the base, and `workedMs` is the time of all its turns. What is not known is null. */
export type Racer = {
  name: string;
  agent: string;
  state: string;
  changes: ChangeCount | null;
  check: (typeof checkWords)[number] | null;
  workedMs: number | null;
  costUsd: number | null;
};

export const racerHeadings = ['NAME', 'STATE', 'CHANGES', 'CHECK', 'TIME', 'COST'];

export function describeCount(changes: ChangeCount | null): string {
  if (!changes) return 'not known';
  return changes.files === 0 ? 'none' : `${plural(changes.files, 'file')} +${changes.added} -${changes.removed}`;
}

function describeTime(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds >= 60 && seconds < 3600 ? `${Math.floor(seconds / 60)}m ${seconds % 60}s` : formatAge(seconds * 1000);
}

export function racerCells({name, state, changes, check, workedMs, costUsd}: Racer): string[] {
  const [time, cost] = [
    workedMs === null ? '-' : describeTime(workedMs),
    costUsd === null ? '-' : `$${costUsd.toFixed(2)}`,
  ];
  return [name, state, describeCount(changes), check ?? '-', time, cost];
}
