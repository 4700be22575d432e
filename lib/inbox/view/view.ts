import {plural} from '../../basics/text';
import {formatTime} from '../../basics/time';
import {openItem} from '../../core/items';
import {groupOf} from '../../core/rows';
import {keyFor} from '../model/keys';
import type {Viewer} from '../model/mode';
import {nameOf, nameOfEvent} from '../model/names';
import {isHeldMail, rowByKey, selectedEvent, selectedRow, shownKeys, shownRows} from '../model/selection';
import {type State, tabs, viewerOf} from '../model/state';
import {fitTo, indent, type Line, lineWidth, padTo, span, styles} from './cells';
import {conversationPage} from './conversation';
import {type Dialog, dialogOf} from './dialogs';
import {diffPage} from './diff';
import {footer} from './footer';
import {rule, spread, tabSpan} from './frame';
import {glyphsOf} from './glyphs';
import {type Layout, layOut, pageHeight, tabLabel} from './layout';
import {listLines} from './list';
import {shortenPath} from './paths';
import {parseScreen} from './preview';

/** The frame down to its lower rule. */
type Body = {header: Line; lines: Line[]; lowerRule: Line};

function header(state: State): Line {
  const names = tabs.map(tab => tabSpan(tabLabel(state, tab), tab === state.tab));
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
  return spread(state, left, [span(`${counts.join(` ${glyphsOf(state).dot} `)} `)]);
}

function detailTitle(state: State): Line {
  const row = selectedRow(state);
  const event = selectedEvent(state);
  const pane = row?.pane ? `pane ${row.pane.id} ${row.pane.windowName}`.trim() : 'pane unknown';
  const place = row && !isHeldMail(row) ? [row.isRemote ? row.cwd : shortenPath(row.cwd, state), pane] : [];
  const parts = row ? [nameOf(state, row), ...place, row.name] : [];
  const title = event ? [nameOfEvent(state, event), formatTime(event.ts), shortenPath(event.cwd, state)] : parts;
  return [span(title.filter(Boolean).join(` ${glyphsOf(state).dot} `))];
}

function detailLines(state: State, {text, preview}: Layout): Line[] {
  const scroll = Math.min(state.scroll, text.mostScroll);
  const shown = indent(padTo(text.lines.slice(scroll, scroll + text.height), text.height), span(' '));
  if (!preview) return shown;
  const capture = state.screen?.of === state.selected.agents ? state.screen.text : '';
  const screen = padTo(parseScreen(capture).slice(-preview.height), preview.height);
  if (preview.place === 'below')
    return [...shown, rule(state, [], 'live'), ...screen.map(line => [span(' '), ...fitTo(line, preview.width)])];
  const bar = span(` ${glyphsOf(state).bar} `, styles.dim);
  return shown.map((line, row) => [...fitTo(line, text.width + 1), bar, ...fitTo(screen[row] ?? [], preview.width)]);
}

function browser(state: State, layout: Layout): Body {
  const {down} = glyphsOf(state);
  const {text, preview, hiddenBelow} = layout;
  const unseen = (preview ? text.essential : text.lines.length) - Math.min(state.scroll, text.mostScroll) - text.height;
  const corner = hiddenBelow > 0 ? `${down} ${hiddenBelow} more` : preview?.place === 'beside' ? 'live' : '';
  const advice =
    state.size.columns < 45 ? '' : `: ${keyFor(state, 'scroll_down')} scrolls, ${keyFor(state, 'expand')} expands`;
  return {
    header: header(state),
    lines: [
      ...padTo(listLines(state, layout.entries), layout.listHeight),
      rule(state, detailTitle(state), corner),
      ...detailLines(state, layout),
    ],
    lowerRule: rule(state, [], unseen > 0 ? `${down} ${plural(unseen, 'more line')}${advice}` : ''),
  };
}

function dialogBody(state: State, {lines, focus, top}: Dialog): Body {
  const height = pageHeight(state);
  const first = top ?? Math.max(0, focus - Math.max(1, height) + 1);
  const {mode} = state;
  const heading = mode.kind === 'page' ? mode.title : mode.kind === 'choose' && mode.heading;
  const title = heading ? [span(heading)] : detailTitle(state);
  return {
    header: header(state),
    lines: [rule(state, title), ...indent(padTo(lines.slice(first, first + height), height), span(' '))],
    lowerRule: rule(state, [], lines.length > first + height ? `${glyphsOf(state).down} more` : ''),
  };
}

function viewerBody(state: State, viewer: Viewer): Body {
  const height = pageHeight(state);
  const row = rowByKey(state, viewer.key);
  const name = row ? nameOf(state, row) : '';
  const page =
    viewer.kind === 'diff' ? diffPage(state, viewer, height, name) : conversationPage(state, viewer, height, name);
  const summary = [...page.summary, span(' ')];
  return {
    header: spread(state, page.header, lineWidth([...page.header, ...summary]) < state.size.columns ? summary : []),
    lines: [rule(state, [span(page.title)]), ...padTo(page.lines, height)],
    lowerRule: rule(state, [span(page.warning ?? '', styles.yellow)], page.corner),
  };
}

/** Exactly `size.rows` lines of exactly `size.columns` cells. */
export function view(state: State): Line[] {
  const {columns, rows} = state.size;
  const layout = layOut(state);
  const viewer = viewerOf(state);
  const dialog = dialogOf(state, shownKeys(state).length === 0);
  const body = viewer ? viewerBody(state, viewer) : dialog ? dialogBody(state, dialog) : browser(state, layout);
  const below = [...layout.box, ...indent(layout.notice, span(' ')), footer(state)];
  const above = padTo([body.header, ...layout.banner, ...body.lines, body.lowerRule], rows - below.length);
  return [...above, ...below].slice(-rows).map(line => fitTo(line, columns, glyphsOf(state).more));
}
