// What resuming a session takes, for a jump and for `ainb restore` alike.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {findAgent} from '../agents';
import {flagsToReplay} from '../agents/flags';
import {Problem} from '../basics/errors';
import {quoteForShell} from '../basics/text';
import type {LiveSettings} from '../config/live-config';
import type {AgentProcess} from '../core/panes';
import {type PaneRef, withPlace} from '../core/place';
import type {Session} from '../core/session';
import {findTop, readCheckout} from '../git/checkout';
import {otherCopiesOf} from '../sessions/identity/copies';
import {isHeardFrom} from '../sessions/identity/resumed';
import type {Locator} from '../sessions/observe/locator';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {findExit, progressFileOf, readProgress, removeStartFiles} from '../shell/progress';
import type {AgentCommand} from '../shell/scripts';
import {realFolder} from '../system/files';
import {expandHome, shorten} from '../system/paths';

/** The id comes from the agent, and must not be mistaken for an option. */
export function resumeCommand({identity: {agent, sessionId}}: Session): string[] | undefined {
  return /^\w[\w.:-]*$/.test(sessionId) ? (findAgent(agent)?.resume(sessionId) ?? undefined) : undefined;
}

/** What the user has agreed to: the flags that skip permissions again, and to go without those that cannot be replayed. */
export type ResumeConsent = {bypass?: boolean | undefined; dropFlags?: boolean | undefined};

/** The session's own folder or, if that has been removed, its repository's main checkout; null if there is neither. */
export function findResumeFolder({place}: Session): string | null {
  if (fs.existsSync(place.cwd)) return place.cwd;
  const isOwn = (top: string | null | undefined): boolean =>
    !!top && fs.existsSync(path.join(top, '.git')) && readCheckout(top).repository === place.repository;
  return [findTop(place.cwd), place.mainFolder].find(isOwn) ?? null;
}

/** What the user should know before a resume, beyond its flags. */
export function listResumeNotes(session: Session): string[] {
  const agent = findAgent(session.identity.agent);
  const folder = findResumeFolder(session);
  const hasMoved = folder && folder !== session.place.cwd && agent?.launch.flagsToMove;
  return [
    ...(hasMoved ? [`Its folder is gone, so it works in ${shorten(folder)}.`] : []),
    ...(agent?.launch.hidesFlags ? [`${agent.label} hides its flags, so none is replayed.`] : []),
  ];
}

/** In `resumedIn`, from just before its pane is opened. A daemon that dies then never learns which pane that is. */
const unknownPane: PaneRef = {socket: '', serverPid: 0, id: ''};

function startIdOf({key}: Session): string {
  return `resume-${createHash('sha256').update(key).digest('hex').slice(0, 16)}`;
}

/** Removes the files of a resume once its session runs again, or has been forgotten. */
export function cleanUpResumes(changes: Change[]): void {
  for (const {before, after} of changes.filter(isSessionChange))
    if (before?.resumedIn && before.turn.state === 'gone' && after?.turn.state !== 'gone')
      removeStartFiles(startIdOf(before));
}

/** Resumes sessions, and never one that runs, or that is on its way back. */
export class Resumer {
  readonly #sessionStore: SessionStore;
  readonly #locator: Locator;
  readonly #settings: LiveSettings;
  readonly #opening = new Set<string>();
  /** The panes whose program has ended. Without /proc, each look at one starts a process. */
  readonly #ended = new WeakSet<PaneRef>();

  constructor(sessionStore: SessionStore, locator: Locator, settings: LiveSettings) {
    this.#settings = settings;
    this.#sessionStore = sessionStore;
    this.#locator = locator;
  }

  /** We have resumed it, and it has neither come up nor failed. The user's shell may take any time to start. */
  isOnItsWay(session: Session): boolean {
    const {key, resumedIn, turn} = session;
    if (turn.state !== 'gone') return false;
    return this.#opening.has(key) || (!!resumedIn && resumedIn.at > turn.since && this.#stillRuns(session, resumedIn));
  }

