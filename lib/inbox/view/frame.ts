// The parts of the frame that every view shares: tabs, rules and margins.
import type {State} from '../model/state';
import {fitTo, indent, type Line, lineWidth, padding, type Span, span, styles, wrap} from './cells';
import {glyphsOf} from './glyphs';

/** What a viewer fills the window with. `header` and `summary` take the tabs' place; `corner` goes in the lower rule. */
export type Page = {header: Line; summary: Line; title: string; lines: Line[]; warning?: string; corner: string};

export function tabSpan(label: string, isChosen: boolean): Span {
  return isChosen ? span(` [${label}]`, styles.bold) : span(`  ${label} `, styles.dim);
}

export function emptyPage({size}: State, text: string): Line[] {
  return indent([[], ...wrap(text, size.columns - 2)], span(' '));
}

/** Aligns `left` and `right`. If both do not fit, cuts `left`, or drops `right` if little would remain. */
export function spread(state: State, left: Line, right: Line, filler = ' '): Line {
  const width = state.size.columns;
  const tail = lineWidth(right) + Math.min(lineWidth(left), 12) <= width ? right : [];
  const room = width - lineWidth(tail);
  const gap = room - lineWidth(left);
  return gap < 0
    ? [...fitTo(left, room, glyphsOf(state).more), ...tail]
    : [...left, padding(0), span(filler.repeat(gap), styles.dim), ...tail];
}

export function rule(state: State, title: Line = [], corner = ''): Line {
  const dash = glyphsOf(state).rule;
  const left = lineWidth(title) > 0 ? [span(' '), ...title, span(' ')] : [];
  const right = [span(corner && ` ${corner} `, styles.dim), span(dash, styles.dim)];
  return spread(state, [span(dash, styles.dim), ...left], right, dash);
}
