import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {readBytes, unlessMissing} from '../../system/files';
import type {ProcessInfo} from '../../system/process-reader';
import type {Viewers} from '../agent';
import {listOf, reader, text} from '../fields';
import {readSettings} from '../json-files';
import {argumentsOf} from '../programs';
import {configFolder} from './plan';
import {fileText, readSessionFile, type SessionFile, sessionsFolder} from './session-file';

// A session that is sent to the background goes on under a new id, in a process of Claude Code's own daemon. That
// daemon is a child of whichever pane first needed it, so the process tree does not tell where the session is shown.

export const program = /(^|\/)claude(\.exe| bg-spare)?$|\/claude\/versions\/[\d.]+$|\/claude-code\/cli\.js$/;

const readJob = reader({respawnFlags: v.optional(listOf(text))});

function readAllFiles(): Map<number, SessionFile> {
  const folder = path.join(configFolder(), 'sessions');
  const names = (unlessMissing(() => fs.readdirSync(folder)) ?? []).filter(name => /^\d+\.json$/.test(name));
  return new Map(
    names.flatMap(name => {
      const result = v.safeParse(fileText, readBytes(path.join(folder, name))?.toString());
      return result.success ? [[Number.parseInt(name, 10), result.output]] : [];
    }),
  );
}

/** `claude attach` takes a job's id, or a part of its name if that fits only one job. */
function findAttached(all: ProcessInfo[], files: SessionFile[]): Map<string, number> {
  const jobs = files.filter(({jobId, spare}) => jobId !== '' && !spare);
  return new Map(
    all.flatMap(({pid, argv}) => {
      const [command, ...words] = argumentsOf(argv, program) ?? [];
      const wanted = command === 'attach' && words.find(word => !word.startsWith('-'))?.toLowerCase();
      if (!wanted) return [];
      const byId = jobs.filter(({jobId}) => jobId.startsWith(wanted) || wanted.startsWith(jobId));
      const [job, other] = byId.length > 0 ? byId : jobs.filter(({name}) => name.toLowerCase().includes(wanted));
      return job && !other ? [[job.jobId, pid]] : [];
    }),
  );
}

export function findViewers(all: ProcessInfo[]): Viewers {
  const files = readAllFiles();
  const parked = [...files].filter(([, file]) => file.parkedJobId !== '');
  const attached = findAttached(all, [...files.values()]);
  return {
    pids: new Set(parked.map(([pid]) => pid)),
    viewerOf(line) {
      const pid = line[0]?.pid ?? 0;
      if (!line.some(({argv}) => argv.includes('--bg-pty-host'))) return pid;
      const jobId = files.get(pid)?.jobId ?? '';
      return attached.get(jobId) ?? parked.find(([, file]) => file.parkedJobId === jobId)?.[0];
    },
  };
}

function readQuietly(session: Session): SessionFile | null {
  try {
    return session.identity.isScripted ? null : readSessionFile(session);
  } catch {
    // The driver reports a file that cannot be read.
    return null;
  }
}

export function isInBackground(session: Session): boolean {
  return readQuietly(session)?.kind === 'bg';
}

/** A background session runs in a worker that was started before it, so its flags are only in its job's file. */
export function findJobFlags(session: Session): string[] | undefined {
  const jobId = readQuietly(session)?.jobId;
  const file = jobId && path.resolve(sessionsFolder(session), '../jobs', path.basename(jobId), 'state.json');
  return file ? readJob(readSettings(file)).respawnFlags : undefined;
}

/** A worker that is kept ready fires SessionStart like any session, though nobody has begun it. */
export function endIfSpare(session: Session, file = readQuietly(session)): Signal | null {
  const {identity, turn} = session;
  const isSpare = file?.spare && [undefined, identity.sessionId].includes(file.sessionId);
  return isSpare && turn.prompt === '' && turn.state === 'idle'
    ? {kind: 'end', isReplaced: true, successor: null}
    : null;
}

/** The end of a session whose process has left it, which fires no SessionEnd, or of one that nobody has begun. */
export function findSilentEnd(session: Session, file: SessionFile): Signal | null {
  if (file.sessionId !== undefined && file.sessionId !== session.identity.sessionId)
    return {kind: 'end', isReplaced: true};
  if (file.parkedJobId !== '') return {kind: 'end', isReplaced: true, successor: {idPrefix: file.parkedJobId}};
  return endIfSpare(session, file);
}
