// Comments on a diff. They are stored only as text in the agent's draft, so editing or sending that keeps the two alike.
import {createCache} from '../../../basics/cache';
import {excerpt, oneLine} from '../../../basics/text';
import type {DiffViewer} from '../../model/mode';
import {rowByKey} from '../../model/selection';
import type {State} from '../../model/state';
import {currentDiff, type DiffEntry, diffEntries} from './entries';

/** What a comment is about. `code` is empty for a whole file. */
export type Subject = {place: string; code: string};

function quote(line: string): string {
  return excerpt(line.slice(1), 200);
}

/** The agent resolves paths from its cwd, which may be below the checkout's root. */
export function subjectOf(state: State, viewer: DiffViewer, entry: DiffEntry): Subject {
  const folder = currentDiff(state, viewer)?.folder;
  const path = oneLine(rowByKey(state, viewer.key)?.cwd === folder ? entry.file.path : `${folder}/${entry.file.path}`);
  if (entry.kind !== 'line') return {place: path, code: ''};
  const place = entry.newNumber === null ? `${path}, removed line ${entry.oldNumber}` : `${path}:${entry.newNumber}`;
  return {place, code: quote(entry.text)};
}

/** A prompt that starts with a slash would be a command. */
function openingOf(place: string): string {
  return `${place.startsWith('/') ? 'In ' : ''}${place}: `;
}

export function describeComment({place, code}: Subject, text: string): string {
  return `${openingOf(place)}${text}${code && `\n> ${code}`}`;
}

/** One that `isStranded` is shown at its file's heading, since no line of this diff has the code that it quotes. */
type Comment = {text: string; isStranded: boolean};

/** `line` is 0 for a comment on the whole file. */
type Written = {text: string; code: string; line: number; isRemoved: boolean};

function readComments(draft: string, path: string): Written[] {
  const [, ...rests] = `\n\n${draft}`.split(`\n\n${openingOf(path).slice(0, -2)}`);
  return rests.flatMap(rest => {
    const [, added, removed, body] = /^(?::(\d+)|, removed line (\d+))?: (.*)/s.exec(rest) ?? [];
    if (body === undefined) return [];
    const own = body.split(/\n\n.*(?::|, removed line )\d+: /)[0] ?? '';
    const line = Number(added ?? removed ?? 0);
    const [, quoted, code = ''] = (line > 0 && /^(.*?)\n> ([^\n]*)(?=\n\n|\n?$)/s.exec(own)) || [];
    return {text: quoted ?? own.split('\n\n')[0]?.trimEnd() ?? '', code, line, isRemoved: !!removed};
  });
}

/** The line with the quoted code that is nearest to where the comment was made, since lines move as a file changes. */
function findLine(entries: DiffEntry[], {code, line, isRemoved}: Written): DiffEntry | undefined {
  const distanceOf = (entry: DiffEntry): number => {
    const isAlike = entry.kind === 'line' && (entry.newNumber === null) === isRemoved && quote(entry.text) === code;
    return isAlike ? Math.abs((entry.newNumber ?? entry.oldNumber ?? 0) - line) : Number.POSITIVE_INFINITY;
  };
  const [nearest] = entries
    .filter(entry => distanceOf(entry) < (code ? 1e9 : 1))
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  return nearest;
}

const cachedComments = createCache<Map<DiffEntry, Comment[]>>();

/** `entry` is any of the file's entries. */
function commentsOfFile(state: State, viewer: DiffViewer, {file}: DiffEntry): Map<DiffEntry, Comment[]> {
  const draft = state.drafts.unsent[viewer.key] ?? '';
  const all = diffEntries(currentDiff(state, viewer));
  return cachedComments(file, [draft, all], () => {
    const written = readComments(draft, subjectOf(state, viewer, {kind: 'file', file}).place);
    const entries = written.length > 0 ? all.filter(entry => entry.file === file && entry.kind !== 'listed') : [];
    const placed = new Map<DiffEntry, Comment[]>();
    for (const comment of written) {
      const line = comment.line > 0 ? findLine(entries, comment) : undefined;
      const entry = line ?? entries[0];
      if (entry)
        placed.set(entry, [...(placed.get(entry) ?? []), {text: comment.text, isStranded: comment.line > 0 && !line}]);
    }
    return placed;
  });
}

export function findComments(state: State, viewer: DiffViewer, entry: DiffEntry): Comment[] {
  return (state.drafts.unsent[viewer.key] && commentsOfFile(state, viewer, entry).get(entry)) || [];
}

export function hasComments(state: State, viewer: DiffViewer, entry: DiffEntry): boolean {
  return !!state.drafts.unsent[viewer.key] && commentsOfFile(state, viewer, entry).size > 0;
}
