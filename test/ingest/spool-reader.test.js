import '../support/scratch-home.js';
import fs from 'node:fs';
import test from 'ava';
import {fileOf, mayBeComplete, statEntry} from '../../dist/ingest/spool-reader.js';
import {formatSpoolFile} from '../../dist/protocol/spool-file.js';
import {paths} from '../../dist/system/paths.js';

const whole = formatSpoolFile({agent: 'claude'}, Buffer.from('{"message":"end"}'));

const write = (name, bytes) => {
  fs.mkdirSync(paths.spool, {recursive: true});
  fs.writeFileSync(fileOf({name}), bytes);
  return statEntry(name);
};

test('a file is worth a drain only once its last byte is written', t => {
  for (let length = 0; length <= whole.length; length++)
    t.is(mayBeComplete(write('1.0', whole.subarray(0, length))), length === whole.length, `${length} bytes`);
});

test('a file that cannot be read is left to a drain', t => {
  const entry = write('2.0', whole.subarray(0, 10));
  fs.rmSync(fileOf(entry));
  t.true(mayBeComplete(entry));
});
