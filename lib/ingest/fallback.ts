import fs from 'node:fs';
import path from 'node:path';
import {messageOf} from '../basics/errors';
import type {AgentEvent} from '../core/event';
import {readEnvelope} from '../protocol/envelope';
import {isBlank, maxEventBytes, parseObject, tooLarge} from '../protocol/json';
import type {Recorder} from '../sessions/record/recorder';
import type {ReadPositions} from '../store/tables';
import {unlessMissing} from '../system/files';
import {splitLines} from '../system/lines';
import {paths} from '../system/paths';
import {setAside} from './set-aside';
import type {Spool} from './spool';

const claimedPrefix = `${path.basename(paths.fallback)}.taken-`;
/** A producer that opened the file before it was renamed may still append to it. */
const quietMs = 1000;

type Sinks = {recorder: Recorder; readPositions: ReadPositions; spool: Spool};

/** The read position counts the lines that are committed, so a crash or a late append repeats none. */
async function ingestFile(name: string, isQuiet: boolean, {recorder, readPositions, spool}: Sinks): Promise<void> {
  const takeSpooled = await spool.backlog();
  const committed = readPositions.position(name);
  let lineNumber = 0;
  const events: {event: AgentEvent; line: number}[] = [];
  let refused: {bytes: Buffer; reason: string}[] = [];
  let isLastLine = false;

  const refuse = (bytes: Buffer, reason: string): void => {
    refused.push({bytes, reason: `${path.basename(paths.fallback)}: ${reason}`});
  };
  const commit = async (): Promise<void> => {
    if (events.length + refused.length === 0) return;
    // After downtime a session may have events both here and in the spool, so the two are merged by time.
    do {
      const spooledAt = await takeSpooled(events[0]?.event.ts ?? 0);
      const later = events.findIndex(({event}) => event.ts > spooledAt);
      const run = events.splice(0, later === -1 ? events.length : later).map(({event}) => event);
      recorder.record(run, () => readPositions.save(name, (events[0]?.line ?? lineNumber + 1) - 1));
    } while (events.length > 0);
    for (const {bytes, reason} of refused) setAside({bytes}, reason);
    refused = [];
  };
  const lines = splitLines(maxEventBytes, {
    onTooLong: start => void (++lineNumber > committed && refuse(start, tooLarge)),
    onLine(line) {
      if (isBlank(line) || ++lineNumber <= committed) return;
      try {
        events.push({event: readEnvelope(parseObject(line).value, Date.now()), line: lineNumber});
      } catch (error) {
        if (isLastLine && !isQuiet) lineNumber--;
        else refuse(line, messageOf(error));
      }
    },
  });
  for await (const chunk of fs.createReadStream(path.join(paths.home, name))) {
    lines.push(chunk);
    await commit();
  }
  isLastLine = true;
  lines.end();
  await commit();
}

/** Returns false if a file must be looked at again. */
export async function ingestFallback(sinks: Sinks): Promise<boolean> {
  const stats = fs.statSync(paths.fallback, {throwIfNoEntry: false});
  if (stats?.isDirectory()) {
    setAside({file: paths.fallback}, `${path.basename(paths.fallback)} was a folder`);
  } else if (stats?.size) {
    // Appends by several producers can tear, and clearing a file in place would lose the ones that race with it.
    const unique = `${Date.now()}-${process.hrtime.bigint()}`;
    unlessMissing(() => fs.renameSync(paths.fallback, path.join(paths.home, claimedPrefix + unique)));
  }
  let isDone = true;
  for (const name of fs
    .readdirSync(paths.home)
    .filter(file => file.startsWith(claimedPrefix))
    .sort()) {
    const file = path.join(paths.home, name);
    const isQuiet = Math.abs(Date.now() - fs.statSync(file).ctimeMs) > quietMs;
    await ingestFile(name, isQuiet, sinks);
    if (isQuiet) {
      fs.rmSync(file);
      sinks.readPositions.remove(name);
    }
    isDone &&= isQuiet;
  }
  return isDone;
}
