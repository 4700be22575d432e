import {oneLine} from '../../basics/text';
import type {Row} from '../../core/rows';

/** What became of an agent that was to be brought back. `place` is in words, and `leftOut` are flags that it had. */
export type Restored = Record<'name' | 'agent' | 'sessionId' | 'cwd' | 'pane' | 'place' | 'problem', string> & {
  leftOut: string[];
  notes: string[];
  lostWhile: Row['lostWhile'];
};

const cutShort = {
  '': [],
  working: ['It was in mid-turn, and needs a prompt to go on.'],
  blocked: ['It was in mid-turn, waiting for you, and needs a prompt to go on.'],
};

export function describeRestored(
  {name, place, leftOut, notes, lostWhile, problem}: Restored,
  isDryRun: boolean,
): string {
  if (problem) return oneLine(`${name}: ${problem}`);
  const without = leftOut.length > 0 ? `, without ${leftOut.join(' ')}` : '';
  return oneLine(
    [
      `${name} ${isDryRun ? 'would be resumed' : 'is resumed'} in ${place}${without}.`,
      ...notes,
      ...cutShort[lostWhile],
    ].join(' '),
  );
}
