import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import test from 'ava';
import {repo} from '../support/repo.js';

test('the Node that made the build accepts the compiled form of the cold popup', t => {
  const file = path.join(repo, 'dist/commands/support/popup-program.bundle.js');
  const script = new vm.Script(fs.readFileSync(file, 'latin1'), {cachedData: fs.readFileSync(`${file}.cache`)});
  t.false(script.cachedDataRejected);
});
