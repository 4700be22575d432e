import fs from 'node:fs';
import path from 'node:path';
import {attempt} from './log';
import {Watches} from './watches';

/** The file, or else the nearest folder above it, and the name in that folder that leads to the file. */
function findWatchable(file: string, name = ''): {target: string; name: string} {
  return fs.existsSync(file) || file === path.dirname(file)
    ? {target: file, name}
    : findWatchable(path.dirname(file), path.basename(file));
}

/** Reports the next change to each of a set of files, or a step towards its creation. `follow` then watches it again. */
export class FileWatches extends Watches {
  protected start(file: string): void {
    void attempt('watching a log', () => {
      const {target, name} = findWatchable(file);
      const watcher = fs.watch(target, (_, changed) => {
        if (name !== '' && changed !== name) return;
        this.drop(file);
        this.onChange();
      });
      this.keep(file, watcher);
    });
  }
}
