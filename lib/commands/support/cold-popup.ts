// Loads popup-program.ts, as build/popup.ts has left it. Run by itself, this is `ainb inbox --popup CLIENT` with no
// argument parser, for when no warm process draws the popup.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

export function loadInbox(): typeof import('./popup-program') {
  const filename = path.join(__dirname, 'popup-program.bundle.js');
  const cachedData = fs.readFileSync(`${filename}.cache`);
  const script = new vm.Script(fs.readFileSync(filename, 'latin1'), {filename, cachedData});
  return script.runInThisContext()(require, __dirname, {});
}

if (require.main === module) loadInbox().runInbox({popup: process.argv[2]});
