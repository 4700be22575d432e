import {type Check, ok, warn} from '../../core/check';
import type {Session} from '../../core/session';
import {type Signal, turnEnd} from '../../core/signal';
import type {Link, LinkContext, Observation} from '../host';
import {promptThroughListener} from '../listener';
import {isInTurn, lagMs, PaneWatch, type Sight} from '../pane-watch';
import {type Entry, findReply, findTurnEnd, isAllAnswered, readLog} from './log';

const logCheckName = 'copilot: session log';

/** The footer is the line below the input box. A dialog takes the place of both. */
export function readFooter(screen: string): Sight {
  const [rule = '', footer = ''] = screen.trimEnd().split('\n').slice(-2);
  if (!rule.startsWith('───')) return null;
  if (/\bWorking\b.*\besc\b/.test(footer)) return 'busy';
  return /\b(Interactive|Plan|Autopilot) · /.test(footer) && !/\besc\b/.test(footer) ? 'idle' : null;
}

/** An error that is the last thing above the input box. */
export function findError(screen: string): string {
  const last = screen.split('\n').findLast(line => /^ [●❯✗] /.test(line)) ?? '';
  return /^ ✗ (.*?)[\s┃]*$/.exec(last)?.[1] ?? '';
}

function judgeLog(entries: Entry[]): Check {
  return entries.length > 0
    ? ok(logCheckName, 'read as expected')
    : warn(logCheckName, "not understood; the pane's text stands in", 'Update ainb-tmux, in case Copilot has changed.');
}

export function linkCopilot({listeners}: LinkContext): Link {
  const watch = new PaneWatch(async ({readScreen}) => readFooter(await readScreen()));
  let logCheck: Check | null = null;

  async function observe(session: Session, observation: Observation): Promise<Signal | null> {
    if (!isInTurn(session)) return null;
    const isEnding = session.held?.background;
    if (session.processes.length === 0) return isEnding ? turnEnd('') : null;
    const entries = readLog(session);
    if (isEnding) {
      const reply = findReply(session, entries);
      if (!reply && observation.now - session.lastEventAt < lagMs) return null;
      logCheck = judgeLog(entries);
      return turnEnd(reply);
    }
    const end = findTurnEnd(session, entries);
    if (end) return end;
    const isAskingPermission = session.state === 'blocked' && session.waits.every(({kind}) => kind === 'permission');
    if (isAskingPermission && isAllAnswered(entries, session.since)) return {kind: 'seen-busy'};
    // Esc before the model's first word takes the prompt out of the log, and leaves no entry.
    const sight = await watch.see(session, observation);
    if (sight === 'busy') return session.state === 'blocked' ? {kind: 'seen-busy'} : null;
    if (sight !== 'idle') return null;
    const error = entries.length === 0 && findError(await observation.readScreen());
    return error ? {kind: 'fail', summary: error} : {kind: 'seen-idle'};
  }

  return {
    follow: sessions => watch.follow(sessions),
    observe,
    checks: () => (logCheck ? [logCheck] : []),
    ...promptThroughListener(listeners),
  };
}
