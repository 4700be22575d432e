import {isDeepStrictEqual} from 'node:util';
import {parse, stringify, TomlError} from 'smol-toml';
import type {TomlTable} from '../hosts/host';

type Table = Record<string, unknown>;

function read(text: string): Table {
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

/** The edit is made on the text, to keep the user's comments, so the parser confirms that it changed nothing else. */
function verified(before: string, after: string, step: TomlTable): string {
  const theRest = (text: string): Table => {
    const document = read(text);
    const {[step.name]: _, ...siblings} = (document[step.section] ?? {}) as Table;
    return {...document, [step.section]: siblings};
  };
  const expected = theRest(before);
  try {
    if (isDeepStrictEqual(theRest(after), expected)) return after;
  } catch {
    // The user's file parsed, so it is our table that does not fit in it.
  }
  throw new Error(
    `writes ${step.section} in a form that [${step.section}.${step.name}] cannot be added to or taken from`,
  );
}

export function removeTomlTable(text: string, step: TomlTable): string {
  const table = ourTable(read(text), step);
  if (!table || !step.isOurs(table)) return text;
  const key = String.raw`[ \t]*\[\s*${step.section}\s*\.\s*"?${step.name}"?\s*(?:\.[^\]\n]*)?\]`;
  // Up to the next table, less the comments and blank lines that lead to it.
  const block = new RegExp(String.raw`(?:^\r?\n)?^${key}[^]*?(?=(?:^[ \t]*(?:#.*)?\r?\n)*(?:^[ \t]*\[|(?![^])))`, 'gm');
  return verified(text, text.replace(block, ''), step);
}

export function addTomlTable(text: string, step: TomlTable): string {
  const present = ourTable(read(text), step);
  if (present && !step.isOurs(present)) throw new Error(`already has a [${step.section}.${step.name}] of your own`);
  // The user may have added settings of their own to it.
  if (present && Object.entries(step.table).every(([key, value]) => isDeepStrictEqual(present[key], value)))
    return text;
  const rest = removeTomlTable(text, step);
  const gap = rest === '' ? '' : rest.endsWith('\n') ? '\n' : '\n\n';
  const block = `${gap}[${step.section}.${step.name}]\n${stringify(step.table).trimEnd()}\n`;
  return verified(text, rest + block.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'), step);
}
