import {plural} from '../../basics/text';
import {formatTime} from '../../basics/time';
import {keyFor} from '../model/keys';
import type {Viewer} from '../model/mode';
import {nameOf, nameOfEvent} from '../model/names';
import {rowByKey, selectedEvent, selectedRow, shownKeys, shownRows} from '../model/selection';
import {type State, tabs, viewerOf} from '../model/state';
import {bold, fitTo, indent, type Line, lineWidth, padTo, span, styles, withStyle} from './cells';
import {conversationPage} from './conversation';
import {dialogOf} from './dialogs';
import {footer} from './footer';
import {type Dialog, joinRules, rule, sideBySide, spread, tabSpan} from './frame';
import {glyphsOf} from './glyphs';
import {tally} from './headings';
import {type Layout, layOut, listInView, pageHeight, surroundings, tabLabel} from './layout';
import {listLines} from './list';
import {shortenPath} from './paths';
import {reviewPage} from './review/page';

/** The frame down to its lower rule. */
type Body = {header: Line; lines: Line[]; lowerRule: Line};

/** With less room than this, the list is not shown above a dialog. */
const fewestListLines = 8;

function header(state: State): Line {
  const names = tabs.map(tab => tabSpan(tabLabel(state, tab), tab === state.tab));
  const filters = [
    state.agent && ` ${state.agent} only`,
    state.filter && ` /${state.filter}`,
    state.tab === 'history' && state.showsAll && ' all',
  ];
  const left = [...names, span(filters.filter(Boolean).join(''), styles.cyan)];
  return spread(state, left, [...tally(state, shownRows(state), state.size.columns - lineWidth(left)), span(' ')]);
}

function detailTitle(state: State): Line {
  const row = selectedRow(state);
  const event = selectedEvent(state);
  const name = event ? nameOfEvent(state, event) : row ? nameOf(state, row) : '';
  const facts = event
    ? [formatTime(event.ts), shortenPath(event.cwd, state)]
    : [row?.kind === 'session' && row.agent, row?.pane?.label];
  const dot = ` ${glyphsOf(state).dot} `;
  return [span(name, bold(styles.accent)), ...facts.flatMap(fact => (fact ? span(dot + fact, styles.dim) : []))];
}

function browser(state: State, layout: Layout): Body {
  const {up, down} = glyphsOf(state);
  const {text, preview, hidden} = layout;
  const scroll = Math.min(state.scroll, text.mostScroll);
  const shown = indent(padTo(text.lines.slice(scroll, scroll + text.height), text.height), span(' '));
  const unseen = text.lines.length - scroll - text.height;
  const advice =
    state.size.columns < 45 ? '' : `: ${keyFor(state, 'scroll_down')} scrolls, ${keyFor(state, 'expand')} expands`;
  const outOfView = [hidden.above > 0 && `${up} ${hidden.above}`, hidden.below > 0 && `${down} ${hidden.below}`];
  const moreRows = outOfView.some(Boolean)
    ? `${outOfView.filter(Boolean).join(' ')} more${state.size.columns < 70 ? '' : ' in the list'}`
    : '';
  const moreLines = unseen > 0 ? `${down} ${plural(unseen, 'more line')}${advice}` : '';
  const list = padTo(listLines(state, layout.entries), layout.listHeight);
  const live = preview?.lines.map(line => [span(' '), ...fitTo(line, preview.width)]) ?? [];
  const liveTitle = [span('live', styles.dim)];
  if (preview?.place === 'beside') {
    const width = text.width + 2;
    const top = joinRules(state, width, 'top', [detailTitle(state), liveTitle], moreRows);
    return {
      header: header(state),
      lines: [...list, top, ...sideBySide(state, shown, width, live, text.height)],
      lowerRule: joinRules(state, width, 'bottom', [[span(moreLines, styles.dim)]]),
    };
  }
  const below = preview ? [rule(state, liveTitle), ...live] : [];
  return {
    header: header(state),
    lines: [...list, rule(state, detailTitle(state), moreRows), ...shown, ...below],
    lowerRule: rule(state, [], moreLines),
  };
}

/** A dialog takes the detail's place, and the list's too if it needs the room. */
function dialogBody(state: State, {lines, focus, top, title: given}: Dialog): Body {
  const {mode} = state;
  const room = pageHeight(state);
  const spare = mode.kind === 'page' ? 0 : room - Math.max(lines.length, Math.ceil(room * 0.4));
  const list = spare < fewestListLines ? [] : listLines(state, listInView(state, spare).entries, false);
  const height = room - list.length;
  const first = top ?? Math.max(0, focus - Math.max(1, height) + 1);
  const heading = given ?? (mode.kind === 'page' ? mode.title : mode.kind === 'choose' && mode.heading);
  const title = heading ? [span(heading, bold(styles.accent))] : detailTitle(state);
  const behind = mode.kind === 'page' && mode.backTo?.().kind;
  const viewerName = {diff: 'Diff', conversation: 'Conversation'}[behind as string];
  return {
    header: viewerName ? [tabSpan(viewerName, true)] : header(state),
    lines: [...list, rule(state, title), ...indent(padTo(lines.slice(first, first + height), height), span(' '))],
    lowerRule: rule(state, [], lines.length > first + height ? `${glyphsOf(state).down} more` : ''),
  };
}

function viewerBody(state: State, viewer: Viewer): Body {
  const height = pageHeight(state);
  const row = rowByKey(state, viewer.key);
  const event = selectedEvent(state);
  const name = row ? nameOf(state, row) : event ? nameOfEvent(state, event) : '';
  const page =
    viewer.kind === 'diff' ? reviewPage(state, viewer, height, name) : conversationPage(state, viewer, height, name);
  const {panel, title, lines, corner} = page;
  const summary = [...page.summary, span(' ')];
  const top = spread(state, page.header, lineWidth([...page.header, ...summary]) < state.size.columns ? summary : []);
  const warning = [span(page.warning ?? '', bold(styles.red))];
  if (!panel)
    return {header: top, lines: [rule(state, title), ...padTo(lines, height)], lowerRule: rule(state, warning, corner)};
  return {
    header: top,
    lines: [
      joinRules(state, panel.width, 'top', [panel.title, title]),
      ...sideBySide(state, panel.lines, panel.width, lines, height),
    ],
    lowerRule: page.warning ? rule(state, warning, corner) : joinRules(state, panel.width, 'bottom', [], corner),
  };
}

/** Exactly `size.rows` lines of exactly `size.columns` cells. */
export function view(state: State): Line[] {
  const {columns, rows} = state.size;
  const {more} = glyphsOf(state);
  const {banner, box, notice} = surroundings(state);
  const viewer = viewerOf(state);
  const dialog = dialogOf(state, shownKeys(state).length === 0);
  const body = viewer ? viewerBody(state, viewer) : dialog ? dialogBody(state, dialog) : browser(state, layOut(state));
  const asBar = (line: Line): Line => withStyle(fitTo(line, columns, more), styles.bar);
  const below = [...box, ...indent(notice, span(' ')), asBar(footer(state))];
  const above = padTo([asBar(body.header), ...banner, ...body.lines, body.lowerRule], rows - below.length);
  return [...above, ...below].slice(-rows).map(line => fitTo(line, columns, more));
}
