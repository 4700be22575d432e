// Tracks what the user could read, from painted frames and never from the layout. Each span of a request carries a
// `piece` label, which is lost if the span is cut or covered.
import type {Line, Piece} from '../view/cells';
import {shownRequest} from './selection';
import type {Reading, State} from './state';

/** A line shown for less than this counts as unread. It is longer than the poll for a resize. */
const shortestLookMs = 250;
/** For this long after a request is replaced, a key may still be meant for the old one. */
export const replacedMs = 1500;

/**
 * Labels each span with its offsets in the text called `name`. Offsets ignore wrapping. If the text itself varies with
 * the width, as a table does, pass the width as `layout`.
 */
export function labelLines(name: string, paragraphs: Line[][], layout = 0): Line[] {
  const lengthOf = (line: Line): number => line.reduce((sum, {text}) => sum + text.length, 0);
  // Count a line break after each paragraph, so that an empty one has an offset.
  const total = paragraphs.flat().reduce((sum, line) => sum + lengthOf(line), paragraphs.length);
  let position = 0;
  return paragraphs.flatMap(lines =>
    lines.map((line, row) =>
      line.map((span, column) => {
        const from = position;
        position += span.text.length + Number(row === lines.length - 1 && column === line.length - 1);
        return {...span, piece: {name, from, to: position, total, layout}};
      }),
    ),
  );
}

/** The name changes with any part of the request, even its effect on a file. */
export function requestName({id, digest}: {id: string; digest: string}): string {
  return `${id} ${digest}`;
}

function keyOf({name, from, to, layout}: Piece): string {
  return `${layout} ${from} ${to} ${name}`;
}

/** Joins adjacent or overlapping pieces. */
function merge(pieces: Piece[]): Piece[] {
  const merged: Piece[] = [];
  for (const piece of pieces.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name) || a.from - b.from)) {
    const last = merged.at(-1);
    if (last?.name === piece.name && piece.from <= last.to)
      merged[merged.length - 1] = {...last, to: Math.max(last.to, piece.to)};
    else merged.push(piece);
  }
  return merged;
}

function seenBy({seen, onScreen}: Reading, now: number): Piece[] {
  return merge([...seen, ...onScreen.filter(({since}) => now - since >= shortestLookMs).map(({piece}) => piece)]);
}

/** Whether a key pressed now may be meant for this reading's request. */
export function mayBeMeant(reading: Reading | null, now: number): boolean {
  return !!reading && !reading.isAnswered && now - (reading.goneAt ?? now) < replacedMs;
}

export function withAnswered(state: State, isAnswered: boolean): State {
  return {...state, reading: state.reading && {...state.reading, isAnswered}};
}

/** Called after each frame is written. */
export function notePainted(state: State, frame: Line[], now: number): State {
  const pending = shownRequest(state);
  const earlier = state.reading;
  const pieces = frame.flat().flatMap(({piece}) => piece ?? []);
  const isNew = !!pending && requestName(pending) !== earlier?.name;
  const reading: Reading | null = isNew
    ? {
        name: requestName(pending),
        since: now,
        hasReplaced: mayBeMeant(earlier, now),
        isAnswered: false,
        goneAt: null,
        seen: [],
        onScreen: [],
      }
    : earlier;
  if (!reading) return state;
  const times = new Map(reading.onScreen.map(({piece, since}) => [keyOf(piece), since]));
  const onScreen = pieces.map(piece => ({piece, since: times.get(keyOf(piece)) ?? now}));
  const seen = seenBy(reading, now).filter(
    ({name, layout, total}) =>
      !pieces.some(piece => piece.name === name && (piece.layout !== layout || piece.total !== total)),
  );
  return {...state, reading: {...reading, seen, onScreen, goneAt: pending ? null : (reading.goneAt ?? now)}};
}

/** The first unseen offset of a text; null once all of it has been seen. */
export function firstUnseen({reading, now}: State, name: string): number | null {
  const start = reading && seenBy(reading, now).find(piece => piece.name === name && piece.from === 0);
  if (!start) return 0;
  return start.to < start.total ? start.to : null;
}

/** All of a text has been painted, though maybe not yet for long enough. */
export function isPainted(state: State, name: string): boolean {
  return firstUnseen({...state, now: state.now + shortestLookMs}, name) === null && isOnScreen(state, name);
}

export function isOnScreen({reading}: State, name: string, position?: number): boolean {
  const holds = ({from, to}: Piece): boolean => position === undefined || (from <= position && position < to);
  return !!reading?.onScreen.some(({piece}) => piece.name === name && holds(piece));
}
