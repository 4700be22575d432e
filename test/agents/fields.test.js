import test from 'ava';
import fc from 'fast-check';
import {anything, flag, listOf, reader, text} from '../../dist/agents/fields.js';

test('a reader of plain fields gives what one with a nested field gives for them', t => {
  const fields = {a: text, b: flag, c: anything};
  const [readPlain, readNested] = [reader(fields), reader({...fields, nested: listOf(text)})];
  const payloads = fc.oneof(fc.jsonValue(), fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), fc.jsonValue()));
  fc.assert(fc.property(payloads, data => t.deepEqual({...readPlain(data), nested: []}, readNested(data))));
});
