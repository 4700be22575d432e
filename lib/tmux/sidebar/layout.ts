// tmux's layout strings as trees, and the arithmetic on them.

type Size = {width: number; height: number};
type Axis = keyof Size;

/** A pane, or a split whose children share its `axis`, with one cell of border between each two. */
export type Layout = Size & ({pane: string} | {axis: Axis; children: Layout[]});

export type Side = 'left' | 'right';

/** Returns null for a layout of a form that is not known. */
export function parseLayout(text: string): Layout | null {
  let rest = text.replace(/^[\da-f]{4},/, '');

  function readCell(): Layout | null {
    const [head, width, height, pane, bracket] = /^(\d+)x(\d+),\d+,\d+(?:,(\d+)|([{[]))/.exec(rest) ?? [];
    if (!head) return null;
    rest = rest.slice(head.length);
    const size = {width: Number(width), height: Number(height)};
    if (pane) return {...size, pane: `%${pane}`};
    const children: Layout[] = [];
    for (let hasMore = true; hasMore; rest = rest.slice(1)) {
      const child = readCell();
      if (!child) return null;
      children.push(child);
      hasMore = rest.startsWith(',');
    }
    return {...size, axis: bracket === '{' ? 'width' : 'height', children};
  }

  const layout = readCell();
  return rest === '' ? layout : null;
}

function formatCell(cell: Layout, x: number, y: number): string {
  const head = `${cell.width}x${cell.height},${x},${y}`;
  if ('pane' in cell) return `${head},${cell.pane.slice(1)}`;
  const isRow = cell.axis === 'width';
  let next = 0;
  const children = cell.children.map(child => {
    const offset = next;
    next += child[cell.axis] + 1;
    return isRow ? formatCell(child, x + offset, y) : formatCell(child, x, y + offset);
  });
  return isRow ? `${head}{${children.join()}}` : `${head}[${children.join()}]`;
}

export function formatLayout(layout: Layout): string {
  const text = formatCell(layout, 0, 0);
  const checksum = [...text].reduce((sum, each) => ((sum >> 1) + ((sum & 1) << 15) + each.charCodeAt(0)) & 0xffff, 0);
  return `${checksum.toString(16).padStart(4, '0')},${text}`;
}

export function panesOf(layout: Layout): (Size & {pane: string})[] {
  return 'pane' in layout ? [layout] : layout.children.flatMap(panesOf);
}

/** Which pane is where, whatever their sizes. */
export function shapeOf(layout: Layout): string {
  return 'pane' in layout ? layout.pane : `${layout.axis}(${layout.children.map(shapeOf).join()})`;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

/** The size of a split along `axis`, given those of its children. */
function combine(split: {axis: Axis}, axis: Axis, sizes: number[]): number {
  return split.axis === axis ? sum(sizes) + sizes.length - 1 : Math.max(...sizes);
}

/** A pane keeps two cells if it has them, since `pane-border-status` takes one. */
function leastOf(layout: Layout, axis: Axis): number {
  if ('pane' in layout) return Math.min(layout[axis], 2);
  return combine(
    layout,
    axis,
    layout.children.map(child => leastOf(child, axis)),
  );
}

/** Shares out `room` in proportion to the children's sizes. */
function share(children: Layout[], axis: Axis, room: number): number[] {
  const least = children.map(child => leastOf(child, axis));
  let left = room;
  return children.map((child, index) => {
    const fair = Math.round((left * child[axis]) / sum(children.slice(index).map(each => each[axis])));
    const size = Math.min(Math.max(fair, least[index] ?? 1), left - sum(least.slice(index + 1)));
    left -= size;
    return size;
  });
}

function scale(layout: Layout, {width, height}: Size): Layout {
  const size = {width, height};
  if ('pane' in layout) return {...layout, ...size};
  const {axis, children} = layout;
  const sizes = share(children, axis, size[axis] - children.length + 1);
  return {...size, axis, children: children.map((child, index) => scale(child, {...size, [axis]: sizes[index]}))};
}

/** Keeps the proportions, and changes nothing in a layout that has this size. Returns null if the panes do not fit. */
export function fitLayout(layout: Layout, size: Size): Layout | null {
  return leastOf(layout, 'width') > size.width || leastOf(layout, 'height') > size.height ? null : scale(layout, size);
}

/** The other panes keep their sizes, so the result may have gaps until it is fitted. Returns null if none is left. */
export function withoutPanes(layout: Layout, panes: string[]): Layout | null {
  if ('pane' in layout) return panes.includes(layout.pane) ? null : layout;
  const children = layout.children.flatMap(child => withoutPanes(child, panes) ?? []);
  if (children.length < 2) return children[0] ?? null;
  const along = (axis: Axis): number =>
    combine(
      layout,
      axis,
      children.map(child => child[axis]),
    );
  return {width: along('width'), height: along('height'), axis: layout.axis, children};
}

/** Adds a pane of full height at one side. */
export function withColumn(layout: Layout, pane: string, width: number, side: Side): Layout {
  const column = {pane, width, height: layout.height};
  const others = 'axis' in layout && layout.axis === 'width' ? layout.children : [layout];
  const children = side === 'left' ? [column, ...others] : [...others, column];
  return {width: layout.width + width + 1, height: layout.height, axis: 'width', children};
}
