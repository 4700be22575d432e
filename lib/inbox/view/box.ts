// The boxes that take text: one line in place of the help bar, or several above it.
import {layOutField} from '../model/field';
import type {Box, Field} from '../model/mode';
import {rowByKey} from '../model/selection';
import {clamp, type State} from '../model/state';
import {bold, cursor, fitTo, indent, type Line, lineWidth, padTo, span, styles, takeWidth, widthOf} from './cells';
import {rule} from './frame';
import {glyphsOf} from './glyphs';
import {keepEnd, takeEnd} from './paths';

export function isTall({purpose}: Box): boolean {
  if (purpose.kind === 'start') return purpose.form.focus === 'prompt';
  return ['prompt', 'queued', 'comment', 'fork-prompt', 'merge-message'].includes(purpose.kind);
}

/** Leaves a margin, and a cell for the cursor after a full line. */
export function boxWidth({size, mode}: State): number {
  return Math.max(2, size.columns - (mode.kind === 'compose' && mode.purpose.kind === 'start' ? 5 : 2));
}

/** One line of text in `width` cells. The cursor stays in view. */
export function fieldLine(field: Pick<Field, 'text' | 'cursor'>, width: number, style = ''): Line {
  const before = takeEnd(span(field.text.slice(0, field.cursor)).text, width - 1);
  const after = takeWidth(span(field.text.slice(field.cursor)).text, width - widthOf(before));
  return [span(before, style), cursor, span(after, style)];
}

export function inputLine(state: State, label: string, field: Pick<Field, 'text' | 'cursor'>): Line {
  const width = state.size.columns;
  const shown = keepEnd(span(label).text, Math.floor(width * 0.6), glyphsOf(state).more);
  const prompt = fitTo([span(` ${shown}`, bold(styles.accent))], widthOf(shown) + 1);
  return [...prompt, ...fieldLine(field, width - lineWidth(prompt) - 1)];
}

/** The rows around the cursor: two or more, and up to `most`. `position` is empty if all are shown. */
export function fieldRows(field: Field, width: number, most: number): {lines: Line[]; position: string} {
  const {rows, row, offset} = layOutField(field, width);
  const height = Math.min(Math.max(rows.length, 2), Math.max(1, most));
  const first = clamp(row - Math.floor(height / 2), 0, rows.length - height);
  const lines = rows.slice(first, first + height).map(({text}, index): Line => {
    if (first + index !== row) return [span(text)];
    return [span(text.slice(0, offset)), cursor, span(text.slice(offset))];
  });
  return {lines: padTo(lines, height), position: rows.length > height ? `line ${row + 1} of ${rows.length}` : ''};
}

function whenSent(state: State, {purpose}: Box): string {
  if (purpose.kind === 'queued') return 'empty it to remove it';
  const row = purpose.kind === 'prompt' && rowByKey(state, purpose.key);
  if (!row || row.canPrompt || !row.canQueue) return '';
  if (purpose.isNow) return 'now, into this turn';
  return row.wait ? 'after this turn; no answer' : 'after this turn';
}

/** Empty unless a box with several lines is open. It grows with its text, up to half of the window. */
export function tallBoxLines(state: State): Line[] {
  const {mode: box, size} = state;
  if (box.kind !== 'compose' || !isTall(box) || box.purpose.kind === 'start') return [];
  const {lines, position} = fieldRows(box, boxWidth(state), Math.floor((size.rows - 4) / 2));
  const corner = [position, whenSent(state, box)].filter(Boolean);
  const label = box.purpose.kind === 'comment' ? keepEnd(box.label, size.columns - 5, glyphsOf(state).more) : box.label;
  return [rule(state, [span(label, bold(styles.accent))], corner.join('; ')), ...indent(lines, span(' '))];
}
