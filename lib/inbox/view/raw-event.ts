import {formatTime} from '../../basics/time';
import type {Detail} from '../../protocol/data/snapshot';
import type {State} from '../model/state';
import {shortenPath} from './paths';

function formatPayload(payload: string): string {
  try {
    return JSON.stringify(JSON.parse(payload), null, 2);
  } catch {
    // Another program may have stored plain text.
    return payload;
  }
}

export function rawEventLines(state: State, event: NonNullable<Detail['event']>): string[] {
  return [
    `event    ${event.raw_event}`,
    `time     ${formatTime(event.ts)}`,
    `agent    ${event.agent}`,
    `session  ${event.session_id}`,
    `cwd      ${shortenPath(event.cwd, state)}`,
    '',
    ...(event.truncated ? ['The payload was over 256 KiB, so long strings were cut.'] : []),
    ...formatPayload(event.payload).split('\n'),
  ];
}
