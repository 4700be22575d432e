import fs from 'node:fs';
import path from 'node:path';
import {type Check, fail, ok} from '../../system/check';
import {readBytes, unlessMissing} from '../../system/files';
import {shorten} from '../../system/paths';
import {isRunning} from '../../system/processes';
import {configFolder} from './plan';

export function check(): Check[] {
  const file = path.join(configFolder(), 'settings.json');
  // The settings are only searched, so that a file that does not parse is left for Claude Code to report.
  const switchedOff = /"disableAllHooks"\s*:\s*true|"ainb-hooks@[\w-]+"\s*:\s*false/.exec(
    readBytes(file)?.toString() ?? '',
  );
  const name = 'claude: enabled';
  return [
    switchedOff
      ? fail(name, `${shorten(file)} has ${switchedOff[0]}`, 'Remove that setting.')
      : ok(name, 'hooks are not switched off'),
  ];
}

export function hasRunningSessions(): boolean {
  const files = unlessMissing(() => fs.readdirSync(path.join(configFolder(), 'sessions'))) ?? [];
  return files.some(name => isRunning(Number.parseInt(name, 10)));
}
