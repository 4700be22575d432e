import test from 'ava';
import {createId} from '../../dist/system/ids.js';

test('ids that are made in one millisecond differ, and sort in the order in which they were made', t => {
  const ids = Array.from({length: 5000}, createId);
  t.deepEqual([...new Set(ids)].sort(), ids);
});
