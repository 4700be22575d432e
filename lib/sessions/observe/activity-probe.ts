// Detects activity since the tracker's last pass, with one `stat` for each log and terminal.
import fs from 'node:fs';
import {mayHaveBeenReadSince} from '../../tmux/tty';

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, {throwIfNoEntry: false});
  } catch {
    // The path may come from a payload.
    return undefined;
  }
}

/** On macOS, printing on a terminal moves its ctime. Closing it removes its file, or resets its mode and owner. */
function versionOf(stats: fs.Stats | undefined): string {
  return stats?.isCharacterDevice() ? `${stats.mode} ${stats.uid}` : `${stats?.ctimeMs} ${stats?.size}`;
}

export class ActivityProbe {
  readonly #since: number;
  readonly #versions: [file: string, version: string][];

  /** `files` are agents' logs, and terminals in which a key would matter. Create the probe before reading them. */
  constructor(files: string[], since: number) {
    this.#since = since;
    this.#versions = [...new Set(files)].filter(Boolean).map(file => [file, versionOf(statOf(file))]);
  }

  isBroken(): boolean {
    return this.#versions.some(([file, version]) => {
      const stats = statOf(file);
      return versionOf(stats) !== version || (!!stats?.isCharacterDevice() && mayHaveBeenReadSince(stats, this.#since));
    });
  }
}
