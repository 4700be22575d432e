import fs from 'node:fs';
import path from 'node:path';
import {unlessMissing} from './files';
import {Watches} from './watches';

/** Reports changes in a set of folders. One that is missing, or has been replaced, is watched from the next `follow`. */
export class FolderWatches extends Watches {
  protected start(folder: string): void {
    unlessMissing(() => {
      const watcher = fs.watch(folder, (_, name) => {
        // An event with the folder's own name says that it was deleted or moved, which ends the watch.
        if (name === path.basename(folder)) this.drop(folder);
        this.onChange(name ?? '');
      });
      this.keep(folder, watcher);
    });
  }
}
