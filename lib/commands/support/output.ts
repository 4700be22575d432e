import {oneLine, pasteable, visible} from '../../basics/text';
import type {Check} from '../../system/check';

export function print(text: string): void {
  process.stdout.write(`${visible(text)}\n`);
}

/** A reply may be code, so its tabs stay. */
export function printReply(text: string): void {
  process.stdout.write(`${pasteable(text)}\n`);
}

export function printCheck({name, status, detail, fix}: Check): void {
  print(`${{ok: 'ok  ', warn: 'warn', fail: 'FAIL'}[status]}  ${name}: ${oneLine(detail)}`);
  for (const line of fix ? fix.split('\n') : []) print(`      ${line}`);
}

/** JSON leaves C1 controls and direction marks as they are, and a terminal would obey them. */
export function printJson(value: unknown, indent = 2): void {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(
    `${JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escapeUnit)}\n`,
  );
}

export async function printTable(headings: string[], rows: string[][], whenEmpty: string): Promise<void> {
  if (rows.length === 0) return print(whenEmpty);
  const {widthOf} = await import('../../inbox/view/width');
  const table = [headings, ...rows].map(cells => cells.map(oneLine));
  const widths = headings.map((_, column) =>
    table.reduce((most, cells) => Math.max(most, widthOf(cells[column] ?? '')), 0),
  );
  for (const cells of table) {
    print(
      cells
        .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
        .join('  ')
        .trimEnd(),
    );
  }
}
