import fs from 'node:fs';
import os from 'node:os';
import writeFileAtomic from 'write-file-atomic';
import {readBytes} from '../system/files';
import {attempt, logChange} from '../system/log';
import {paths} from '../system/paths';
import {type Config, type LoadedConfig, parseConfig} from './config';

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

/** Keeps a copy of the last config that had no problem. That copy is used while the file is broken, even after a restart. */
function loadLiveConfig(): LoadedConfig & {isBlank: boolean} {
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
  return {...loaded, isBlank};
}

/** The daemon's settings, as config.toml was when last read. */
export class LiveSettings {
  #loaded: LoadedConfig & {isBlank: boolean} = loadLiveConfig();

  get config(): Config {
    return this.#loaded.config;
  }

  get problems(): string[] {
    return this.#loaded.problems;
  }

  /** The file has only just become empty, so the defaults may be standing in for a moment. */
  get mayBeSaving(): boolean {
    return this.#loaded.isBlank && fs.existsSync(paths.lastGoodConfig);
  }

  /** This machine's name. */
  get machine(): string {
    return this.config.relay.machine || (os.hostname().split('.')[0] ?? '');
  }

  reload(): void {
    this.#loaded = loadLiveConfig();
    logChange('config', this.problems.join(' | ') || 'read');
  }
}
