import fs from 'node:fs';
import path from 'node:path';
import {attempt} from './log';

/** The file, or else the nearest folder above it, and the name in that folder that leads to the file. */
function findWatchable(file: string, name = ''): {target: string; name: string} {
  return fs.existsSync(file) || file === path.dirname(file)
    ? {target: file, name}
    : findWatchable(path.dirname(file), path.basename(file));
}

/** Reports the next change to each of a set of files, or a step towards its creation. `follow` then watches it again. */
export class FileWatches {
  readonly #watchers = new Map<string, fs.FSWatcher>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  follow(files: string[]): void {
    for (const file of this.#watchers.keys()) if (!files.includes(file)) this.#drop(file);
    for (const file of files) if (!this.#watchers.has(file)) void attempt('watching a log', () => this.#add(file));
  }

  #add(file: string): void {
    const {target, name} = findWatchable(file);
    const watcher = fs.watch(target, (_, changed) => {
      if (name !== '' && changed !== name) return;
      this.#drop(file);
      this.#onChange();
    });
    watcher.on('error', () => this.#drop(file));
    this.#watchers.set(file, watcher);
  }

  #drop(file: string): void {
    this.#watchers.get(file)?.close();
    this.#watchers.delete(file);
  }
}
