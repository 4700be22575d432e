// Wakes Qwen through the socket of its cross-session protocol. The message is marked as not being the user's.
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import type {Origin} from '../../core/event';
import {ownPidOf} from '../../core/place';
import type {Session} from '../../core/session';
import {type Check, warn} from '../../system/check';
import {listFolder, makePrivateFolder, readBytes} from '../../system/files';
import {paths} from '../../system/paths';
import {isRunning} from '../../system/processes';
import type {MailReceipt} from '../agent';
import {anything, reader, text} from '../fields';
import {readSettings} from '../json-files';
import {configFolder} from './plan';
import {findOwnPrompt} from './transcript';

const readFields = reader({schemaVersion: anything, kind: text, sessionId: text, ipcPath: text});

/** Qwen gives its hooks a token that lets a message in without review. Each is kept until its process exits. */
const tokens = path.join(paths.home, 'qwen-tokens');
const takenWithinMs = 3000;

/** Every field is empty unless the session's process has registered in the form that we know. */
export function readRecord(session: Session): ReturnType<typeof readFields> {
  const folder = /^(\/.*)\/projects\/[^/]+\/chats\//.exec(session.identity.transcript)?.[1] ?? configFolder();
  const record = readFields(readSettings(path.join(folder, 'sessions', `${ownPidOf(session)}.json`)));
  return record.schemaVersion === 1 ? record : readFields({});
}

export function checkRecords(sessions: Session[]): Check[] {
  const strange = sessions.find(
    each => each.place.reportedPane && ownPidOf(each) && !each.identity.isScripted && readRecord(each).kind === '',
  );
  if (!strange) return [];
  const detail = `that of ${strange.identity.name} is missing or not understood, so its hooks are taken at their word`;
  return [warn('qwen: session record', detail, 'Update ainb-tmux, in case Qwen Code has changed.')];
}

function tokenFileOf({place: {processes, sandbox}}: Session): string {
  const [process] = processes;
  return process && !sandbox ? path.join(tokens, encodeURIComponent(`${process.pid}-${process.started}`)) : '';
}

export function keepToken(session: Session, {variables}: Origin): void {
  const [file, token] = [tokenFileOf(session), variables.QWEN_CODE_MESSAGING_TOKEN];
  if (!file || !token || readBytes(file)?.toString() === token) return;
  makePrivateFolder(tokens);
  fs.writeFileSync(file, token, {mode: 0o600});
}

export function dropOldTokens(): void {
  for (const name of listFolder(tokens))
    if (!isRunning(Number.parseInt(name, 10))) fs.rmSync(path.join(tokens, name), {force: true});
}

export function canSendMail(session: Session): boolean {
  const {kind, ipcPath} = readRecord(session);
  return kind === 'tui' && ipcPath !== '' && fs.existsSync(tokenFileOf(session));
}

/** The user's settings may hold or refuse the message, so it counts as taken only once it has begun a turn. */
export async function sendMail(session: Session, content: string): Promise<MailReceipt> {
  const sentAt = Date.now();
  const frames = [
    {type: 'auth', token: readBytes(tokenFileOf(session))?.toString()},
    {
      type: 'user',
      msgId: randomUUID(),
      fromName: 'ainb',
      toSessionId: session.identity.sessionId,
      message: {role: 'user', content},
    },
  ];
  const socket = net.connect(readRecord(session).ipcPath);
  socket.on('error', () => {}).end(frames.map(frame => `${JSON.stringify({msgV: 1, ...frame})}\n`).join(''));
  await once(socket.resume().unref(), 'connect');
  const isTaken = (): boolean => {
    const own = findOwnPrompt(session);
    return !!own && own.at >= sentAt && own.signal.kind === 'prompt' && content.startsWith(own.signal.text);
  };
  while (Date.now() - sentAt < takenWithinMs && !isTaken()) await delay(50);
  return isTaken;
}
