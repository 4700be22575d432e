// Takes the sidebar out of a file that tmux-resurrect has just saved, which would bring it back as a shell.
import {formatLayout, panesOf, parseLayout} from './layout';
import {layoutWithoutSidebar} from './plan';
import {sidebarsOf, type Window, workPaneOf} from './read';

/** A line's fields, which tabs separate. Every line starts with its kind, its session and its window's index. */
type Fields = string[];

const paneIndexField = 5;
const isActiveField = 8;
const layoutField = 6;

function omitFromWindow(lines: Fields[], saved: Fields, window: Window): Fields[] {
  const layout = layoutWithoutSidebar(window);
  if (!layout) return lines;
  const sidebars = window.panes.filter(pane => pane.isSidebar);
  return lines.flatMap(fields => {
    if (fields === saved) return [fields.with(layoutField, formatLayout(layout))];
    if (fields[0] !== 'pane' || fields[1] !== saved[1] || fields[2] !== saved[2]) return [fields];
    const index = Number(fields[paneIndexField]);
    if (sidebars.some(pane => pane.index === index)) return [];
    const isActive = window.panes.find(pane => pane.id === workPaneOf(window))?.index === index;
    const newIndex = index - sidebars.filter(pane => pane.index < index).length;
    return [fields.with(paneIndexField, `${newIndex}`).with(isActiveField, `${+isActive}`)];
  });
}

export function omitSidebars(text: string, windows: Window[]): string {
  let lines = text.split('\n').map(line => line.split('\t'));
  for (const saved of lines.filter(([kind]) => kind === 'window')) {
    const layout = parseLayout(saved[layoutField] ?? '');
    const window = windows.find(each => layout && panesOf(layout).some(({pane}) => sidebarsOf(each).includes(pane)));
    if (window) lines = omitFromWindow(lines, saved, window);
  }
  return lines.map(fields => fields.join('\t')).join('\n');
}
