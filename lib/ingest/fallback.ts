import fs from 'node:fs';
import path from 'node:path';
import {messageOf} from '../core/errors';
import type {AgentEvent} from '../core/event';
import {readEnvelope} from '../protocol/envelope';
import {isBlank, maxEventBytes, parseObject, tooLarge} from '../protocol/json';
import type {Receipts} from '../store/store';
import {unlessMissing} from '../system/files';
import {splitLines} from '../system/lines';
import {paths} from '../system/paths';
import type {Recorder} from './recorder';
import {setAside} from './set-aside';

const claimedPrefix = `${path.basename(paths.fallback)}.taken-`;
/** A producer that opened the file before it was renamed may still append to it. */
const quietMs = 1000;

/** The receipt counts the lines that are committed, so a crash or a late append repeats none. */
async function ingestFile(name: string, isQuiet: boolean, recorder: Recorder, receipts: Receipts): Promise<void> {
  const committed = receipts.position(name);
  let lineNumber = 0;
  let events: AgentEvent[] = [];
  let refused: {bytes: Buffer; reason: string}[] = [];
  let isLastLine = false;

  const refuse = (bytes: Buffer, reason: string): void => {
    refused.push({bytes, reason: `${path.basename(paths.fallback)}: ${reason}`});
  };
  const commit = (): void => {
    if (events.length + refused.length === 0) return;
    recorder.record(events, () => receipts.save(name, lineNumber));
    for (const {bytes, reason} of refused) setAside({bytes}, reason);
    events = [];
    refused = [];
  };
  const lines = splitLines(maxEventBytes, {
    onTooLong: start => void (++lineNumber > committed && refuse(start, tooLarge)),
    onLine(line) {
      if (isBlank(line) || ++lineNumber <= committed) return;
      try {
        events.push(readEnvelope(parseObject(line).value, Date.now()));
      } catch (error) {
        if (isLastLine && !isQuiet) lineNumber--;
        else refuse(line, messageOf(error));
      }
    },
  });
  for await (const chunk of fs.createReadStream(path.join(paths.home, name))) {
    lines.push(chunk);
    commit();
  }
  isLastLine = true;
  lines.end();
  commit();
}

/** Gives false if a file must be looked at again. */
export async function ingestFallback(recorder: Recorder, receipts: Receipts): Promise<boolean> {
  if (fs.statSync(paths.fallback, {throwIfNoEntry: false})?.size) {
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
    await ingestFile(name, isQuiet, recorder, receipts);
    if (isQuiet) {
      fs.rmSync(file);
      receipts.remove(name);
    }
    isDone &&= isQuiet;
  }
  return isDone;
}
