import {type Hint, hintsFor} from '../model/hints';
import type {State} from '../model/state';
import {inputLine, isTall} from './box';
import {keyHint, type Line, lineWidth, span, styles} from './cells';

function drawHint({key, label}: Hint): Line {
  return keyHint(key, label);
}

/** What can be done with the selection is on the left, and what can always be done on the right. */
function helpBar(state: State): Line {
  const hints = hintsFor(state).toSorted((a, b) => Number(!!a.isGeneral) - Number(!!b.isGeneral));
  const excess = (): number => lineWidth(hints.flatMap(drawHint)) - state.size.columns;
  while (hints.length > 1 && excess() > 1)
    hints.splice(
      hints.findLastIndex(({mustStay}) => !mustStay),
      1,
    );
  const [left = [], right = []] = [false, true].map(side =>
    hints.filter(({isGeneral = false}) => isGeneral === side).flatMap(drawHint),
  );
  const line = [...left, ...(right.length > 0 ? [span(' '.repeat(Math.max(0, -excess()))), ...right] : [])];
  return line.map((part, index) => (index === line.length - 1 ? {...part, text: part.text.trimEnd()} : part));
}

export function footer(state: State): Line {
  const {mode} = state;
  const search = mode.kind === 'filter' ? state.filter : 'isTyping' in mode && mode.isTyping ? mode.search : null;
  if (search !== null) return inputLine(state, '/', {text: search, cursor: search.length});
  if (mode.kind === 'compose' && !isTall(mode) && mode.purpose.kind !== 'start')
    return inputLine(state, `${mode.label}: `, mode);
  if (state.closesAt !== null) return [span(state.afterPause.kind === 'quit' ? ' Closing' : ' Starting', styles.dim)];
  return helpBar(state);
}
