// The figures that are known of a session, in words.

import {formatAge, plural} from '../../basics/text';
import {formatTime} from '../../basics/time';
import type {ChangeCount} from '../../core/changes';
import type {Row} from '../../core/rows';
import {type Line, span, styles} from './cells';
import {describeStanding} from './landing';

export function countLines({added, removed}: Pick<ChangeCount, 'added' | 'removed'>): Line {
  return [span(`+${added}`, styles.green), span(' '), span(`-${removed}`, styles.red)];
}

export function countChanges(changes: ChangeCount): Line {
  return [span(`${plural(changes.files, 'file')} `, styles.dim), ...countLines(changes)];
}

/** With the date only if that is not today's. */
export function formatMoment(time: number, now: number): string {
  const [day, clock = ''] = formatTime(time).split(' ');
  return formatTime(now).startsWith(`${day} `) ? clock : `${day} ${clock}`;
}

export function describeFacts({facts, changes, base, landing: {standing}}: Row, now: number): string[] {
  const {model, contextPercent, costUsd, limit} = facts;
  const resetsAt = limit?.resetsAt;
  const reset = resetsAt ? `, resets ${formatMoment(resetsAt, now)} (in ${formatAge(resetsAt - now)})` : '';
  return [
    model,
    contextPercent !== null && `context ${Math.round(contextPercent)}%`,
    costUsd !== null && `$${costUsd.toFixed(2)}`,
    // After its reset, the figure is no longer true.
    limit && (resetsAt ?? now) >= now && `limit ${Math.round(limit.percent)}%${reset}`,
    !!changes?.files && `${plural(changes.files, 'file')} +${changes.added} -${changes.removed}`,
    !!changes?.unsure && `${plural(changes.unsure, 'filtered file')} may have changed`,
    standing && standing.ahead + standing.behind + Number(standing.isMerged) > 0
      ? describeStanding(standing)
      : base && `from ${base}`,
  ].filter(fact => typeof fact === 'string');
}
