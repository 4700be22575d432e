import {messageOf} from '../../basics/errors';
import {ownPidOf} from '../../core/place';
import {isInTurn, type Session, type Wait} from '../../core/session';
import type {Decision, Signal} from '../../core/signal';
import {type Check, ok, warn} from '../../system/check';
import {FolderWatches} from '../../system/folder-watches';
import {logChange} from '../../system/log';
import {type AgentDriver, type DriverContext, lagMs, type Observation} from '../agent';
import {PluginLink} from '../plugin-link';
import {findSilentEnd} from './background';
import {checkModules} from './check';
import {formatDecision} from './decision';
import {
  isWaitingForPerson,
  judge,
  judgeBackground,
  parseReport,
  readSessionFile,
  type SessionFile,
  sessionFileOf,
  sessionsFolder,
  settleMs,
} from './session-file';
import {hasTeammateInPane} from './teammates';
import {findSilentPrompt, judgeRestAfterStop} from './transcript';

const fileCheckName = 'claude: session file';

function hasJustStopped({turn}: Session): boolean {
  return !!turn.heldEnd?.isUnconfirmed && Date.now() - turn.lastEventAt < lagMs;
}

export function createClaudeDriver({schedule, waitingHooks, listeners}: DriverContext): AgentDriver {
  const link = new PluginLink({listeners, schedule});
  /** By their keys. */
  let live = new Map<string, Session>();
  let teammates: Session[] = [];
  let sandboxed: Session[] = [];
  /** The pids of the processes that have had a teammate in a pane. */
  const leads = new Set<number | undefined>();
  const reports = new Map<number, SessionFile>();
  const watches = new FolderWatches((name = '') => onChange(session => name === `${ownPidOf(session)}.json`));

  /** A process with no session may be about to take one over, which only a whole pass finds. */
  function onChange(isConcerned: (session: Session) => boolean): void {
    const concerned = [...live.values()].filter(isConcerned);
    if (concerned.length === 0) schedule(settleMs);
    for (const session of concerned) schedule(hasJustStopped(session) ? 10 : settleMs, session.key);
  }

  /** Our module reports the same facts as the file, at the cost of a process for each change. */
  function readReport(session: Session): SessionFile | null {
    const report = reports.get(session.place.processes[0]?.pid ?? 0);
    if (!report) void listeners.send(session, {event: 'report-state'});
    return report ?? null;
  }

  function readStatus(session: Session): SessionFile | null {
    if (!usesFile(session)) return readReport(session);
    try {
      return readSessionFile(session);
    } catch (error) {
      logChange('claude session file', `${messageOf(error)}; hooks and the plugin's module are used instead`);
      return readReport(session);
    }
  }

  /** A lead's status is `busy` for as long as it has a teammate in a pane, even if both are idle. */
  function readOwnStatus(session: Session): SessionFile | null {
    const file = readStatus(session);
    if (hasTeammateInPane(session, teammates)) leads.add(ownPidOf(session));
    const report = file?.status === 'busy' && leads.has(ownPidOf(session)) && readReport(session);
    if (!report) return file;
    const statusUpdatedAt = Math.max(file.statusUpdatedAt, report.statusUpdatedAt);
    return {...file, statusUpdatedAt, status: report.turns === 'none' ? 'idle' : 'busy'};
  }

  function checkFiles(sessions: Session[]): Check[] {
    try {
      const files = sessions.filter(session => usesFile(session) && !session.identity.isScripted).map(readSessionFile);
      return files.some(Boolean) ? [ok(fileCheckName, 'read as expected')] : [];
    } catch (error) {
      const detail = `${messageOf(error)}; the plugin's module stands in`;
      return [warn(fileCheckName, detail, 'Update ainb-tmux, in case Claude Code has changed.')];
    }
  }

  function usesFile(session: Session): boolean {
    const pid = ownPidOf(session);
    // Sandboxes hand out the same pids, and two sessions that have one pid write into one file.
    const sharesPid = sandboxed.some(
      other => ownPidOf(other) === pid && other.place.sandbox?.space !== session.place.sandbox?.space,
    );
    // A teammate writes no file.
    return !sharesPid && !session.identity.lead && !(session.place.sandbox && listeners.has(session));
  }

  function follow(sessions: Session[]): void {
    const running = sessions.filter(ownPidOf);
    live = new Map(sessions.map(session => [session.key, session]));
    teammates = sessions.filter(({identity}) => identity.lead);
    for (const pid of leads) if (!running.some(session => ownPidOf(session) === pid)) leads.delete(pid);
    sandboxed = running.filter(({place}) => place.sandbox);
    watches.follow(running.map(sessionsFolder));
    for (const pid of reports.keys())
      if (!running.some(session => session.place.processes[0]?.pid === pid)) reports.delete(pid);
  }

  function onReport(pid: number, words: string[]): void {
    if (link.takeReport(words)) return;
    const report = parseReport(words);
    if (report && report.statusUpdatedAt >= (reports.get(pid)?.statusUpdatedAt ?? 0)) reports.set(pid, report);
    onChange(session => session.place.processes[0]?.pid === pid);
  }

  async function answer(session: Session, wait: Wait, decision: Decision, data: unknown): Promise<boolean> {
    // Yes in the pane leaves our hook running, so only the status tells that it came first. A subagent's dialog is hidden.
    const status = wait.actor === '' ? readStatus(session) : null;
    if (status?.status && !isWaitingForPerson(status) && status.statusUpdatedAt > wait.since) return false;
    return waitingHooks.reply(wait.id, formatDecision(decision, wait, data));
  }

  function observe(session: Session, {now}: Observation): Signal | null {
    if (live.has(session.key)) live.set(session.key, session);
    const file = readOwnStatus(session);
    if (!file) return null;
    const end = findSilentEnd(session, file);
    if (end) return now - session.turn.lastEventAt > lagMs ? end : null;
    const signal = judge(session, file, now);
    if (signal?.kind === 'seen-busy' && !isInTurn(session)) return findSilentPrompt(session) ?? signal;
    if (signal?.kind !== 'seen-idle' || !session.turn.heldEnd?.isUnconfirmed) return signal;
    const rest = judgeRestAfterStop(session, now - file.statusUpdatedAt);
    if (!rest) schedule(settleMs, session.key);
    return rest;
  }

  return {
    ...link.driver(),
    follow,
    observe,
    observesAlone: true,
    confirmsEnd: session => readOwnStatus(session)?.status === 'busy',
    // A watch may not see through a container's mount.
    evidenceFile: session =>
      watches.has(sessionsFolder(session)) && !session.place.sandbox ? '' : sessionFileOf(session),
    findBackground(session, now) {
      const file = session.turn.background.length > 0 && readStatus(session);
      return file ? judgeBackground(session, file, now) : null;
    },
    onReport,
    checks: sessions => [...checkFiles(sessions), ...checkModules(sessions.filter(each => !listeners.has(each)))],
    answer,
    answerObstacle(session, wait) {
      if (waitingHooks.has(wait.id)) return '';
      if (wait.actor !== '') return "This subagent's dialog is now in the pane, and must be answered there";
      return session.identity.isAttended ? 'This must be answered in the pane' : 'This must be answered in Claude Code';
    },
    close: () => watches.follow([]),
  };
}
