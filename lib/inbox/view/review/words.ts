// The words in which a changed line differs from the line that it replaces.
import {createCache} from '../../../basics/cache';

export type Ranges = [from: number, to: number][];

/** These bound the time that a pair of lines can take. */
const longestLine = 500;
const mostEdits = 24;
/** Lines that share less than this are different lines, and marks all over them would say nothing. */
const leastShared = 0.35;

function findBlanks(text: string): Ranges {
  return [...text.matchAll(/ {4,}/g)].map(({index, 0: blanks}) => [index, index + blanks.length]);
}

/** All that lies between the start and the end that the lines share. */
function compareEnds(old: string, replacement: string): [Ranges, Ranges] {
  const most = Math.min(old.length, replacement.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === replacement[start]) start++;
  while (start + end < most && old.at(-1 - end) === replacement.at(-1 - end)) end++;
  // No range may begin or end inside a surrogate pair.
  if (/[\ud800-\udbff]/.test(old.charAt(start - 1))) start--;
  if (end > 0 && /[\udc00-\udfff]/.test(old.charAt(old.length - end))) end--;
  return [[[start, old.length - end]], [[start, replacement.length - end]]];
}

function compare(old: string, replacement: string): [Ranges, Ranges] {
  const none: [Ranges, Ranges] = [[], []];
  // A tab is drawn as blanks, so two lines that look the same differ in those.
  if (old === replacement) return [findBlanks(old), findBlanks(old)];
  if (Math.max(old.length, replacement.length) > longestLine) return compareEnds(old, replacement);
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
