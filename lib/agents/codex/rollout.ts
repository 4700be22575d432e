// The rollout file is internal to Codex. With or without the shared daemon, it tells how a turn ended.
import {reader, shape, text, unwrapError} from '../fields';
import {readLastEntries} from '../json-files';

const boundary = /"type":"(task_started|task_complete|turn_aborted)"/;
const readEntry = reader({
  timestamp: text,
  payload: shape({type: text, error: shape({message: text}), item: shape({text})}),
});

/** Returns null while a turn runs, and where the file does not say. */
export function readTurnEnd(file: string): {at: number; error: string} | null {
  const {timestamp, payload} = readEntry(readLastEntries(file, boundary).at(-1));
  if (payload.type !== 'task_complete' && payload.type !== 'turn_aborted') return null;
  return {at: Date.parse(timestamp), error: unwrapError(payload.error.message)};
}

/** The plan that was last proposed, whose dialog outlasts a turn that mail starts; empty if there is none. */
export function readPlan(file: string): string {
  return readEntry(readLastEntries(file, /"type":"Plan"/).at(-1)).payload.item.text;
}
