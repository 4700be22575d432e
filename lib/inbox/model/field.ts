// Editing text, with readline's keys.
import {visibleBetween} from '../../basics/text';
import {graphemes, takeWidth, textOf, widthOf, wrap} from '../view/cells';
import type {Field} from './mode';
import type {Key} from './state';

/** The longest grapheme. Only this much text around the cursor is segmented. */
const nearby = 64;

type Motion = (field: Field) => number;

const left: Motion = ({text, cursor}) =>
  cursor - (graphemes(text.slice(Math.max(0, cursor - nearby), cursor)).at(-1)?.length ?? 0);
const right: Motion = ({text, cursor}) => cursor + (graphemes(text.slice(cursor, cursor + nearby))[0]?.length ?? 0);
const lineStart: Motion = ({text, cursor}) => text.slice(0, cursor).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({text, cursor}) => `${text}\n`.indexOf('\n', cursor);
const wordRight: Motion = ({text, cursor}) =>
  cursor + (/^[^\p{L}\p{N}]*(?:[\p{L}\p{N}\p{M}]|\p{Join_Control})*/u.exec(text.slice(cursor))?.[0].length ?? 0);

function backOver(pattern: RegExp): Motion {
  return ({text, cursor}) => cursor - (pattern.exec([...text.slice(0, cursor)].reverse().join(''))?.[0].length ?? 0);
}

// In reversed text, combining marks precede their letter. Those of a preceding emoji are excluded.
const wordLeft = backOver(/^[^\p{L}\p{N}]*(?:[\p{M}\p{Join_Control}]*[\p{L}\p{N}])*/u);

const moves: Record<string, Motion> = {
  LEFT: left,
  CTRL_B: left,
  RIGHT: right,
  CTRL_F: right,
  HOME: lineStart,
  CTRL_A: lineStart,
  END: lineEnd,
  CTRL_E: lineEnd,
  ALT_B: wordLeft,
  ALT_LEFT: wordLeft,
  CTRL_LEFT: wordLeft,
  ALT_F: wordRight,
  ALT_RIGHT: wordRight,
  CTRL_RIGHT: wordRight,
};
const deletions: Record<string, Motion> = {BACKSPACE: left, DELETE: right, CTRL_D: right};
const cuts: Record<string, Motion> = {
  CTRL_W: backOver(/^\s*\S*/),
  ALT_BACKSPACE: wordLeft,
  ALT_D: wordRight,
  CTRL_U: field => (lineStart(field) === field.cursor ? left(field) : lineStart(field)),
  CTRL_K: field => (lineEnd(field) === field.cursor ? right(field) : lineEnd(field)),
};

export function isEditingKey(name: string): boolean {
  return [moves, deletions, cuts].some(keys => Object.hasOwn(keys, name));
}

export function insert<Edited extends Field>(field: Edited, added: string): Edited {
  const {text, cursor} = field;
  return {...field, text: text.slice(0, cursor) + added + text.slice(cursor), cursor: cursor + added.length};
}

export function replaceText<Edited extends Field>(field: Edited, text: string): Edited {
  return {...field, text, cursor: text.length};
}

export function editField<Edited extends Field>(field: Edited, {name, isText}: Key): Edited {
  if (isText) return insert(field, name);
  if (name === 'CTRL_Y') return insert(field, field.cut);
  const moved = moves[name]?.(field);
  if (moved !== undefined) return {...field, cursor: moved};
  const end = (deletions[name] ?? cuts[name])?.(field);
  if (end === undefined || end === field.cursor) return field;
  const [from, to] = [Math.min(end, field.cursor), Math.max(end, field.cursor)];
  const cut = name in cuts ? field.text.slice(from, to) : field.cut;
  return {...field, text: field.text.slice(0, from) + field.text.slice(to), cursor: from, cut};
}

/** For a filter or a search, whose cursor stays at the end. */
export function editAtEnd(text: string, key: Key): string {
  return editField({text, cursor: text.length, cut: ''}, key).text.slice(0, 200);
}

/** `start` is a row's offset in the drawn text. The cursor is at `offset` in `row`. */
type FieldRows = {rows: {text: string; start: number}[]; row: number; offset: number};

export function layOutField({text, cursor}: Field, width: number): FieldRows {
  let next = 0;
  const rows = text.split('\n').flatMap(paragraph => {
    const lines = wrap(paragraph, width).map(line => {
      const start = next;
      next += textOf(line).length;
      return {text: textOf(line), start};
    });
    next++;
    return lines;
  });
  const place = visibleBetween('', text.slice(0, cursor), text.slice(cursor)).length;
  const row = rows.findLastIndex(({start}) => start <= place);
  return {rows, row, offset: place - (rows[row]?.start ?? 0)};
}

/** Moves the cursor by one drawn row; null at the first or last row. */
export function moveRow<Edited extends Field>(field: Edited, distance: 1 | -1, width: number): Edited | null {
  const {rows, row, offset} = layOutField(field, width);
  const target = rows[row + distance];
  if (!target) return null;
  const column = widthOf(rows[row]?.text.slice(0, offset) ?? '');
  // The end of a row that wraps is the start of the next.
  const wraps = rows[row + distance + 1]?.start === target.start + target.text.length;
  const place = target.start + takeWidth(target.text, Math.min(column, widthOf(target.text) - Number(wraps))).length;
  let cursor = 0;
  let drawn = 0;
  for (const character of field.text) {
    drawn += visibleBetween(field.text.slice(0, cursor), character, field.text.slice(cursor + character.length)).length;
    if (drawn > place) break;
    cursor += character.length;
  }
  return {...field, cursor};
}
