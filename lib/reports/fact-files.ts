import fs from 'node:fs';
import {findReporter} from '../agents/reports';
import type {FactFile} from '../agents/reports-types';
import {messageOf} from '../basics/errors';
import type {Facts} from '../core/facts';
import type {Session} from '../core/session';
import {logChange} from '../system/log';

type Version = Pick<fs.Stats, 'ino' | 'size' | 'mtimeMs'>;

/** Reads the facts in agents' files. A file that has not changed costs one `stat`, and of a log only the new lines are read. */
export class FactFiles {
  /** By the session's key, and then by the file's path. */
  readonly #lastRead = new Map<string, Map<string, Version>>();

  forget(key: string): void {
    this.#lastRead.delete(key);
  }

  /** Returns what has been reported since the last call. */
  async readNews(session: Session): Promise<Partial<Facts>[]> {
    const versions = this.#lastRead.get(session.key) ?? new Map<string, Version>();
    this.#lastRead.set(session.key, versions);
    const news: Partial<Facts>[] = [];
    for (const file of findReporter(session)?.factFiles?.(session) ?? []) {
      try {
        news.push(...(await this.#readFile(file, versions)));
      } catch (error) {
        logChange(`facts of ${session.identity.name}`, messageOf(error));
      }
    }
    return news;
  }

  async #readFile({path, read}: FactFile, versions: Map<string, Version>): Promise<Partial<Facts>[]> {
    const stats = fs.statSync(path, {throwIfNoEntry: false});
    if (!stats?.isFile()) return [];
    const {ino, size, mtimeMs} = stats;
    const last = versions.get(path);
    const isSameFile = last?.ino === ino;
    if (isSameFile && last.size === size && last.mtimeMs === mtimeMs) return [];
    const facts = await read(isSameFile && last.size < size ? last.size : 0);
    versions.set(path, {ino, size, mtimeMs});
    return [facts];
  }
}