  isComingBack(session: Session): boolean {
    return (
      this.isOnItsWay(session) ||
      otherCopiesOf(this.#sessionStore, session).length > 0 ||
      this.#locator.agentProcesses.some(process => this.#mayHaveOpened(process, session))
    );
  }

  #stillRuns(session: Session, resumedIn: PaneRef & {at: number}): boolean {
    if (this.#ended.has(resumedIn)) return false;
    const {tmux} = this.#locator;
    const id = startIdOf(session);
    const progress = readProgress(id);
    const isUnknown = resumedIn.id === unknownPane.id;
    const pane = isUnknown ? tmux.panes.find(({pid}) => pid === progress.panePid) : tmux.findPane(resumedIn);
    if (!pane) return false;
    const hasEnded = !fs.existsSync(progressFileOf(id)) || findExit(id, progress) !== null;
    if (hasEnded) this.#ended.add(resumedIn);
    return !hasEnded;
  }

  /** An agent that is not on the user's PATH has its path in `start`. */
  #withPath({identity}: Session, [program = '', ...args]: string[]): string[] {
    const [started = ''] = this.#settings.config.agents[identity.agent]?.start ?? [];
    return [path.basename(started) === program ? expandHome(started) : program, ...args];
  }

  #noteResumed(key: string, resumedIn: Session['resumedIn']): void {
    const session = this.#sessionStore.session(key);
    if (session) this.#sessionStore.put({...session, resumedIn});
  }

  /** Some agents fire no hook for a resumed session until its next prompt, so only their arguments tell. */
  #mayHaveOpened(process: AgentProcess, {identity, place}: Session): boolean {
    const {agent, args, cwd} = process;
    if (agent !== identity.agent || isHeardFrom(process, this.#sessionStore.sessions())) return false;
    const takesLatest = args.some(word => /^(--last|--continue)$/.test(word)) || args.at(-1) === '-c';
    return args.some(word => word.includes(identity.sessionId)) || (takesLatest && cwd === realFolder(place.cwd));
  }

  /** Throws if it cannot be resumed. */
  programFor(session: Session, {bypass = false, dropFlags}: ResumeConsent): AgentCommand {
    const {identity, place, turn, launch} = session;
    const {name} = identity;
    const argv = resumeCommand(session);
    if (turn.state !== 'gone') throw new Problem(`${name} is still running.`, 'Jump to it instead.');
    if (!argv) throw new Problem(`${name} cannot be resumed.`, 'Start it again yourself.');
    if (place.sandbox)
      throw new Problem(
        `${name} ran in a sandbox, and is not resumed outside it.`,
        `Start the sandbox, and run there: ${argv.join(' ')}`,
      );
    const rules = findAgent(identity.agent)?.launch;
    const cwd = findResumeFolder(session);
    const toMove = cwd === place.cwd ? [] : cwd && rules?.flagsToMove?.(cwd);
    if (!cwd || !toMove)
      throw new Problem(
        `The folder ${place.cwd} no longer exists${cwd ? `, and ${identity.agent} goes on with the conversation only there` : ''}.`,
        cwd
          ? `Run \`git worktree add ${quoteForShell(place.cwd)}\` in ${cwd}, then resume.`
          : 'Restore it, then resume.',
      );
    if (launch.omittedFlags.length > 0 && !dropFlags)
      throw new Problem(
        `${name} ran with ${launch.omittedFlags.join(', ')}, which cannot be replayed and may have limited it.`,
        `Add --drop-flags to resume it without, or run it yourself: ${argv.join(' ')}`,
      );
    if (this.isComingBack(session))
      throw new Problem(`${name} is being resumed already.`, 'Give it a moment, or see its pane.');
    const [program = '', ...words] = this.#withPath(session, argv);
    const flags = [...(rules ? flagsToReplay(rules, launch, bypass) : []), ...toMove];
    const resume = {agent: identity.agent, program, flags, words};
    return {
      id: startIdOf(session),
      cwd,
      argv: [program, ...flags, ...words],
      variables: launch.variables,
      resume,
    };
  }

  /** `open` runs the program in a pane, and returns once tmux has been read again. */
  async resume<Opened extends PaneRef>(
    given: Session,
    consent: ResumeConsent,
    open: (program: AgentCommand) => Promise<Opened | undefined>,
  ): Promise<Opened> {
    const {key, identity} = given;
    const program = this.programFor(this.#sessionStore.session(key) ?? given, consent);
    const at = Date.now();
    this.#opening.add(key);
    try {
      removeStartFiles(program.id);
      this.#noteResumed(key, {...unknownPane, at});
      const pane = await open(program);
      if (!pane) throw new Problem(`${identity.agent} ended at once.`, `Run it yourself in ${program.cwd} to see why.`);
      const {socket, serverPid, id} = pane;
      this.#noteResumed(key, {socket, serverPid, id, at});
      if (program.cwd !== given.place.cwd)
        this.#sessionStore.update(key, moved => withPlace(moved, {cwd: program.cwd, ...readCheckout(program.cwd)}));
      return pane;
    } finally {
      this.#opening.delete(key);
    }
  }
}
