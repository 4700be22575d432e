// What the transcript's last entries say of a turn that fired no hook.
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {readLastEntries} from '../json-files';
import {format} from './conversation';

const userEntry = /^\{"parentUuid":[^{]*"type":"user"/;

/** The prompt with which something other than a person, such as a teammate, has begun a turn since the last hook. */
export function findSilentPrompt({identity, place, turn}: Session): Signal | null {
  const prompt = readLastEntries(identity.transcript, userEntry)
    .flatMap(entry => format.read(entry, place.cwd) ?? [])
    .at(-1);
  const isNew = prompt?.cause && (prompt.at ?? 0) > Math.max(turn.lastEventAt, turn.promptAt);
  return isNew ? {kind: 'prompt', text: prompt.text, byPerson: false, cause: prompt.cause} : null;
}

export function wasInterrupted({identity}: Session): boolean {
  const last = readLastEntries(identity.transcript, userEntry).at(-1);
  return JSON.stringify(last ?? '').includes('"text":"[Request interrupted by user');
}
