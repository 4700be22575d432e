import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import {type Config, type LoadedConfig, parseConfig} from './config';
import {readBytes} from './files';
import {attempt} from './log';
import {paths} from './paths';

/** An editor empties or removes a file for a moment as it saves. */
const savingMs = 2000;

let forgetting: NodeJS.Timeout | undefined;

function remember(config: Config): void {
  const text = `${JSON.stringify(config)}\n`;
  if (readBytes(paths.lastGoodConfig)?.toString() !== text)
    writeFileAtomic.sync(paths.lastGoodConfig, text, {mode: 0o600});
}

function recall(): unknown {
  try {
    return JSON.parse(fs.readFileSync(paths.lastGoodConfig, 'utf8'));
  } catch {
    // There has been no good file yet, so the defaults stand in.
    return {};
  }
}

/** The daemon's settings. It keeps a copy of the last that had no problem, which outlives a restart. */
export function loadLiveConfig(): LoadedConfig {
  let isBlank = false;
  const loaded = parseConfig(() => {
    const bytes = readBytes(paths.config);
    isBlank = !bytes?.length;
    return bytes;
  }, recall());
  clearTimeout(forgetting);
  const topic = 'keeping the last good config';
  if (isBlank)
    forgetting = setTimeout(() => attempt(topic, () => fs.rmSync(paths.lastGoodConfig, {force: true})), savingMs);
  else if (loaded.problems.length === 0) void attempt(topic, () => remember(loaded.config));
  return loaded;
}
