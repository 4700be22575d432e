import {type Hint, hintsFor} from '../model/hints';
import type {State} from '../model/state';
import {inputLine, isTall} from './box';
import {type Line, lineWidth, span, styles} from './cells';

function drawHint({key, label, isChosen}: Hint): Line {
  if (key === '') return [span(` ${label} `, isChosen ? styles.reverse : '')];
  return [span(` ${key}`, styles.bold), span(` ${label} `, styles.dim)];
}

function helpBar(state: State): Line {
  const hints = hintsFor(state);
  const isTooWide = (some: Hint[]): boolean => lineWidth(some.flatMap(drawHint)) > state.size.columns + 1;
  // As a menu, the bar scrolls to its choice.
  while (isTooWide(hints.slice(0, hints.findIndex(({isChosen}) => isChosen) + 1))) hints.shift();
  while (state.mode.kind !== 'actions' && hints.length > 1 && isTooWide(hints))
    hints.splice(
      hints.findLastIndex(({mustStay}) => !mustStay),
      1,
    );
  const line = hints.flatMap(drawHint);
  return line.map((part, index) =>
    index === line.length - 1 && part.style === styles.dim ? {...part, text: part.text.trimEnd()} : part,
  );
}

export function footer(state: State): Line {
  const {mode} = state;
  const search =
    mode.kind === 'filter' ? state.filter : mode.kind === 'conversation' && mode.isTyping ? mode.search : null;
  if (search !== null) return inputLine(state, '/', {text: search, cursor: search.length});
  if (mode.kind === 'compose' && !isTall(mode)) return inputLine(state, `${mode.label}: `, mode);
  if (state.closesAt !== null) return [span(state.afterPause.kind === 'quit' ? ' Closing' : ' Starting', styles.dim)];
  return helpBar(state);
}
