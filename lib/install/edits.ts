import {createHash} from 'node:crypto';
import type {InstallStep, OwnedFile} from '../agents/agent';
import {messageOf, Problem} from '../basics/errors';
import {decodeText, readBytes} from '../system/files';
import {shorten} from '../system/paths';
import {addHookGroups, removeHookGroups} from './hook-groups';
import type {Footprint} from './record';
import {addTomlList, removeTomlList} from './toml-list';
import {addTomlTable, removeTomlTable} from './toml-table';

type EditStep = Exclude<InstallStep, OwnedFile>;
export type Edit = Footprint['edits'][number];

function digest(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

const byteOrderMark = Buffer.from('\ufeff');

/** Strict JSON may have no byte order mark, so there it would keep our hooks from being read. */
function markToKeep(step: EditStep, bytes: Buffer | null): Buffer[] {
  const isStrictJson = step.kind === 'hook-groups' && !step.allowsComments;
  return !isStrictJson && bytes?.subarray(0, byteOrderMark.length).equals(byteOrderMark) ? [byteOrderMark] : [];
}

function rewrite(step: EditStep, bytes: Buffer | null, edit: (text: string) => string): Buffer | null {
  try {
    const text = bytes ? decodeText(bytes) : '';
    const edited = edit(text);
    return edited === text ? bytes : Buffer.concat([...markToKeep(step, bytes), Buffer.from(edited)]);
  } catch (error) {
    const cause = messageOf(error).replace(/^not /, 'is not ');
    throw new Problem(
      `${shorten(step.path)} ${cause}. It was not changed.`,
      'Fix that file and run the command again.',
    );
  }
}

/** The file without our part: its original bytes, if nothing else has changed since we wrote it. */
export function withoutOurPart(step: EditStep, edit: Edit | undefined): Buffer | null {
  const current = readBytes(step.path);
  if (!current) return null;
  const original = typeof edit?.original === 'string' ? Buffer.from(edit.original, 'base64') : null;
  if (digest(current) === edit?.written) return original;
  return rewrite(step, current, text => {
    if (step.kind === 'hook-groups') return removeHookGroups(text, step, original ? decodeText(original) : '');
    return step.kind === 'toml-table' ? removeTomlTable(text, step) : removeTomlList(text, step);
  });
}

function addOurPart(text: string, step: EditStep): string {
  if (step.kind === 'hook-groups') return addHookGroups(text, step);
  return step.kind === 'toml-table' ? addTomlTable(text, step) : addTomlList(text, step);
}

/** For a user who must add it by hand. */
export function describeOurPart(step: EditStep): string {
  return addOurPart('', step).trim();
}

export function withOurPart(step: EditStep, earlier: Edit | undefined): {bytes: Buffer | null; edit: Edit} {
  const bytes = rewrite(step, readBytes(step.path) ?? null, text => addOurPart(text, step));
  const original = withoutOurPart(step, earlier)?.toString('base64') ?? null;
  return {bytes, edit: {path: step.path, original, written: digest(bytes ?? Buffer.alloc(0))}};
}
