import fs from 'node:fs';
import path from 'node:path';
import {isWrittenInside} from '../agents/inside-writer';
import {messageOf} from '../basics/errors';
import type {Recorder} from '../sessions/record/recorder';
import type {ReadPositions} from '../store/tables';
import {type Alarm, coalesce, createAlarm} from '../system/coalesce';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {attemptNow, logChange} from '../system/log';
import {paths} from '../system/paths';
import {ingestFallback} from './fallback';
import {Spool} from './spool';
import {mayBeComplete, statEntry} from './spool-reader';

const retryMs = 500;
const [configName, spoolName, fallbackName] = [paths.config, paths.spool, paths.fallback].map(file =>
  path.basename(file),
);

/** The hook takes a spool that is newer than the pid file for a sign that the daemon is stuck. */
function touchPidFile(): void {
  const now = (Date.now() + 1) / 1000;
  attemptNow('pid file', () => unlessMissing(() => fs.utimesSync(paths.pid, now, now)));
}

type IntakeHandlers = {onConfigChange: () => void; onFault: (error: unknown) => void};

/** Watches the spool and the fallback file, and ingests them whenever they change. */
export class Intake {
  /** Resolves once everything that was spooled before the call is committed, or could not be. */
  readonly drain: () => Promise<void>;
  /** Why the last drain failed; empty if it did not. */
  fault = '';
  readonly #handlers: IntakeHandlers;
  readonly #retry: Alarm = createAlarm(() => this.drain());
  #watchers: fs.FSWatcher[] = [];
  #watched = '';
  #isFallbackDue = true;
  #isDraining = false;

  constructor(recorder: Recorder, readPositions: ReadPositions, handlers: IntakeHandlers) {
    this.#handlers = handlers;
    const spool = new Spool(recorder, readPositions);
    this.drain = coalesce(async () => {
      this.#isDraining = true;
      const faults: unknown[] = [];
      // A fault in one source must not hold up the other.
      const take = (source: Promise<boolean>): Promise<boolean> =>
        source.catch(error => {
          faults.push(error);
          return false;
        });
      if (this.#isFallbackDue || fs.existsSync(paths.fallback))
        this.#isFallbackDue = !(await take(ingestFallback({recorder, readPositions, spool})));
      if (!(await take(spool.drain())) || this.#isFallbackDue) this.#retry.within(retryMs);
      else this.#retry.cancel();
      this.#isDraining = false;
      this.#report(faults[0] ?? null);
      touchPidFile();
    });
  }

  /** For a person who is waiting: a backlog must not keep them. Returns false if the drain goes on. */
  drainBriefly(): Promise<boolean> {
    return new Promise(resolve => {
      const timer = setTimeout(resolve, 100, false);
      void this.drain().then(() => {
        clearTimeout(timer);
        resolve(true);
      });
    });
  }

  /** Also called now and then, because a watch dies without a word when its folder is made anew. */
  watch(): void {
    makePrivateFolder(paths.spool);
    const {ino, birthtimeMs} = fs.statSync(paths.spool);
    if (this.#watched === `${ino} ${birthtimeMs}`) return;
    this.close();
    try {
      this.#watchers = [
        fs.watch(paths.spool, (change, name) => this.#noticeInSpool(change, name)),
        fs.watch(paths.home, (_, name) => this.#noticeInHome(name)),
      ].map(watcher => watcher.on('error', () => this.close()));
      this.#watched = `${ino} ${birthtimeMs}`;
    } catch (error) {
      logChange('watching the spool', `${messageOf(error)}; it is read every few seconds instead`);
    }
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
    this.#watchers = [];
    this.#watched = '';
  }

  /** A file is reported when it is made, at each of the hook's writes, and when it is removed. Only one needs a drain. */
  #noticeInSpool(change: fs.WatchEventType, name: string | null): void {
    if (name === null || this.#isDraining) return void this.drain();
    attemptNow('watching the spool', () => {
      const entry = statEntry(name);
      if (!entry) return;
      if (!isWrittenInside(name) && mayBeComplete(entry)) return void this.drain();
      // A hook may die before it has finished. The end of a tool call waits, to share a commit with the next event.
      this.#retry.within(retryMs);
      if (change === 'rename') touchPidFile();
    });
  }

  #noticeInHome(name: string | null): void {
    if (name === configName) this.#handlers.onConfigChange();
    const isNewSpool = name === spoolName && fs.existsSync(paths.spool);
    if (isNewSpool) attemptNow('watching the spool', () => this.watch());
    if (isNewSpool || name === fallbackName) void this.drain();
  }

  #report(error: unknown): void {
    const fault = error === null ? '' : messageOf(error);
    if (fault === this.fault) return;
    this.fault = fault;
    logChange('ingest', fault ? `${fault}; events wait in the spool` : 'working again');
    this.#handlers.onFault(error);
  }
}
