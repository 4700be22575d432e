// The action menu, below the view that it acts on.
import type {ActionMenu, MenuItem} from '../model/mode';
import type {State} from '../model/state';
import {fieldLine} from './box';
import {bold, fitTo, type Line, padTo, span, styles, widthOf, withStyle} from './cells';
import {firstInView, rule} from './frame';
import {glyphsOf} from './glyphs';

const mostShown = 12;

/** Lower is better; undefined if a term is missing. */
function scoreOf({name, help, words, isAvailable}: MenuItem, terms: string[]): number | undefined {
  const text = ` ${words} ${help} ${name.replaceAll('_', ' ')}`.toLowerCase().replace(/\s+/g, ' ');
  if (!terms.every(term => text.includes(term))) return undefined;
  const [first = ''] = terms;
  const starts = [words, help, name].some(each => each.toLowerCase().startsWith(first));
  return (isAvailable ? 0 : 3) + (starts ? 0 : text.includes(` ${first}`) ? 1 : 2);
}

/** An action that is unavailable is listed only for a search, and then says why. */
export function matchingItems({items, search}: ActionMenu): MenuItem[] {
  const terms = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (terms.length === 0) return items.filter(({isAvailable}) => isAvailable);
  return items
    .flatMap(item => [scoreOf(item, terms)].flatMap(score => (score === undefined ? [] : {item, score})))
    .sort((a, b) => a.score - b.score)
    .map(({item}) => item);
}

/** Empty unless the menu is open. Its height does not change with the search. */
export function actionMenuLines(state: State): Line[] {
  const {mode: menu, size} = state;
  if (menu.kind !== 'actions') return [];
  const items = matchingItems(menu);
  const height = Math.max(1, Math.min(mostShown, Math.floor((size.rows - 6) * 0.4)));
  const first = firstInView(menu.cursor, height, items.length);
  const keyWidth = Math.max(...menu.items.map(({key}) => widthOf(span(key).text))) + 2;
  const {more} = glyphsOf(state);
  const lines = items.slice(first, first + height).map(({key, help, name, isAvailable}, offset): Line => {
    const line = [
      ...fitTo([span(key, isAvailable ? bold(styles.accent) : styles.dim)], keyWidth),
      ...fitTo(
        [span(isAvailable ? help : `${help} (not now)`, isAvailable ? '' : styles.dim)],
        Math.min(42, size.columns - keyWidth - 3),
        more,
      ),
      span(size.columns >= 72 ? name : '', styles.dim),
    ];
    if (first + offset !== menu.cursor) return [span('  '), ...line];
    return [
      span('> ', bold(styles.accent)),
      ...withStyle(fitTo(line, Math.min(70, size.columns - 3)), styles.selected),
    ];
  });
  const search = fieldLine({text: menu.search, cursor: menu.search.length}, Math.max(2, size.columns - 11));
  const count = items.length === 0 ? '' : `${menu.cursor + 1} of ${items.length}`;
  return [
    rule(state, [span('Actions', bold(styles.accent))], count),
    [span('  Search: ', styles.dim), ...search],
    ...padTo(items.length > 0 ? lines : [[span('  No action matches.', styles.dim)]], height),
  ];
}
