// Comments on a diff. They are stored only as text in the agent's draft, so editing or sending that keeps the two alike.
import {excerpt, oneLine} from '../../../basics/text';
import type {DiffViewer} from '../../model/mode';
import {rowByKey} from '../../model/selection';
import type {State} from '../../model/state';
import {currentDiff, type DiffEntry} from './entries';

/** What a comment is about. `code` is empty for a whole file. */
export type Subject = {place: string; code: string};

/** The agent resolves paths from its cwd, which may be below the checkout's root. */
export function subjectOf(state: State, viewer: DiffViewer, entry: DiffEntry): Subject {
  const folder = currentDiff(state, viewer)?.folder;
  const path = oneLine(rowByKey(state, viewer.key)?.cwd === folder ? entry.file.path : `${folder}/${entry.file.path}`);
  if (entry.kind !== 'line') return {place: path, code: ''};
  const place = entry.newNumber === null ? `${path}, removed line ${entry.oldNumber}` : `${path}:${entry.newNumber}`;
  return {place, code: excerpt(entry.text.slice(1), 200)};
}

/** A prompt that starts with a slash would be a command. */
function openingOf(place: string): string {
  return `${place.startsWith('/') ? 'In ' : ''}${place}: `;
}

export function describeComment({place, code}: Subject, text: string): string {
  return `${openingOf(place)}${text}${code && `\n> ${code}`}`;
}

/** A line that has the number of a comment, but other code, does not get that comment. */
export function findComments(state: State, viewer: DiffViewer, entry: DiffEntry): string[] {
  const draft = state.drafts.unsent[viewer.key];
  if (!draft || (entry.kind !== 'line' && entry.kind !== 'file')) return [];
  const {place, code} = subjectOf(state, viewer, entry);
  const [, ...rests] = `\n\n${draft}\n`.split(`\n\n${openingOf(place)}`).map(rest => `${rest}\n`);
  return rests.flatMap(rest => {
    const end = rest.indexOf(code ? `\n> ${code}\n` : '\n\n');
    if (end !== -1) return rest.slice(0, end);
    return code ? [] : rest.trimEnd();
  });
}

export function hasComments(state: State, viewer: DiffViewer, listed: DiffEntry): boolean {
  const draft = state.drafts.unsent[viewer.key];
  const opening = draft ? `\n${openingOf(subjectOf(state, viewer, listed).place).slice(0, -2)}` : '';
  return !!draft && [':', ', removed line '].some(next => `\n${draft}`.includes(opening + next));
}
