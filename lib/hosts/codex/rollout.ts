// The rollout file is internal to Codex. With or without the shared daemon, it tells how a turn ended.
import fs from 'node:fs';
import * as v from 'valibot';
import {unlessMissing} from '../../system/files';
import {shape, text, unwrapError} from '../fields';

const tailBytes = 64 * 1024;
const boundary = /"type":"(task_started|task_complete|turn_aborted)"/;
const entry = v.pipe(
  v.string(),
  v.parseJson(),
  shape({timestamp: text, payload: shape({type: text, error: shape({message: text})})}),
);

function readTail(file: string): string {
  if (!fs.statSync(file).isFile()) return '';
  const descriptor = fs.openSync(file, 'r');
  try {
    const {size} = fs.fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, tailBytes));
    fs.readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
    return bytes.toString();
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Gives null while a turn runs, and where the file does not say. */
export function readTurnEnd(file: string): {at: number; error: string} | null {
  const line = unlessMissing(() => readTail(file))
    ?.split('\n')
    .findLast(candidate => boundary.test(candidate));
  const result = v.safeParse(entry, line);
  if (!result.success || !['task_complete', 'turn_aborted'].includes(result.output.payload.type)) return null;
  return {at: Date.parse(result.output.timestamp), error: unwrapError(result.output.payload.error.message)};
}
