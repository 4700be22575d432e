import type {Archive} from '../archive/archive';
import type {ArchiveEntry} from '../archive/entry';
import {explain, Problem} from '../basics/errors';
import type {LiveSettings} from '../config/live-config';
import type {Resumer} from '../control/resume';
import {isWithin, type Pane} from '../core/panes';
import {isSamePane} from '../core/place';
import {findDuePrompt} from '../core/prompts';
import {reduce} from '../core/reducer';
import {titleOfSession} from '../core/rows';
import {isInTurn, type Session} from '../core/session';
import {findGitFolders} from '../git/checkout';
import {findCommit, openGit} from '../git/command';
import {readLock} from '../git/worktrees';
import type {Finished} from '../protocol/data/archived';
import type {FinishPlan} from '../protocol/data/snapshot';
import {listHelpers} from '../sessions/list/helpers';
import {isListed} from '../sessions/list/rows';
import type {Locator} from '../sessions/observe/locator';
import {showsDialog} from '../sessions/observe/screen-states';
import type {SessionStore} from '../sessions/record/session-store';
import {realFolder} from '../system/files';
import {limitTo} from '../system/limit';
import {shorten} from '../system/paths';
import type {Servers} from '../tmux/servers';
import {closeAgent, findOwnPane} from './closing';
import {listObstacles, planForPane, planForWorktree, refuse, reportOnPane, reportOnWorktree} from './finish-words';
import {findOccupants, type Occupants} from './occupants';
import type {Restorer} from './restorer';
import {type Survey, surveyWorktree} from './unsaved-work';
import {adoptHalfMade, findOwnWorktree, type Worktree} from './worktrees';

type FinishParts = {
  sessionStore: SessionStore;
  settings: LiveSettings;
  locator: Locator;
  servers: Servers;
  resumer: Resumer;
  restorer: Restorer;
  archive: Archive;
  /** The ids of the starts that are still making a worktree or a window. */
  startsUnderWay: Set<string>;
  catchUp: () => Promise<void>;
};

export type FinishOrder = {
  key: string;
  /** Go on although the worktree has work that is not merged, or programs run in it. */
  isDiscarding: boolean;
  /** The command that asks; 0 for the inbox. */
  callerPid: number;
  mayRemove: (worktree: Worktree) => boolean;
};

/** `worktree` is null if there is none to archive; `keptFor` then names whoever still needs one of ours. */
type Targets = {session: Session; pane: Pane | null; worktree: Worktree | null; keptFor: string};

function checkUnlocked({top}: Worktree): void {
  const reason = readLock(findGitFolders(top).own);
  if (reason !== null)
    throw new Problem(
      `${shorten(top)} is locked${reason && ` (${reason})`}, so nothing was done.`,
      'Run `git worktree unlock .` there, and finish again.',
    );
}

async function listKeptBranches({worktree}: ArchiveEntry): Promise<string[]> {
  if (!worktree) return [];
  const git = await openGit(worktree.repository);
  const kept: string[] = [];
  for (const {name} of worktree.branches) if (await findCommit(git, `refs/heads/${name}`)) kept.push(name);
  return kept;
}

/** Ends an agent, and moves its row to the archive, together with its worktree if we made that. */
export class Finisher {
  readonly #parts: FinishParts;
  /** One at a time, so that of two agents in one worktree the second archives it. */
  readonly #inTurn = limitTo(1);

  constructor(parts: FinishParts) {
    this.#parts = parts;
  }

  async plan(key: string): Promise<FinishPlan> {
    const order = {key, isDiscarding: false, callerPid: 0, mayRemove: () => true};
    const targets = await this.#findTargets(order);
    const {session, pane, worktree, keptFor} = targets;
    const survey = worktree && (await surveyWorktree(worktree));
    const occupants = await this.#findOccupants(targets, order);
    const steps = [
      ...planForPane(pane, occupants),
      ...(survey ? planForWorktree(survey, this.#parts.settings.config.worktrees.archive_days) : []),
      ...(keptFor ? [`Keep the worktree, which ${keptFor} is using`] : []),
      ...(pane || worktree ? [] : ['Take it off the list']),
    ];
    return {title: titleOfSession(session), steps, obstacles: listObstacles(survey, occupants)};
  }

  finish(order: FinishOrder): Promise<Finished> {
    return this.#inTurn(() => this.#finish(order));
  }

  async #finish(order: FinishOrder): Promise<Finished> {
    const {servers, catchUp} = this.#parts;
    const named = await this.#findTargets(order);
    const title = titleOfSession(named.session);
    const before = named.worktree && (await surveyWorktree(named.worktree));
    // It may have been given a prompt while git ran.
    const targets = await this.#findTargets(order);
    const {session, pane, worktree, keptFor} = targets;
    const occupants = await this.#findOccupants(targets, order);
    const check = (outcome: string, survey: Survey | null, found: Occupants): void => {
      const obstacles = order.isDiscarding ? [] : listObstacles(survey, found);
      if (worktree && obstacles.length > 0) throw refuse(outcome, worktree.top, obstacles);
    };
    check(`${title} was not finished`, before, occupants);
    if (pane) await closeAgent(servers.get(pane.socket), pane, session, occupants);
    await catchUp();
    // The agent may have written something as it went, or have left a program running.
    const survey = worktree && (pane || !before ? await surveyWorktree(worktree) : before);
    const left = pane ? await this.#findOccupants({...targets, pane: null}, order) : occupants;
    check(`${title} has ended, but its worktree stays`, survey, left);
    const entry = await this.#archive(order.key, title, survey);
    const done = [
      ...reportOnPane(pane, occupants),
      ...(keptFor ? [`kept the worktree for ${keptFor}`] : []),
      ...(entry.worktree ? reportOnWorktree(entry.worktree, await listKeptBranches(entry), left) : []),
    ];
    return {text: `Finished ${title}${done.length > 0 ? `: ${done.join(', ')}` : ''}.`, title, entryId: entry.id};
  }

  #findOccupants({session, pane, worktree}: Targets, {callerPid}: FinishOrder): Promise<Occupants> {
    const {panes} = this.#parts.locator.tmux;
    return findOccupants({session, pane, panes, top: worktree?.top ?? null, callerPid});
  }

