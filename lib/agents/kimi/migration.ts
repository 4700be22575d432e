// Kimi Code takes over the settings of the older kimi-cli, once. It skips that one's hooks if it has any of its own by then.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {readBytes} from '../../system/files';
import {shorten} from '../../system/paths';
import {folderFrom} from '../owned-files';
import {configFolder} from './log';

function hasHooks(folder: string): boolean {
  return /^\s*(\[\[\s*hooks\s*\]\]|hooks\s*=\s*\[\s*\{)/m.test(
    readBytes(path.join(folder, 'config.toml'))?.toString() ?? '',
  );
}

export function refuseBeforeMigration(): void {
  const older = folderFrom('KIMI_SHARE_DIR', '.kimi');
  const marks = [
    path.join(older, '.migrated-to-kimi-code'),
    path.join(configFolder(), '.skip-migration-from-kimi-cli'),
  ];
  if (!hasHooks(older) || hasHooks(configFolder()) || marks.some(fs.existsSync)) return;
  throw new Problem(
    `Kimi Code has yet to take over your hooks from ${shorten(older)}, and would leave them behind if ours came first.`,
    'Run `kimi migrate`, and then this command again.',
  );
}
