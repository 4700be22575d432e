import {oneLine} from '../../basics/text';

/** What became of an agent that was to be brought back. `place` is in words, and `leftOut` are flags that it had. */
export type Restored = Record<'name' | 'agent' | 'sessionId' | 'cwd' | 'pane' | 'place' | 'problem', string> & {
  leftOut: string[];
  notes: string[];
};

export function describeRestored({name, place, leftOut, notes, problem}: Restored, isDryRun: boolean): string {
  if (problem) return oneLine(`${name}: ${problem}`);
  const without = leftOut.length > 0 ? `, without ${leftOut.join(' ')}` : '';
  return oneLine(
    [`${name} ${isDryRun ? 'would be resumed' : 'is resumed'} in ${place}${without}.`, ...notes].join(' '),
  );
}
