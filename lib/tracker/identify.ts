import {Problem} from '../core/errors';
import type {Session} from '../core/session';
import {hosts} from '../hosts';
import type {ProcessInfo} from '../system/process-reader';

/**
 * The session that a command runs in; null outside any agent. The nearest agent among its ancestors decides, since
 * variables are inherited and go stale. `hints` are session ids from its environment, which tell apart the sessions
 * that share a process.
 */
export function identify(live: Session[], ancestors: ProcessInfo[], hints: string[]): Session | null {
  const hinted = live.filter(session => session.sessionId !== '' && hints.includes(session.sessionId));
  for (const ancestor of ancestors) {
    const host = hosts.find(candidate => candidate.roleOf(ancestor.argv));
    const own = live.filter(({processes, isShared}) => !isShared && processes[0]?.pid === ancestor.pid);
    if (!host && own.length === 0) continue;
    const latest = own.sort((a, b) => b.lastEventAt - a.lastEventAt)[0];
    const session = hinted.find(each => own.includes(each)) ?? latest ?? hinted.find(({agent}) => agent === host?.id);
    if (session) return session;
    // Its mail must not go out in the user's name.
    throw new Problem(
      `This runs inside a ${host?.label} session that ainb does not know.`,
      `Run \`ainb install --${host?.id}\`. ${host?.connectAdvice}`,
    );
  }
  return hinted[0] ?? null;
}
