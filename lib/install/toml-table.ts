import {isDeepStrictEqual} from 'node:util';
import {parse, stringify, TomlError} from 'smol-toml';
import type {TomlTable} from '../agents/agent';

type Table = Record<string, unknown>;

export function readToml(text: string): Table {
  try {
    return parse(text, {integersAsBigInt: 'asNeeded'});
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`is not valid TOML (line ${error.line}: ${error.message.split('\n')[0]?.replace(/^.*?: /, '')})`);
  }
}

function ourTable(document: Table, {section, name}: TomlTable): Table | undefined {
  return (document[section] as Record<string, Table> | undefined)?.[name];
}

/** An edit is made on the text, to keep the user's comments. This checks that the file is valid, and `theRest` unchanged. */
export function keepsTheRest(before: string, after: string, theRest: (text: string) => Table): boolean {
  const expected = theRest(before);
  try {
    return isDeepStrictEqual(theRest(after), expected);
  } catch {
    // The user's file parsed, so it is our part that does not fit in it.
    return false;
  }
}

/** Adds `block` to `rest` after a blank line, with the line endings of `original`. */
export function appendBlock(rest: string, block: string, original: string): string {
  const gap = rest === '' ? '' : rest.endsWith('\n') ? '\n' : '\n\n';
  return rest + `${gap}${block.trimEnd()}\n`.replaceAll('\n', original.includes('\r\n') ? '\r\n' : '\n');
}

function verified(before: string, after: string, step: TomlTable): string {
  const theRest = (text: string): Table => {
    const document = readToml(text);
    const {[step.name]: _, ...siblings} = (document[step.section] ?? {}) as Table;
    return {...document, [step.section]: siblings};
  };
  if (keepsTheRest(before, after, theRest)) return after;
  throw new Error(
    `writes ${step.section} in a form that [${step.section}.${step.name}] cannot be added to or taken from`,
  );
}

export function removeTomlTable(text: string, step: TomlTable): string {
  const table = ourTable(readToml(text), step);
  if (!table || !step.isOurs(table)) return text;
  const isOurHeader = (line: string): boolean =>
    [']', '.'].some(end => line.replace(/[\s"]/g, '').startsWith(`[${step.section}.${step.name}${end}`));
  const lines = text.split(/(?<=\n)/);
  for (let start = lines.findIndex(isOurHeader); start !== -1; start = lines.findIndex(isOurHeader)) {
    const next = lines.findIndex((line, index) => index > start && /^\s*\[/.test(line));
    // Comments and blank lines before the next table belong to it.
    const last = lines.findLastIndex((line, index) => (next === -1 || index < next) && !/^\s*(#|$)/.test(line));
    const first = lines[start - 1]?.trim() === '' ? start - 1 : start;
    lines.splice(first, last + 1 - first);
  }
  return verified(text, lines.join(''), step);
}

export function addTomlTable(text: string, step: TomlTable): string {
  const present = ourTable(readToml(text), step);
  if (present && !step.isOurs(present)) throw new Error(`already has a [${step.section}.${step.name}] of your own`);
  // The user may have added settings of their own to it.
  const isPresent = (form: Table | undefined): boolean =>
    !!form && Object.entries(form).every(([key, value]) => isDeepStrictEqual(present?.[key], value));
  if ([step.table, step.earlierTable].some(isPresent)) return text;
  const block = `[${step.section}.${step.name}]\n${stringify(step.table)}`;
  return verified(text, appendBlock(removeTomlTable(text, step), block, text), step);
}
