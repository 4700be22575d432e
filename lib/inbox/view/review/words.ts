// The words in which a changed line differs from the line that it replaces.
import {createCache} from '../../../basics/cache';

export type Ranges = [from: number, to: number][];

/** These bound the time that a pair of lines can take. */
const longestLine = 500;
const mostEdits = 24;
/** Lines that share less than this are different lines, and marks all over them would say nothing. */
const leastShared = 0.35;

function compare(old: string, replacement: string): [Ranges, Ranges] {
  const none: [Ranges, Ranges] = [[], []];
  if (Math.max(old.length, replacement.length) > longestLine) return none;
  const {diffArrays} = require('diff') as typeof import('diff');
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}_]+|\s+|./gsu) ?? [];
  const parts = diffArrays(wordsOf(old), wordsOf(replacement), {maxEditLength: mostEdits}) ?? [];
  const rangesOf = (text: string, isNew: boolean): Ranges => {
    const ranges: Ranges = [];
    let end = 0;
    for (const {value, added, removed} of parts.filter(part => !(isNew ? part.removed : part.added))) {
      const [start, last] = [end, ranges.at(-1)];
      end += value.join('').length;
      if (!added && !removed) continue;
      if (last && text.slice(last[1], start).trim() === '') last[1] = end;
      else ranges.push([start, end]);
    }
    return ranges;
  };
  const shared = parts.flatMap(({value, added, removed}) => (added || removed ? [] : value)).join('');
  const sizeOf = (text: string): number => text.replace(/\s/g, '').length;
  const isAlike = sizeOf(shared) >= leastShared * Math.max(sizeOf(old), sizeOf(replacement));
  return isAlike ? [rangesOf(old, false), rangesOf(replacement, true)] : none;
}

const cachedWords = createCache<[Ranges, Ranges]>();

/** For the old line, and for its replacement. The result is kept for as long as `owner`. */
export function changedWords(owner: object, old: string, replacement: string): [Ranges, Ranges] {
  return cachedWords(owner, [], () => compare(old, replacement));
}
