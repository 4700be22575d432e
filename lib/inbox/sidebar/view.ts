import {excerpt, formatAge} from '../../basics/text';
import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import {nameOf} from '../model/names';
import {createState} from '../model/state';
import {bold, fitTo, keyHint, type Line, lineWidth, padTo, span, styles, withStyle} from '../view/cells';
import {type Glyphs, glyphsOf, markOf} from '../view/glyphs';
import {headingStyle} from '../view/headings';
import {keepDifference} from '../view/paths';
import {isInWindow, type ListLine, layOut, listHeight, visibleLines} from './list';
import type {Sidebar} from './state';

/** `names` has each row's name by its key. */
type Scene = Sidebar & {glyphs: Glyphs; names: Map<string, string>};

/** Seconds would need a frame every second. */
function ageOf(row: Row, now: number): string {
  const age = now - (openItem(row)?.openedAt ?? row.since);
  return age < 60_000 ? 'now' : formatAge(age);
}

function nameLine({columns, glyphs, names, now}: Scene, row: Row): Line {
  const item = openItem(row);
  const age = span(` ${ageOf(row, now).padStart(3)}`, styles.dim);
  const risk = row.wait?.risks?.length ? [span(` ${glyphs.warning}`, bold(styles.red))] : [];
  const room = Math.max(0, columns - 4 - lineWidth([...risk, age]));
  const name = keepDifference(names.get(row.key) ?? '', [...names.values()], room, glyphs.more);
  const style = row.isOffline ? styles.dim : item && !item.isRead ? styles.bold : '';
  return [markOf(row, glyphs), span(' '), ...fitTo([span(name, style)], room, glyphs.more), ...risk, age];
}

function detailLine({columns, glyphs}: Scene, row: Row): Line {
  const text = openItem(row)?.summary ?? (row.activity?.text || row.summary || row.agent);
  return fitTo([span(`  ${excerpt(text)}`, styles.dim)], Math.max(0, columns - 2), glyphs.more);
}

function drawLine(scene: Scene, line: ListLine): Line {
  if (line.kind === 'gap') return [];
  if (line.kind === 'heading') return [span(` ${line.group.toUpperCase()} ${line.count} `, headingStyle(line.group))];
  const {row} = line;
  const body = [...(line.kind === 'name' ? nameLine(scene, row) : detailLine(scene, row)), span(' ')];
  const isSelected = scene.isFocused && row.key === scene.selected;
  const stripe = isInWindow(scene, row) ? span(scene.glyphs.stripe, styles.accent) : span(' ');
  return [stripe, ...(isSelected ? withStyle(body, styles.selected) : body)];
}

/** How many rows are out of sight, above and below. */
function countHidden(scene: Scene): Line {
  const {lines, top} = layOut(scene);
  const count = (arrow: string, hidden: ListLine[]): Line => {
    const {length} = hidden.filter(line => line.kind === 'name');
    return length > 0 ? [span(` ${arrow}${length}`, styles.dim)] : [];
  };
  const {up, down} = scene.glyphs;
  return [...count(up, lines.slice(0, top)), ...count(down, lines.slice(top + listHeight(scene)))];
}

function noticeLine({typed, isFocused, snapshot, glyphs}: Scene): Line {
  const warn = (text: string): Line => [span(` ${glyphs.warning} `, styles.yellow), span(text)];
  if (typed === 'text') return warn('Not typed; esc leaves');
  if (typed === 'ended') return warn('Enter again jumps');
  if (isFocused) return [...keyHint('enter', 'jump'), ...keyHint('esc', 'back')];
  return snapshot.problems.length > 0 ? warn('Problem: see the inbox') : [];
}

export function view(sidebar: Sidebar): Line[] {
  const {columns, rows, snapshot, isAscii, now} = sidebar;
  // The names and the glyphs are those that an inbox would show.
  const inbox = {...createState({isPopup: false, isAscii, userHome: ''}, {columns, rows}, now), snapshot};
  const names = new Map(snapshot.rows.map(row => [row.key, span(nameOf(inbox, row)).text]));
  const scene = {...sidebar, glyphs: glyphsOf(inbox), names};
  const list = visibleLines(scene).map(line => drawLine(scene, line));
  const hidden = countHidden(scene);
  const keys = fitTo(keyHint(`prefix+${sidebar.inboxKey}`, 'inbox'), Math.max(0, columns - lineWidth(hidden) - 1));
  const lines = [
    ...padTo(list.length > 0 ? list : [[span(' No agents yet.', styles.dim)]], listHeight(scene)),
    noticeLine(scene),
    withStyle([...keys, ...hidden, span(' ')], styles.bar),
  ];
  return lines.slice(-rows).map(line => fitTo(line, columns, scene.glyphs.more));
}
