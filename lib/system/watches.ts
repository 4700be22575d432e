import type fs from 'node:fs';

/** Keeps one watcher for each of a set of paths. One that has been dropped, or has failed, starts again at the next `follow`. */
export abstract class Watches {
  readonly #watchers = new Map<string, fs.FSWatcher>();
  /** `name` is that of the changed file in a folder, if known. */
  protected readonly onChange: (name?: string) => void;

  constructor(onChange: (name?: string) => void) {
    this.onChange = onChange;
  }

  has(target: string): boolean {
    return this.#watchers.has(target);
  }

  follow(targets: string[]): void {
    for (const target of this.#watchers.keys()) if (!targets.includes(target)) this.drop(target);
    for (const target of new Set(targets)) if (!this.has(target)) this.start(target);
  }

  /** Calls `keep` with the new watcher, unless the path cannot be watched yet. */
  protected abstract start(target: string): void;

  protected keep(target: string, watcher: fs.FSWatcher): void {
    watcher.on('error', () => this.drop(target));
    this.#watchers.set(target, watcher);
  }

  protected drop(target: string): void {
    this.#watchers.get(target)?.close();
    this.#watchers.delete(target);
  }
}
