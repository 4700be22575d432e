// The parts of the frame that every view shares: tabs, rules, panels and margins.
import type {State} from '../model/state';
import {bold, fitTo, indent, type Line, lineWidth, padding, padTo, type Span, span, styles, wrap} from './cells';
import {glyphsOf} from './glyphs';

/** A column at the side of a page. */
export type Panel = {title: Line; width: number; lines: Line[]};

/** What a viewer fills the window with. `header` and `summary` take the tabs' place; `corner` goes in the lower rule. */
export type Page = {
  header: Line;
  summary: Line;
  title: Line;
  lines: Line[];
  panel?: Panel | null;
  warning?: string;
  corner: string;
};

/** `focus` is the line to keep in view. */
export type Dialog = {lines: Line[]; focus: number; top?: number | null; title?: string};

export function tabSpan(label: string, isChosen: boolean): Span {
  return isChosen ? span(` [${label}]`, bold(styles.accent)) : span(`  ${label} `, styles.dim);
}

export function emptyPage({size}: State, text: string): Line[] {
  return indent([[], ...wrap(text, size.columns - 2)], span(' '));
}

/** Aligns `left` and `right`. If both do not fit, cuts `left`, or drops `right` if little would remain. */
export function spread(state: State, left: Line, right: Line, filler = ' ', width = state.size.columns): Line {
  const tail = lineWidth(right) + Math.min(lineWidth(left), 12) <= width ? right : [];
  const room = width - lineWidth(tail);
  const gap = room - lineWidth(left);
  return gap < 0
    ? [...fitTo(left, room, glyphsOf(state).more), ...tail]
    : [...left, padding(0), span(filler.repeat(gap), styles.border), ...tail];
}

export function rule(state: State, title: Line = [], corner = '', width = state.size.columns): Line {
  const dash = glyphsOf(state).rule;
  const left = lineWidth(title) > 0 ? [span(' '), ...title, span(' ')] : [];
  const right = [span(corner && ` ${corner} `, styles.dim), span(dash, styles.border)];
  return spread(state, [span(dash, styles.border), ...left], right, dash, width);
}

/** Two rules that meet above or below a divider, which is `width` cells from the left. */
export function joinRules(state: State, width: number, side: 'top' | 'bottom', titles: Line[], corner = ''): Line {
  const glyphs = glyphsOf(state);
  return [
    ...rule(state, titles[0], '', width),
    span(side === 'top' ? glyphs.topJoint : glyphs.bottomJoint, styles.border),
    ...rule(state, titles[1], corner, state.size.columns - width - 1),
  ];
}

export function sideBySide(state: State, left: Line[], width: number, right: Line[], height: number): Line[] {
  const {bar, more} = glyphsOf(state);
  const divider = span(bar, styles.border);
  return padTo(left, height).map((line, row) => [...fitTo(line, width, more), divider, ...(right[row] ?? [])]);
}

/** The `height` lines around the one at `position`. */
export function firstInView(position: number, height: number, length: number): number {
  return Math.max(0, Math.min(position - height + 2, position, length - height));
}
