// What a search in the diff finds: its text as typed, in any letter case.
import {escapePattern, visible} from '../../../basics/text';
import type {DiffEntry} from './entries';
import type {Ranges} from './words';

function searchPattern(search: string): RegExp {
  return new RegExp(escapePattern(search), 'giu');
}

export function findMatches(text: string, search: string): Ranges {
  if (search === '') return [];
  return [...text.matchAll(searchPattern(visible(search)))].map(({index, 0: found}) => [index, index + found.length]);
}

export function matcherOf(search: string): (entry: DiffEntry) => boolean {
  const pattern = searchPattern(search);
  return entry =>
    entry.kind === 'line'
      ? entry.text.slice(1).search(pattern) >= 0
      : entry.kind === 'file' && entry.file.path.search(pattern) >= 0;
}
