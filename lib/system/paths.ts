import os from 'node:os';
import path from 'node:path';
import {quoteForShell} from '../basics/text';

const home = path.resolve(process.env.AINB_HOME || path.join(os.homedir(), '.agents-in-a-box'));
const inHome = (name: string): string => path.join(home, name);

export const paths = {
  home,
  database: inHome('notifications.db'),
  socket: inHome('notify.sock'),
  pid: inHome('notify.pid'),
  pidSpace: inHome('notify.pid-space'),
  lastCrash: inHome('notify.last-crash'),
  stopped: inHome('notify.stopped'),
  lock: inHome('notify.lock'),
  log: inHome('notify.log'),
  spool: inHome('spool'),
  fallback: inHome('notify.fallback.jsonl'),
  setAside: inHome('set-aside'),
  calls: inHome('calls.fifo'),
  replies: inHome('replies'),
  flags: inHome('flags'),
  archive: inHome('archive'),
  starts: inHome('starts'),
  turnStarts: inHome('changes/turns'),
  history: inHome('changes/history'),
  gitScratch: inHome('changes/scratch'),
  workSnapshots: inHome('changes/work'),
  config: inHome('config.toml'),
  lastGoodConfig: inHome('config.last-good.json'),
  installRecord: inHome('install.json'),
  hooks: inHome('hooks'),
  hookScript: inHome('hooks/notify.sh'),
  launcher: inHome('bin/ainb'),
};

/** A path as people write it, with `~`. */
export function shorten(file: string): string {
  const user = os.homedir();
  return file === user || file.startsWith(`${user}/`) ? `~${file.slice(user.length)}` : file;
}

/** For a path that no shell has read, such as one in config.toml. */
export function expandHome(file: string): string {
  return file.replace(/^~(?=\/|$)/, os.homedir);
}

/** A path as one word of a shell command, which still fits if it is synced to a machine with another home folder. */
export function portableWord(file: string): string {
  const short = shorten(file);
  return short.startsWith('~/') ? `~/${quoteForShell(short.slice(2))}` : quoteForShell(file);
}

/** Node cuts a socket's path at 104 to 108 bytes without a word, so a long one is reached from inside its folder. */
export function withSocketPath<T>(file: string, use: (reachable: string) => T): T {
  if (Buffer.byteLength(file) < 100) return use(file);
  const previous = process.cwd();
  process.chdir(path.dirname(file));
  try {
    return use(`./${path.basename(file)}`);
  } finally {
    process.chdir(previous);
  }
}
