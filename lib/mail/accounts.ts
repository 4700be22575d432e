import path from 'node:path';
import {isScript} from '../agents/guard';
import {nameProgram} from '../agents/programs';
import {Problem} from '../basics/errors';
import {withPlace} from '../core/place';
import {type Session, scriptAgent, sessionKey, withIdentity, withTurn} from '../core/session';
import {ownEvent} from '../protocol/envelope';
import type {Who} from '../protocol/requests/declare';
import type {Locator} from '../sessions/observe/locator';
import type {Tracker} from '../sessions/observe/tracker';
import type {Recorder} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, prepareLookup, processes} from '../system/processes';
import type {Directory} from './directory';
import {type Author, identify} from './identify';

type AccountParts = {
  sessionStore: SessionStore;
  recorder: Recorder;
  tracker: Tracker;
  locator: Locator;
  directory: Directory;
};

/** Finds the session for which a mail command runs. A program that is no agent is given a session of its own. */
export class Accounts {
  readonly #parts: AccountParts;

  constructor(parts: AccountParts) {
    this.#parts = parts;
  }

  /** Returns null for the user. */
  whoIs(who: Who): Promise<Session | null> | Session {
    return who.sid === '' ? this.#findByProcess(who) : this.#findByName(who);
  }

  /** Unlike `whoIs`, it opens no mailbox. A caller that cannot be identified may be any agent. */
  async mayBeAgent(who: Who): Promise<boolean> {
    const caller = await this.#identify(who).catch(() => null);
    return !caller || (caller.kind === 'session' && !isScript(caller.session.identity));
  }

  async #identify({pid, hints, via}: Who): Promise<Author> {
    const {tracker, locator, directory} = this.#parts;
    // The command's pane may be newer than the last snapshot.
    if (pid > 0) await tracker.refresh(false);
    const ancestors = pid > 0 ? ancestry(pid, await prepareLookup()) : [];
    return identify(directory.live(), locator.tmux.panes, {ancestors, hints, via});
  }

  async #findByProcess(who: Who): Promise<Session | null> {
    const author = await this.#identify(who);
    if (author.kind === 'user') return null;
    const session = author.kind === 'program' ? await this.#openMailboxOf(author.process) : author.session;
    if (who.via !== 'mcp' || !isScript(session.identity)) return session;
    const marked = withIdentity(session, {usesMcp: true});
    this.#parts.sessionStore.put(marked);
    return marked;
  }

  /** An id that nobody has becomes a new session, if a folder is given with it. */
  #findByName({sid, cwd}: Who): Session {
    const {sessionStore, directory} = this.#parts;
    const known = directory.findSession(sid);
    // A script fires no events, so only its use of the mailbox keeps it from expiring.
    if (known?.identity.agent === scriptAgent && Date.now() - known.turn.since > 3_600_000)
      sessionStore.put(withTurn(known, {since: Date.now()}));
    if (known) return sessionStore.session(known.key) ?? known;
    if (cwd === '')
      throw new Problem(`No session is called ${sid}.`, 'Add --cwd DIR to make one, or see `ainb mail who`.');
    return this.#openMailbox(sid, cwd, path.basename(cwd));
  }

  #openMailbox(sessionId: string, cwd: string, project: string): Session {
    const {recorder, sessionStore} = this.#parts;
    recorder.record([ownEvent({agent: scriptAgent, sessionId, cwd, project}, 'SessionStart', {})]);
    const session = sessionStore.session(sessionKey(scriptAgent, sessionId, cwd));
    if (!session) throw new Error('its mailbox could not be made');
    return session;
  }

  /** An unknown program's session is named after it, and lasts as long as it runs. */
  async #openMailboxOf({pid, started, argv}: ProcessInfo): Promise<Session> {
    const cwd = (await processes.foldersOf([pid])).get(pid) ?? '';
    const session = withPlace(this.#openMailbox(`${pid}-${started}`, cwd, nameProgram(argv)), {
      processes: [{pid, started}],
    });
    this.#parts.sessionStore.put(session);
    return session;
  }
}
