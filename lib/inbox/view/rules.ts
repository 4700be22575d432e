import type {State} from '../model/state';
import {fitTo, type Line, lineWidth, padding, span, styles} from './cells';
import {glyphsOf} from './glyphs';

/** `left` and `right` at the two ends of a line. If they do not fit, `left` is cut, unless that would leave little of it. */
export function spread(left: Line, right: Line, width: number, filler: string, more: string): Line {
  const tail = lineWidth(right) + Math.min(lineWidth(left), 12) <= width ? right : [];
  const room = width - lineWidth(tail);
  const gap = room - lineWidth(left);
  return gap < 0
    ? [...fitTo(left, room, more), ...tail]
    : [...left, padding(0), span(filler.repeat(gap), styles.dim), ...tail];
}

export function rule(state: State, title: Line = [], corner = ''): Line {
  const {rule: dash, more} = glyphsOf(state);
  const left = lineWidth(title) > 0 ? [span(' '), ...title, span(' ')] : [];
  const right = [span(corner && ` ${corner} `, styles.dim), span(dash, styles.dim)];
  return spread([span(dash, styles.dim), ...left], right, state.size.columns, dash, more);
}
