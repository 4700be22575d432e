import {isInTurn, type Session, type Stall} from '../../core/session';
import {plainRequest, type Signal, turnEnd, waitOn} from '../../core/signal';
import {type Check, ok, warn} from '../../system/check';
import {type AgentDriver, type DriverContext, goalPauseMs, lagMs, type Observation, type PaneState} from '../agent';
import {PluginLink} from '../plugin-link';
import {permissionRequest} from '../requests';
import {answerThrough} from './answer';
import {
  findPermissions,
  findReply,
  findSteers,
  findTurnEnd,
  isKeptByStopHook,
  isOnAutopilot,
  isReportDue,
  isSentBackWith,
  type LogEntry,
  logOf,
  mayShowMoreThanLog,
  readLog,
} from './log';

const logCheckName = 'copilot: session log';

/** A subagent's report usually starts its turn within a second. One that has not by now never will. */
const longestReportMs = 10_000;

/** A form from an MCP server fires no hook. Its group is the server's name. */
const form = /^ (.+) needs information\.\n(?:.*\n)+ enter accept .*\n─+\s*$(?![\s\S])/m;

/** The footer is the line below the input box. A dialog takes the place of both. */
function readFooter(screen: string): PaneState {
  if (/│ Do you want to .*\n(?:│.*\n)+╰─+╯\s*$/.test(screen) || form.test(screen)) return 'blocked';
  const [rule = '', footer = ''] = screen.trimEnd().split('\n').slice(-2);
  if (!rule.startsWith('───')) return null;
  if (/\bWorking\b.*\besc\b/.test(footer)) return 'working';
  // One Esc too many brings this up.
  if (footer.trimStart().startsWith('esc again to clear input')) return 'idle';
  return /\b(Interactive|Plan|Autopilot) · /.test(footer) && !/\besc\b/.test(footer) ? 'idle' : null;
}

/** How much of the model's reply has come, as the footer gives it. */
function readReceived(screen: string): string {
  return /\bWorking · ([\d.]+ \w*B)\b.*\s*$/.exec(screen)?.[1] ?? '';
}

/** An error that is the last thing above the input box. */
export function findError(screen: string): string {
  const last = screen.split('\n').findLast(line => /^ [●❯✗] /.test(line)) ?? '';
  return /^ ✗ (.*?)[\s┃]*$/.exec(last)?.[1] ?? '';
}

function unannouncedWait(entry: LogEntry | undefined): Signal {
  const command = entry?.data.permissionRequest.fullCommandText;
  if (command) return waitOn(permissionRequest('bash', {command}, ''));
  const {kind, fileName} = entry?.data.promptRequest ?? {};
  const writes = kind === 'write' && typeof fileName === 'string' ? [fileName] : [];
  return waitOn({...permissionRequest('', {}, ''), acts: {writes}});
}

function findForm(screen: string): Signal | null {
  const server = form.exec(screen)?.[1];
  return server ? waitOn(plainRequest('question', `${server} needs information`)) : null;
}

function judgeLog(entries: LogEntry[]): Check {
  return entries.length > 0
    ? ok(logCheckName, 'read as expected')
    : warn(logCheckName, "not understood; the pane's text stands in", 'Update ainb-tmux, in case Copilot has changed.');
}

export function createCopilotDriver({listeners, schedule}: DriverContext): AgentDriver {
  const link = new PluginLink({listeners, schedule});
  /** What had been received at each stall's last failed attempt. */
  const failures = new WeakMap<Stall, {eventId: string; received: string}>();
  let logCheck: Check | null = null;

  /** No event tells that an attempt has succeeded, and the pause before the next may be of any length. */
  async function followStall({turn}: Session, {readScreen}: Observation): Promise<Signal | null> {
    if (!turn.stall) return null;
    const received = readReceived(await readScreen());
    const failure = failures.get(turn.stall);
    if (failure?.eventId !== turn.lastEventId) failures.set(turn.stall, {eventId: turn.lastEventId, received});
    else if (received !== '' && received !== failure.received) return {kind: 'stall-end'};
    return {kind: 'stall', ...turn.stall};
  }

  /** True if Copilot may still go on by itself. The next look is then scheduled. */
  function isPausing(session: Session, entries: LogEntry[], now: number): boolean {
    const {heldEnd, lastEventAt} = session.turn;
    if (!heldEnd) return false;
    const pauseMs = isReportDue(session) ? longestReportMs : isOnAutopilot(entries) ? goalPauseMs : 0;
    const leftMs = lastEventAt + pauseMs - now;
    if (leftMs > 0) schedule(leftMs);
    return leftMs > 0;
  }

  async function observe(session: Session, observation: Observation): Promise<Signal | null> {
    if (!isInTurn(session)) return null;
    const isEnding = session.turn.heldEnd?.background;
    if (session.place.processes.length === 0) return isEnding ? turnEnd('') : null;
    const entries = readLog(session);
    if (isEnding && !isKeptByStopHook(session)) {
      // While a subagent runs, the end stays held in any case.
      if (session.turn.subagents.length === 0 && isPausing(session, entries, observation.now)) return null;
      const reply = findReply(entries, session.turn.promptAt);
      // The count cannot wait for a slow log. Whoever wants the reply then waits for it in reports/logged-reply.ts.
      if (!reply && observation.now - session.turn.lastEventAt < lagMs) return null;
      logCheck = judgeLog(entries);
      return turnEnd(reply);
    }
    const end = findTurnEnd(session, entries);
    if (end) return end;
    const isBlocked = session.turn.state === 'blocked';
    const {unanswered, answeredAt} = findPermissions(entries);
    const [request] = unanswered;
    const isAskingPermission = isBlocked && session.turn.waits.every(({kind}) => kind === 'permission');
    if (isAskingPermission && !request && answeredAt >= session.turn.since) return {kind: 'seen-busy'};
    // Esc before the model's first word takes the prompt out of the log, and leaves no entry.
    const shown = await observation.readSteady(async () => readFooter(await observation.readScreen()));
    // On a busy machine, a dialog is drawn long after it is announced.
    if (shown === 'working') return isBlocked && !request ? {kind: 'seen-busy'} : null;
    if (shown === 'blocked' && !isBlocked)
      return (
        findForm(await observation.readScreen()) ?? (request || entries.length === 0 ? unannouncedWait(request) : null)
      );
    const hasRested = session.turn.heldEnd?.isUnconfirmed && observation.now - session.turn.lastEventAt > 2 * lagMs;
    if ((shown !== 'idle' && !hasRested) || isPausing(session, entries, observation.now)) return null;
    const error = entries.length === 0 && findError(await observation.readScreen());
    return error ? {kind: 'fail', summary: error} : {kind: 'seen-idle'};
  }

  return {
    observe: async (session, observation) => (await observe(session, observation)) ?? followStall(session, observation),
    attribute(session, signal) {
      const isSentBack = signal.kind === 'prompt' && signal.byPerson && isSentBackWith(session, signal.text);
      return isSentBack ? {kind: 'continue'} : signal;
    },
    // The end of its last subagent starts a turn.
    confirmsEnd: ({turn, place}) => turn.subagents.length > 0 && !!place.reportedPane,
    findSteers,
    evidenceFile: logOf,
    dependsOnScreen: session =>
      session.turn.state === 'working' && session.place.processes.length > 0 && mayShowMoreThanLog(session),
    checks: () => (logCheck ? [logCheck] : []),
    ...link.driver(),
    ...answerThrough(link, listeners),
  };
}
