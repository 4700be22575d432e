// A request to write a file says what goes in, and not what is lost. That is read from the file as it is now.
import fs from 'node:fs';
import {prefixLines} from '../agents/requests';
import {codeOf, messageOf} from '../basics/errors';
import {plural} from '../basics/text';
import type {FileEffect, Request} from '../core/signal';
import {decodeText, realFolder, unlessMissing} from '../system/files';

const mostBytes = 1024 * 1024;
/** Past this many changed lines, finding the shortest diff takes long, and it would read as a rewrite anyway. */
const mostChanges = 2000;

/** The file's text, null if there is none, or why it cannot be shown. */
function readPresent(file: string): string | null | {obstacle: string} {
  try {
    const stats = unlessMissing(() => fs.statSync(file));
    if (!stats) return null;
    if (!stats.isFile()) return {obstacle: 'not a plain file'};
    return stats.size > mostBytes ? {obstacle: `${stats.size} bytes long`} : decodeText(fs.readFileSync(file));
  } catch (error) {
    return {obstacle: codeOf(error) ? `closed to ainb (${codeOf(error)})` : messageOf(error)};
  }
}

function countLines(text: string): string {
  return plural(prefixLines('', text).length, 'line');
}

/** `isWhole`: the two texts are whole files, so their lines' numbers are known. */
async function diffLines(before: string, after: string, isWhole = true): Promise<string[]> {
  const {structuredPatch} = await import('diff');
  const patch = structuredPatch('', '', before, after, '', '', {context: 3, maxEditLength: mostChanges});
  if (!patch) return [...prefixLines('-', before), ...prefixLines('+', after)];
  return patch.hunks.flatMap(({oldStart, oldLines, newStart, newLines, lines}) => [
    isWhole ? `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@` : '@@ at a place that was not found',
    ...lines,
  ]);
}

function applyEdit(present: string, {from, to, isEverywhere}: Extract<FileEffect, {kind: 'edit'}>): string | null {
  const parts = from === '' ? [] : present.split(from);
  return parts.length === 2 || (parts.length > 2 && isEverywhere) ? parts.join(to) : null;
}

async function describeEffect(effect: FileEffect): Promise<string[]> {
  const present = readPresent(effect.path);
  const isLink = unlessMissing(() => fs.lstatSync(effect.path))?.isSymbolicLink();
  const name = isLink ? `${effect.label} (a link to ${realFolder(effect.path)})` : effect.label;
  if (effect.kind === 'edit') {
    const edited = typeof present === 'string' ? applyEdit(present, effect) : null;
    const heading = isLink ? [`Edits ${name}`] : [];
    if (typeof present === 'string' && edited !== null) return [...heading, ...(await diffLines(present, edited))];
    return [...heading, ...(await diffLines(`${effect.from}\n`, `${effect.to}\n`, false))];
  }
  const added = effect.kind === 'write' ? prefixLines('+', effect.content) : [];
  if (present === null) return effect.kind === 'write' ? [`Creates ${name}`, ...added] : [];
  if (typeof present !== 'string')
    return [`Destroys what is in ${name}, which cannot be shown: it is ${present.obstacle}`, ...added];
  if (effect.kind === 'lose')
    return [`Destroys the ${countLines(present)} now in ${name}`, ...prefixLines('-', present)];
  return [`Overwrites the ${countLines(present)} now in ${name}`, ...(await diffLines(present, effect.content))];
}

/** The request, with a body that shows all that allowing it would do to files. */
export async function withFileEffects({acts: _, ...request}: Request): Promise<Request> {
  const effects = await Promise.all(request.effects.map(describeEffect));
  const body = effects.length === 0 ? request.body : [...request.preface, ...effects.flat()].join('\n');
  return {...request, body, preface: [], effects: []};
}
