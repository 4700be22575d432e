// What the transcript's last entries say of a turn that fired no hook.
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {lagMs} from '../agent';
import {readLastEntries} from '../json-files';
import {format, readUnanswered} from './conversation';

const userEntry = /^\{"parentUuid":[^{]*"type":"user"/;

/** The prompt with which something other than a person, such as a teammate, has begun a turn since the last hook. */
export function findSilentPrompt({identity, place, turn}: Session): Signal | null {
  const prompt = readLastEntries(identity.transcript, userEntry)
    .flatMap(entry => format.read(entry, place.cwd) ?? [])
    .at(-1);
  const isNew = prompt?.cause && (prompt.at ?? 0) > Math.max(turn.lastEventAt, turn.promptAt);
  return isNew ? {kind: 'prompt', text: prompt.text, byPerson: false, cause: prompt.cause} : null;
}

/**
 * What it means that Claude Code rests after a Stop. If the user pressed Esc since, as in a turn that a Stop hook sent
 * back, the reply before it is no result. Entries are written some 100 ms late, so the last may be an earlier turn's.
 * Returns null while the transcript has yet to say how a turn that was sent back has ended.
 */
export function judgeRestAfterStop({identity, turn}: Session, restedMs: number): Signal | null {
  const last = readUnanswered(readLastEntries(identity.transcript, /"type":"(user|assistant)"/));
  if (last?.text.startsWith('[Request interrupted by user') && last.at >= turn.lastEventAt) return {kind: 'interrupt'};
  return last?.text.startsWith('Stop hook feedback:') && restedMs < lagMs ? null : {kind: 'seen-idle'};
}