  async #findTargets({key, isDiscarding, mayRemove}: FinishOrder): Promise<Targets> {
    const {sessionStore, locator, resumer, startsUnderWay, catchUp} = this.#parts;
    await catchUp();
    const session = sessionStore.session(key);
    if (!session || (!isListed(session, Date.now()) && session.turn.isReplaced))
      throw new Problem(
        'That session is finished already, or is no longer listed.',
        '`ainb archive list` shows what was finished.',
      );
    const title = titleOfSession(session);
    const isBusy = isInTurn(session) || findDuePrompt(session, Date.now());
    if (isBusy && session.identity.kind !== 'stand-in' && !showsDialog(session))
      throw new Problem(`${title} is in the middle of a turn.`, 'Wait for it, or interrupt it first.');
    if (session.identity.lead?.kind === 'side conversation' && session.turn.state !== 'gone')
      throw new Problem(`${title} is a side conversation, in another session's pane.`, 'Finish that session.');
    const helper = !isDiscarding && listHelpers(session, sessionStore.live()).find(({doing}) => doing !== '');
    if (helper)
      throw new Problem(
        `A ${helper.kind} of ${title} is still working.`,
        'Wait for it, or stop it in the pane. `ainb finish --discard` ends it too.',
      );
    if (resumer.isOnItsWay(session))
      throw new Problem(`${title} is being resumed.`, 'Wait for it, or close its pane first.');
    const making = session.start?.making;
    if (making && startsUnderWay.has(session.start?.id ?? ''))
      throw new Problem(`The worktree of ${title} is still being made.`, 'Wait for that.');
    if (making) await adoptHalfMade(making);
    const pane = findOwnPane(session, locator);
    const worktree = findOwnWorktree(session.place.cwd);
    if (!worktree) return {session, pane, worktree, keptFor: ''};
    const keptFor = mayRemove(worktree) ? this.#findOtherAgent(worktree, session, pane) : 'whoever started it';
    if (!keptFor) checkUnlocked(worktree);
    return {session, pane, worktree: keptFor ? null : worktree, keptFor};
  }

  /** Names an agent that runs in the worktree, or that is to come back there. */
  #findOtherAgent({top}: Worktree, session: Session, pane: Pane | null): string {
    const {sessionStore, locator, resumer, restorer} = this.#parts;
    const isInside = (cwd: string | null): boolean => isWithin(realFolder(cwd ?? ''), top);
    const other = sessionStore
      .sessions()
      .filter(each => each !== session && isInside(each.place.cwd))
      .find(each => each.turn.state !== 'gone' || restorer.isOffered(each) || resumer.isOnItsWay(each));
    const unheard = locator.agentProcesses.find(
      each => each.isInCharge && each.pane && !isSamePane(each.pane, pane) && isInside(each.cwd),
    );
    return other?.identity.name ?? (unheard ? `the agent in pane ${unheard.pane?.id}` : '');
  }

  /** The earlier sessions in its worktree go with it. */
  async #archive(key: string, title: string, survey: Survey | null): Promise<ArchiveEntry> {
    const {sessionStore, archive} = this.#parts;
    const top = survey?.toArchive.top;
    const isEarlier = (each: Session): boolean =>
      !!top &&
      each.key !== key &&
      each.turn.state === 'gone' &&
      isListed(each, Date.now()) &&
      isWithin(realFolder(each.place.cwd), top);
    try {
      const session = sessionStore.session(key);
      if (!session) throw new Problem('Its session is no longer listed.');
      const ended = reduce(session, {kind: 'end', isReplaced: false}, {id: '', at: Date.now()});
      sessionStore.put(ended);
      const sessions = [ended, ...sessionStore.sessions().filter(isEarlier)];
      return await archive.add({name: ended.identity.name, title, sessions}, survey?.toArchive ?? null);
    } catch (error) {
      const outcome = top ? `${shorten(top)} could not be archived, and is as it was` : `${title} stays listed`;
      throw new Problem(`${outcome}: ${explain(error)}`, 'Mend that, and finish again.');
    }
  }
}
