// How Codex's rollout files lead to one another. A fork, a side conversation and a rewind each begin a new file.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type {Lead} from '../../core/helpers';
import type {Session} from '../../core/session';
import {listFolder} from '../../system/files';
import {reader, shape, text} from '../fields';
import {readFirstEntry} from '../json-files';

const readMeta = reader({
  payload: shape({
    thread_source: text,
    forked_from_id: text,
    history_base: shape({thread_id: text, end_byte_offset: v.fallback(v.number(), 0)}),
  }),
});

function sessionsFolderOf(rollout: string): string {
  return path.resolve(rollout, '../../../..');
}

export function findLead(rollout: string): Lead | undefined {
  const {thread_source: source, forked_from_id: sessionId} = readMeta(readFirstEntry(rollout)).payload;
  return source === 'tui_side_chat' ? {sessionId, kind: 'side conversation', name: ''} : undefined;
}

/** The file in which a thread that was rewound just now goes on; empty if there is none. */
export function findRewound({identity: {transcript, sessionId}}: Session, now: number): string {
  const date = new Date(now);
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(part => `${part}`.padStart(2, '0'));
  const folder = path.join(sessionsFolderOf(transcript), ...day);
  const names = listFolder(folder).filter(name => name.includes(`-${sessionId}_`) && name > path.basename(transcript));
  const newest = names.sort().at(-1);
  return newest ? path.join(folder, newest) : '';
}

/** The file that holds what came before this one, up to the offset `end`. */
export async function findEarlier(rollout: string): Promise<{file: string; end: number} | null> {
  const {thread_id: id, end_byte_offset: end} = readMeta(readFirstEntry(rollout)).payload.history_base;
  if (id === '') return null;
  const folder = sessionsFolderOf(rollout);
  const name = (await fs.promises.readdir(folder, {recursive: true})).find(each => each.endsWith(`${id}.jsonl`));
  const file = name && path.join(folder, name);
  return file && file !== rollout ? {file, end} : null;
}
