import fs from 'node:fs';
import path from 'node:path';
import {findAgent, name as nameEvent} from '../agents';
import {messageOf} from '../basics/errors';
import type {AgentEvent} from '../core/event';
import {readEnvelope} from '../protocol/envelope';
import {fitPayload, maxEventBytes, parseObject, tooLarge} from '../protocol/json';
import {isComplete, parseSpoolFile, readOrigin, trailer} from '../protocol/spool-file';
import {readBytes} from '../system/files';
import {paths} from '../system/paths';
import {isRunning} from '../system/processes';

export type SpoolEntry = {name: string; inode: number; size: number; mtime: number};
type SpoolReading = {event: AgentEvent} | {reason: string} | 'unfinished';

const headerAllowance = 64 * 1024;
const abandonedAfterMs = 60_000;

export function fileOf(entry: Pick<SpoolEntry, 'name'>): string {
  return `${paths.spool}/${entry.name}`;
}

/** Names are reused, so a file is known by all three. */
export function sourceOf({name, inode, mtime}: SpoolEntry): string {
  return `${name} ${inode} ${mtime}`;
}

export function statEntry(name: string): SpoolEntry | undefined {
  const stats = fs.lstatSync(fileOf({name}), {throwIfNoEntry: false});
  return stats?.isFile() ? {name, inode: stats.ino, size: stats.size, mtime: stats.mtimeMs} : undefined;
}

const tail = Buffer.alloc(trailer.length);

/** Reads only the file's last bytes. True if they cannot be read, so that a drain finds out why. */
export function mayBeComplete(entry: SpoolEntry): boolean {
  if (entry.size < tail.length) return false;
  try {
    const file = fs.openSync(fileOf(entry), 'r');
    try {
      return fs.readSync(file, tail, 0, tail.length, entry.size - tail.length) < tail.length || tail.equals(trailer);
    } finally {
      fs.closeSync(file);
    }
  } catch {
    return true;
  }
}

/** Old kernels stamp files coarsely; within one tick, a later hook has the higher pid, or the higher serial. */
export function compareNames(a: string, b: string): number {
  const serialOf = (name: string): number => Number(name.slice(name.indexOf('.') + 1));
  return Number.parseInt(a, 10) - Number.parseInt(b, 10) || serialOf(a) - serialOf(b) || 0;
}

export function parseSpooled(bytes: Buffer, ts: number): AgentEvent {
  const {fields, body} = parseSpoolFile(bytes);
  const {text, value} = parseObject(body);
  if (fields.format === 'envelope') return readEnvelope(value, ts);
  const agent = fields.agent?.trim().toLowerCase() || 'unknown';
  const naming = nameEvent(agent, value, fields.event ?? '');
  const paneId = findAgent(agent)?.goesByPane && /^%(\d+)$/.exec(fields.pane ?? '')?.[1];
  const [rawEvent = '', sessionId = '', cwd = ''] = [
    naming.rawEvent,
    naming.sessionId || (paneId ? `${paneId}-pane` : ''),
    naming.cwd || fields.cwd,
  ].map(field => field?.slice(0, 4096));
  const project = path.basename(cwd);
  return {
    ts,
    agent,
    sessionId,
    cwd,
    project,
    rawEvent,
    data: value,
    ...fitPayload(text, value),
    origin: readOrigin(fields),
  };
}

export function readEntry(entry: SpoolEntry, now: number): SpoolReading {
  if (entry.size > maxEventBytes + headerAllowance) return {reason: tooLarge};
  const bytes = readBytes(fileOf(entry));
  // A file that grew since it was listed has another time, and so another place in the order.
  if (bytes?.length !== entry.size) return 'unfinished';
  const complete = isComplete(bytes);
  if (!complete) {
    const age = now - entry.mtime;
    // A writer in another pid namespace looks dead, so even a dead one gets a moment.
    if (age < 2000 || (age < abandonedAfterMs && isRunning(Number.parseInt(entry.name, 10)))) return 'unfinished';
  }
  try {
    return {event: parseSpooled(bytes, Math.floor(entry.mtime))};
  } catch (error) {
    return {reason: complete ? messageOf(error) : `the hook was stopped before it finished: ${messageOf(error)}`};
  }
}
