// The tmux commands that give one window its sidebar, keep that in its place, or take it away.
import {build} from '../../system/build';
import {paths} from '../../system/paths';
import {escapeFormat, type TmuxCommand} from '../run';
import {fitLayout, formatLayout, type Layout, panesOf, shapeOf, withColumn, withoutPanes} from './layout';
import {memoryOption, paneCommand, type Settings, sidebarsOf, type Window, workPaneOf} from './read';

const usualWidth = 32;
const leastWidth = 20;
const leastWorkWidth = 40;
/** tmux ignores the ids in a layout that it is given, so this can stand for a pane that is yet to be made. */
const newPane = '%0';

function idsOf(layout: Layout): string[] {
  return panesOf(layout).map(({pane}) => pane);
}

function isSameSize(a: Layout, b: Layout): boolean {
  return a.width === b.width && a.height === b.height;
}

/** The user has closed the sidebar's pane, or moved it to another window. */
export function wasClosed(window: Window): boolean {
  return !!window.memory?.pane && !sidebarsOf(window).includes(window.memory.pane);
}

/** The window's layout, less what tmux did by itself when the terminal was resized or the sidebar's pane closed. */
function findIntended({layout, memory}: Window): Layout {
  if (!memory) return layout;
  const {last, pane} = memory;
  const wasResized = !isSameSize(last, layout) && shapeOf(last) === shapeOf(layout);
  const rest = pane !== '' && withoutPanes(last, [pane]);
  return wasResized || (rest && shapeOf(rest) === shapeOf(layout)) ? last : layout;
}

/** How the user has arranged their own panes. While they have changed nothing, that is the layout from before. */
function findOwnLayout(window: Window): Layout | null {
  const {memory} = window;
  const ours = [...sidebarsOf(window), ...(memory && !idsOf(window.layout).includes(memory.pane) ? [memory.pane] : [])];
  const own = withoutPanes(findIntended(window), ours);
  const untouched = own && memory && fitLayout(memory.before, own);
  return untouched && formatLayout(untouched) === formatLayout(own) ? memory.before : own;
}

/** The layout that hiding the sidebar would give. */
export function layoutWithoutSidebar(window: Window): Layout | null {
  const own = findOwnLayout(window);
  return own && fitLayout(own, window.layout);
}

function widthFor({layout}: Window, {width}: Settings): number {
  const wanted = Math.max(leastWidth, width || Math.min(usualWidth, Math.floor(layout.width / 3)));
  return Math.min(wanted, layout.width - leastWorkWidth - 1);
}

/** Returns null if the window has no room for a sidebar. */
function layoutWithSidebar(window: Window, settings: Settings, pane: string): Layout | null {
  const own = findOwnLayout(window);
  const width = widthFor(window, settings);
  const work = own && width >= leastWidth && fitLayout(own, {...window.layout, width: window.layout.width - width - 1});
  return work ? withColumn(work, pane, width, settings.side) : null;
}

/** tmux fills a layout with the panes in the order of their indexes, so they are first put in that order. */
function reorder(window: Window, wanted: string[]): TmuxCommand[] {
  const order = window.panes.map(({id}) => id).filter(id => wanted.includes(id));
  const swaps = wanted.flatMap((id, index) => {
    const other = order[index] ?? id;
    if (other === id) return [];
    order[order.indexOf(id)] = other;
    return [['swap-pane', '-d', '-s', id, '-t', other]];
  });
  const active = window.panes.find(({id, isActive}) => isActive && wanted.includes(id))?.id ?? workPaneOf(window);
  return swaps.length > 0 ? [...swaps, ['select-pane', '-t', active]] : [];
}

function apply(window: Window, layout: Layout | null): TmuxCommand[] {
  return layout ? [...reorder(window, idsOf(layout)), ['select-layout', '-t', window.id, formatLayout(layout)]] : [];
}

function close(panes: string[]): TmuxCommand[] {
  return panes.map(pane => ['kill-pane', '-t', pane]);
}

function placingOf({side, width}: Settings): string {
  return `${side}${width}`;
}

