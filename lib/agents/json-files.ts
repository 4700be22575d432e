// Reads the JSON files that agents keep for themselves. Whatever is missing or malformed reads as nothing.
import fs from 'node:fs';
import {parse} from 'jsonc-parser';
import {isInTurn, type Session} from '../core/session';
import {type Check, warn} from '../system/check';
import {readBytes} from '../system/files';

const edgeBytes = 256 * 1024;
/** A turn may begin just as the one before it is found to have ended. */
const settledAfterMs = 5000;

export const parseJson: (text: string) => unknown = parse;

/** A file that does not parse is left for its agent to report. */
export function readSettings(file: string): unknown {
  return parseJson(readBytes(file)?.toString() ?? '');
}

function readEdge(file: string, edge: 'head' | 'tail'): string {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const {size} = fs.fstatSync(descriptor);
    const bytes = Buffer.alloc(Math.min(size, edgeBytes));
    fs.readSync(descriptor, bytes, 0, bytes.length, edge === 'head' ? 0 : size - bytes.length);
    return bytes.toString();
  } catch {
    // The path comes from a payload, and a log that cannot be read must not hold up the event.
    return '';
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function readFirstEntry(file: string): unknown {
  return parseJson(readEdge(file, 'head').split('\n', 1)[0] ?? '');
}

/** The last entries of a JSON-lines log. Only lines that match `wanted` are parsed. */
export function readLastEntries(file: string, wanted: RegExp): unknown[] {
  const lines = readEdge(file, 'tail').split('\n');
  return lines
    .filter(line => wanted.test(line))
    .flatMap((line): unknown[] => {
      try {
        return [JSON.parse(line)];
      } catch {
        // The tail may begin inside a line, and the last line may be half written.
        return [];
      }
    });
}

/** False for a session that has long been at rest, with nothing written to its log since. That saves reading the log. */
export function mayShowTurn(session: Session, log: string, now: number): boolean {
  const {since} = session.turn;
  if (isInTurn(session) || now - since < settledAfterMs) return true;
  return fs.existsSync(log) && fs.statSync(log).mtimeMs > since;
}

/** For `ainb doctor`. Once a session has ended a turn, its transcript must hold an entry that matches `known`. */
export function checkTranscripts(name: string, sessions: Session[], known: RegExp): Check[] {
  const strange = sessions.find(
    ({identity, turn, place}) =>
      turn.state === 'done' && place.processes.length > 0 && readLastEntries(identity.transcript, known).length === 0,
  );
  if (!strange) return [];
  const detail = `that of ${strange.identity.name} is missing or not understood, so it changes no state`;
  return [warn(name, detail, 'Update ainb-tmux, in case the agent has changed.')];
}
