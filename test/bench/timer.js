// Starts commands for the benchmark, and times them. Starting one costs more the larger the parent is, which would
// pad every floor, so this is a small process of its own.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {Database} from '../support/sqlite.js';

const nap = new Int32Array(new SharedArrayBuffer(4));
const newestRows = new Map();

/** With `database`, the time runs on until a new row can be read from it. */
process.on('message', ({file, args, env, inputFile, database}) => {
  if (database && !newestRows.has(database)) {
    newestRows.set(
      database,
      new Database(database, {readonly: true})
        .prepare('SELECT id FROM notifications ORDER BY rowid DESC LIMIT 1')
        .pluck(),
    );
  }
  const newest = newestRows.get(database);
  const before = newest?.get();
  const input = fs.readFileSync(inputFile);
  const startedAt = performance.timeOrigin + performance.now();
  const {status} = spawnSync(file, args, {env, input, stdio: ['pipe', 'ignore', 'inherit']});
  while (newest && newest.get() === before) Atomics.wait(nap, 0, 0, 0.1);
  process.send({status, startedAt, took: performance.timeOrigin + performance.now() - startedAt});
});
