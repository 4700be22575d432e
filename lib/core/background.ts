// Work that goes on beside a session's turns, such as a development server. It does not keep a turn from ending.

import {excerpt, formatAge} from '../basics/text';
import {type BackgroundWork, type ReportedWork, type Session, withTurn} from './session';

/** Work that a turn has just started often ends soon and makes the agent reply again, so that turn's alert is delayed. */
const alertHoldMs = 60_000;

const mostKept = 20;

/** An agent takes prompts while these three kinds run, but waits for any other kind, such as a subagent. */
export function isAwaited({kind}: ReportedWork): boolean {
  return !['shell', 'monitor', 'schedule'].includes(kind);
}

export function shellWork(id: string, command: string): ReportedWork {
  return {id, kind: 'shell', description: command, nextAt: null};
}

/** `running` replaces the whole list. */
export function noteBackground(session: Session, running: ReportedWork[] | undefined): Session {
  if (!running) return session;
  const known = session.turn.background;
  const background = running.slice(-mostKept).map(({id, kind, description, nextAt}): BackgroundWork => {
    const earlier = known.find(work => work.id === id);
    return {
      id,
      kind,
      description: earlier?.description ?? excerpt(description, 120),
      nextAt,
      isNew: earlier?.isNew ?? true,
    };
  });
  return JSON.stringify(background) === JSON.stringify(known) ? session : withTurn(session, {background});
}

export function changeBackground(
  session: Session,
  {started, ended}: {started?: ReportedWork; ended?: string},
): Session {
  const others = session.turn.background.filter(({id}) => id !== ended && id !== started?.id);
  return noteBackground(session, started ? [...others, started] : others);
}

/** Called as a turn starts, when no running work is new any more. */
export function ageBackground(session: Session): Session {
  return withTurn(session, {background: session.turn.background.map(work => ({...work, isNew: false}))});
}

export function holdAlertForNewWork(session: Session): Session {
  const {item, turn} = session;
  if (turn.state !== 'done' || item?.closed !== null || item.alertsAt) return session;
  const hasStartedWork = turn.background.some(work => work.isNew && !isAwaited(work));
  return hasStartedWork ? {...session, item: {...item, alertsAt: item.openedAt + alertHoldMs}} : session;
}

/** A row's text: the name of the only job, or a count of several. */
export function summarizeBackground(all: ReportedWork[]): string {
  const [work, other] = all;
  if (!work) return '';
  if (!other) return `${work.kind === 'schedule' ? 'scheduled' : 'running'}: ${excerpt(work.description, 24)}`;
  const scheduled = all.filter(({kind}) => kind === 'schedule').length;
  const running = all.length - scheduled;
  return [running > 0 && `${running} running`, scheduled > 0 && `${scheduled} scheduled`].filter(Boolean).join(', ');
}

export function describeWork({kind, description, nextAt}: ReportedWork, now: number): string {
  if (kind !== 'schedule') return `Running in the background: ${description}`;
  return `Scheduled${nextAt && nextAt > now ? `, in ${formatAge(nextAt - now)}` : ''}: ${description}`;
}
