// Whether unread mail starts a turn.
import {byteLength, type Mail} from '../core/mail';
import {awaitsOthers, type Turn} from '../core/session';

const shortestWakingReply = 40;

type WakeReasons = Pick<Mail, 'kind' | 'body' | 'target' | 'answersAsk'>;

/** A short reply, such as "thanks", is not worth a turn, unless its receiver asked for it. */
export function deservesWake({kind, body, target, answersAsk}: WakeReasons): boolean {
  if (target.startsWith('room:')) return false;
  if (kind === 'reply') return !!answersAsk || byteLength(body) >= shortestWakingReply;
  return kind === 'ask' || kind === 'reminder';
}

type WakeFacts = {
  turn: Pick<Turn, 'state' | 'heldEnd'>;
  unread: (WakeReasons & Pick<Mail, 'hasWoken'>)[];
  canWake: boolean;
  wokenAt: number;
  intervalMs: number;
};

export type WakeVerdict = {kind: 'now' | 'no-need' | 'no-means' | 'after-turn'} | {kind: 'later'; at: number};

export function judgeWake({turn, unread, canWake, wokenAt, intervalMs}: WakeFacts, now: number): WakeVerdict {
  if (!unread.some(mail => !mail.hasWoken && deservesWake(mail))) return {kind: 'no-need'};
  if (!canWake || turn.state === 'gone') return {kind: 'no-means'};
  if (turn.state === 'blocked' || (turn.state === 'working' && !awaitsOthers(turn))) return {kind: 'after-turn'};
  const isTooSoon = now >= wokenAt && now < wokenAt + intervalMs;
  return isTooSoon ? {kind: 'later', at: wokenAt + intervalMs} : {kind: 'now'};
}
