// What the user has been able to read. It is worked out from the frames that were painted, and never from the layout:
// each piece of a request carries a label, which it loses if it is cut, and which is absent if it is covered.
import type {Line, Piece} from '../view/cells';
import {shownRequest} from './selection';
import type {Reading, State} from './state';

/** A line that was on screen for less than this only flashed by. It also outlasts the check for a resize. */
export const shortestLookMs = 250;
/** A key that was meant for one request may come this long after another has taken its place. */
export const replacedMs = 1500;

/**
 * Labels each line with its place in the text called `name`. The places do not depend on where the lines break, unless
 * the text itself does, as a table's does. Then `layout` must differ for each width.
 */
export function labelLines(name: string, paragraphs: Line[][], layout = 0): Line[] {
  const lengthOf = (line: Line): number => line.reduce((sum, {text}) => sum + text.length, 0);
  // Each paragraph ends with a break, which gives an empty one a place too.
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

/** A request has another name as soon as anything in it differs, even what it would do to a file. */
export function requestName({id, digest}: {id: string; digest: string}): string {
  return `${id} ${digest}`;
}

function keyOf({name, from, to, layout}: Piece): string {
  return `${layout} ${from} ${to} ${name}`;
}

/** Joins the pieces of a text that touch or overlap. */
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

/** A key that comes now may be meant for the request of this reading. */
export function mayBeMeant(reading: Reading | null, now: number): boolean {
  return !!reading && !reading.isAnswered && now - (reading.goneAt ?? now) < replacedMs;
}

export function withAnswered(state: State, isAnswered: boolean): State {
  return {...state, reading: state.reading && {...state.reading, isAnswered}};
}

/** Called with each frame, once it has gone to the terminal. */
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

/** Where the first part of a text that has not been seen begins; null once all of it has been. */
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
