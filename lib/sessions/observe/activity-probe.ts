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
  readonly #files = new Map<string, {version: string; since: number}>();

  /** `files` are agents' logs, and terminals in which a key would matter. Create the probe before reading them. */
  constructor(files: string[], since: number) {
    this.add(files, since);
  }

  add(files: string[], since: number): void {
    for (const file of files)
      if (file !== '' && !this.#files.has(file)) this.#files.set(file, {version: versionOf(statOf(file)), since});
  }

  isBroken(): boolean {
    return [...this.#files].some(([file, {version, since}]) => {
      const stats = statOf(file);
      return versionOf(stats) !== version || (!!stats?.isCharacterDevice() && mayHaveBeenReadSince(stats, since));
    });
  }
}
