import fs from 'node:fs';
import path from 'node:path';
import {repo} from './repo.js';
import {Database} from './sqlite.js';

/**
 * Writes the database that a release left, and returns the rest of its recording. Each `%NAME%` is replaced from `values`.
 * Every time moves by the same amount, so that nothing has expired since the recording.
 */
export const restoreState = (desk, release, values = {}) => {
  const recorded = fs.readFileSync(path.join(repo, `test/recordings/release-${release}/state.json`), 'utf8');
  const {recordedAt} = JSON.parse(recorded);
  const shift = Date.now() - recordedAt;
  const isTime = digits => Math.abs(digits - recordedAt) < 1e10;
  const state = JSON.parse(
    recorded
      .replace(/(?<![\w-])\d{13}(?![\w-])/g, digits => (isTime(digits) ? Number(digits) + shift : digits))
      .replace(/%([A-Z_]+)%/g, (_, name) => ({HOME: desk.home, ROOT: repo, ...values})[name]),
  );
  fs.mkdirSync(desk.ainbHome, {recursive: true});
  new Database(path.join(desk.ainbHome, 'notifications.db')).exec(state.database.join('\n')).close();
  return state;
};

/** A later release may add fields, so only those that were printed then are compared. */
export const likeRecorded = (now, then) => {
  if (Array.isArray(now)) return now.map((each, index) => likeRecorded(each, then?.[index]));
  if (!now || !then || typeof now !== 'object') return now;
  return Object.fromEntries(Object.keys(then).map(key => [key, likeRecorded(now[key], then[key])]));
};
