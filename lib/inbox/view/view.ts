import {openItem} from '../../core/items';
import {groupOf, titleOf} from '../../core/rows';
import {formatTime} from '../../core/time';
import {hintsFor} from '../model/keymap';
import {selectedEvent, selectedRow, shownKeys, shownRows} from '../model/selection';
import {type State, tabs} from '../model/state';
import {fitTo, graphemes, type Line, lineWidth, span, styles, widthOf} from './cells';
import {shortenPath} from './detail';
import {type Dialog, dialogOf} from './dialogs';
import {glyphsOf} from './glyphs';
import {type Layout, layOut, tabLabel} from './layout';
import {listLines} from './list';
import {parseScreen} from './preview';

/** `left`, and as much of `right` as fits, at the two ends of a line. */
function spread(left: Line, right: Line, width: number, filler: string, more: string): Line {
  const tail = lineWidth(right) <= width / 2 || lineWidth([...left, ...right]) < width ? right : [];
  const room = width - lineWidth(tail);
  const gap = room - lineWidth(left);
  return gap < 0 ? [...fitTo(left, room, more), ...tail] : [...left, span(filler.repeat(gap), styles.dim), ...tail];
}

function rule(state: State, left = '', right = ''): Line {
  const {rule: dash, more} = glyphsOf(state);
  const ends = [span(right && ` ${right} `, styles.dim), span(dash, styles.dim)];
  return spread([span(dash, styles.dim), span(left && ` ${left} `)], ends, state.size.columns, dash, more);
}

function header(state: State): Line {
  const {dot, more} = glyphsOf(state);
  const names = tabs.map(tab =>
    tab === state.tab
      ? span(` [${tabLabel(state, tab)}]`, styles.bold)
      : span(`  ${tabLabel(state, tab)} `, styles.dim),
  );
  const filters = [
    state.agent && ` ${state.agent} only`,
    state.filter && ` /${state.filter}`,
    state.tab === 'history' && state.showsAll && ' all',
  ];
  const left = [...names, span(filters.filter(Boolean).join(''), styles.cyan)];
  const tally = new Map<string, number>();
  for (const row of shownRows(state)) {
    const word = openItem(row)?.kind === 'failed' ? 'failed' : groupOf(row);
    if (word !== 'gone') tally.set(word, (tally.get(word) ?? 0) + 1);
  }
  const counts = [...tally].map(([word, count]) => `${count} ${word === 'needs you' && count > 1 ? 'need you' : word}`);
  while (counts.length > 0 && lineWidth(left) + counts.join(' . ').length + 3 > state.size.columns) counts.pop();
  return spread(left, [span(`${counts.join(` ${dot} `)} `)], state.size.columns, ' ', more);
}

function detailTitle(state: State): string {
  const row = selectedRow(state);
  const event = selectedEvent(state);
  const parts = row
    ? [titleOf(row), shortenPath(row.cwd, state), row.pane ? `pane ${row.pane.id}` : 'pane unknown', row.name]
    : [];
  return (event ? [event.project, formatTime(event.ts)] : parts).filter(Boolean).join(` ${glyphsOf(state).dot} `);
}

function padTo(lines: Line[], height: number): Line[] {
  return Array.from({length: Math.max(0, height)}, (_, index) => lines[index] ?? []);
}

function detailLines(state: State, {text, preview}: Layout): Line[] {
  const scroll = Math.min(state.scroll, text.mostScroll);
  const shown = padTo(text.lines.slice(scroll, scroll + text.height), text.height).map(line => [span(' '), ...line]);
  if (!preview) return shown;
  const capture = state.screen?.of === state.selected.agents ? state.screen.text : '';
  const screen = padTo(parseScreen(capture).slice(-preview.height), preview.height);
  if (preview.place === 'below')
    return [...shown, rule(state, '', 'live'), ...screen.map(line => [span(' '), ...fitTo(line, preview.width)])];
  const bar = span(` ${glyphsOf(state).bar} `, styles.dim);
  return shown.map((line, row) => [...fitTo(line, text.width + 1), bar, ...fitTo(screen[row] ?? [], preview.width)]);
}

function browser(state: State, layout: Layout): Line[] {
  const {down} = glyphsOf(state);
  const {text, preview, hiddenBelow} = layout;
  const unseen = (preview ? text.essential : text.lines.length) - Math.min(state.scroll, text.mostScroll) - text.height;
  const corner = hiddenBelow > 0 ? `${down} ${hiddenBelow} more` : preview?.place === 'beside' ? 'live' : '';
  return [
    ...padTo(listLines(state, layout.entries), layout.listHeight),
    rule(state, detailTitle(state), corner),
    ...detailLines(state, layout),
    rule(state, '', unseen > 0 ? `${down} ${unseen} more lines: J scrolls, o expands` : ''),
  ];
}

function dialogTitle(state: State): string {
  return state.mode.kind === 'page' ? state.mode.title : detailTitle(state);
}

function dialogLines(state: State, {lines, focus, top}: Dialog, height: number): Line[] {
  const first = top ?? Math.max(0, focus - Math.max(1, height) + 1);
  const shown = padTo(lines.slice(first), height).map(line => [span(' '), ...line]);
  return [
    rule(state, dialogTitle(state)),
    ...shown,
    rule(state, '', lines.length > first + height ? `${glyphsOf(state).down} more` : ''),
  ];
}

/** The end of what is being typed stays in view. */
function inputLine(label: string, text: string, width: number): Line {
  const prompt = fitTo(
    [span(` ${label}`, styles.bold)],
    Math.min(widthOf(span(label).text) + 1, Math.floor(width * 0.6)),
  );
  const letters = graphemes(span(text).text).slice(-width);
  while (letters.length > 0 && widthOf(letters.join('')) > width - lineWidth(prompt) - 2) letters.shift();
  return [...prompt, span(letters.join('')), span(' ', styles.reverse)];
}

function footer(state: State): Line {
  const {mode, size} = state;
  if (mode.kind === 'filter') return inputLine('/', state.filter, size.columns);
  if (mode.kind === 'compose') return inputLine(`${mode.label}: `, mode.text, size.columns);
  if (state.held?.key.isText)
    return [span(` ${state.held.key.name}`, styles.bold), span(' any key cancels', styles.dim)];
  const hints = hintsFor(state).map(
    ([key, label]): Line => [span(` ${key}`, styles.bold), span(` ${label} `, styles.dim)],
  );
  // The last two, help and quit, are the ones that must stay.
  while (hints.length > 2 && lineWidth(hints.flat()) > size.columns) hints.splice(-3, 1);
  return hints.flat();
}

/** Exactly `size.rows` lines of exactly `size.columns` cells. */
export function view(state: State): Line[] {
  const {columns, rows} = state.size;
  const layout = layOut(state);
  const dialog = dialogOf(state, shownKeys(state).length === 0);
  const banner = layout.banner ? [[span(` ${layout.banner}`, `${styles.bold};${styles.red}`)]] : [];
  const {notice} = layout;
  const body = dialog ? dialogLines(state, dialog, rows - layout.listTop - 3 - notice.length) : browser(state, layout);
  const above = padTo([header(state), ...banner, ...body], rows - 1 - notice.length);
  const lines = [...above, ...notice.map(line => [span(' '), ...line]), footer(state)];
  return lines.slice(-rows).map(line => fitTo(line, columns, glyphsOf(state).more));
}