/** `pane` is a target for the sidebar, or empty if the window has none. */
function remember({id, layout, memory}: Window, settings: Settings, pane: string): TmuxCommand {
  const words = [formatLayout(memory?.before ?? layout), '#{window_layout}', placingOf(settings), pane && '#{pane_id}'];
  return ['set-option', '-wF', '-t', pane || id, memoryOption, words.join(' ')];
}

function planHiding(window: Window): TmuxCommand[] {
  const sidebars = sidebarsOf(window);
  if (!window.memory && sidebars.length === 0) return [];
  // Closing a pane ends a zoom, and so does setting a layout.
  const zoomed = window.panes.filter(pane => window.isZoomed && pane.isActive && !pane.isSidebar);
  return [
    ['set-option', '-wu', '-t', window.id, memoryOption],
    ...close(sidebars),
    ...apply(window, layoutWithoutSidebar(window)),
    ...zoomed.map(({id}) => ['resize-pane', '-Z', '-t', id]),
  ];
}

function planOpening(window: Window, settings: Settings, layout: Layout): TmuxCommand[] {
  const isLeft = settings.side === 'left';
  const pane = `${window.id}.{${settings.side}}`;
  const program = ['-c', escapeFormat(build.root), '-e', `AINB_HOME=${paths.home}`, ...paneCommand];
  return [
    ...reorder(window, isLeft ? idsOf(layout).slice(1) : idsOf(layout).slice(0, -1)),
    ['split-window', isLeft ? '-dfhb' : '-dfh', '-l', '1', '-t', window.id, ...program],
    ['select-layout', '-t', window.id, formatLayout(layout)],
    ['set-option', '-p', '-t', pane, 'remain-on-exit', 'off'],
    ['set-option', '-p', '-t', pane, 'synchronize-panes', 'off'],
    remember(window, settings, pane),
  ];
}

/** At most, the user has moved borders. That of the sidebar is theirs to move too, within reason. */
function isInPlace(window: Window, settings: Settings): boolean {
  const {layout, memory} = window;
  if (memory?.placing !== placingOf(settings)) return false;
  const width = panesOf(layout).find(({pane}) => pane === memory.pane)?.width ?? leastWidth;
  const mostWidth = Math.max(widthFor(window, settings), layout.width * 0.45, leastWidth);
  const isUsable = width >= leastWidth / 2 && width <= mostWidth;
  return isUsable && isSameSize(memory.last, layout) && shapeOf(memory.last) === shapeOf(layout);
}

/** When panes close or swap places, tmux gives the focus to another, which may be the sidebar. */
function returnFocus(window: Window): TmuxCommand[] {
  const haveMoved = !!window.memory && shapeOf(window.memory.last) !== shapeOf(window.layout);
  const hasFocus = window.panes.some(pane => pane.isSidebar && pane.isActive);
  return haveMoved && hasFocus ? [['select-pane', '-t', workPaneOf(window)]] : [];
}

/** Empty if the window is as it should be. It gets a sidebar once a client shows it, and then keeps that. */
export function planWindow(window: Window, settings: Settings): TmuxCommand[] {
  const {memory} = window;
  const sidebars = sidebarsOf(window);
  if (workPaneOf(window) === '') return close(sidebars);
  if (!settings.isShown) return planHiding(window);
  if (window.isZoomed || !(window.isViewed || memory)) return [];
  const [pane = '', ...spare] = sidebars;
  const layout = layoutWithSidebar(window, settings, pane || newPane);
  if (layout && !pane) return planOpening(window, settings, layout);
  if (!memory && !pane) return [];
  if (memory && isInPlace(window, settings))
    return formatLayout(memory.last) === formatLayout(window.layout) ? [] : [remember(window, settings, pane)];
  if (!layout)
    return [...close(sidebars), ...apply(window, layoutWithoutSidebar(window)), remember(window, settings, '')];
  return [...close(spare), ...apply(window, layout), ...returnFocus(window), remember(window, settings, pane)];
}
