import test from 'ava';
import {processes, psReader} from '../../dist/system/processes.js';

test('ps and lsof, which macOS has instead of /proc, tell the same', t => {
  const [own] = psReader.read([process.pid]);
  t.like(own, {pid: process.pid, parent: process.ppid});
  t.is(own.argv[0], processes.read([process.pid])[0].argv[0]);
  t.is(psReader.read().find(({pid}) => pid === process.pid).started, own.started);
  t.is(psReader.folderOf(process.pid), process.cwd());
  t.deepEqual(
    psReader.read([99_998]).filter(({pid}) => pid !== 99_998),
    [],
  );
});
