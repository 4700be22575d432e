// Takes turns back, and undoes that. It writes working files, and nothing of git's.
import path from 'node:path';
import {messageOf, Problem} from '../../basics/errors';
import {excerpt, listSome, plural} from '../../basics/text';
import type {ChangeService} from '../../changes/service';
import {isWithin} from '../../core/panes';
import {titleOfSession} from '../../core/rows';
import {isInTurn, type Session} from '../../core/session';
import {toName} from '../../git/names';
import {describeObstacles, type RevertOrder, type RevertPlan} from '../../protocol/data/turns';
import type {SessionStore} from '../../sessions/record/session-store';
import {realFolder} from '../../system/files';
import {limitTo} from '../../system/limit';
import {shorten} from '../../system/paths';
import type {TurnService} from '../service';
import {removeUnfinished, rewriteFiles} from './contents';
import {findJournal, findUnfinished, type Journal, noteFinished, noteUndone, writeJournal} from './journal';
import {describeReversal, planRevert, planUndo} from './plan';
import type {Reversal} from './reverse';

type RevertParts = {
  sessionStore: SessionStore;
  changes: ChangeService;
  turns: TurnService;
  /** Stores the events that are still in the spool. */
  drain: () => Promise<void>;
  /** The session gets the text with its next prompt. */
  tell: (session: Session, text: string) => Promise<void>;
};

/** With `journal`, it undoes that revert, or goes on with it. */
type Prepared = {plan: RevertPlan; reversal: Reversal; top: string; folder: string; journal: Journal | null};

/** So that the news fits into one mail. */
const [mostNamed, longestName] = [20, 150];

/** Its last part may be a link, or be gone, and so may the folders above it. */
function resolveFolders(file: string): string {
  const parent = path.dirname(file);
  return parent === file ? file : path.join(realFolder(resolveFolders(parent)), path.basename(file));
}

/** A relative path is from the top of the checkout. */
function toRelative(top: string, given: string): string {
  const file = path.resolve(top, given);
  const inside = [file, resolveFolders(file), realFolder(file)].find(each => isWithin(each, top));
  if (!inside) throw new Problem(`${shorten(file)} is outside the agent's checkout, ${shorten(top)}.`);
  return path.relative(top, inside);
}

function describeForAgent({turn, prompt, isUndo, files}: RevertPlan): string {
  const which = `turn ${turn}${prompt && ` (${JSON.stringify(prompt)})`}`;
  const names = files.slice(0, mostNamed).map(file => JSON.stringify(excerpt(file.path, longestName)));
  const more = files.length > mostNamed ? ` and ${files.length - mostNamed} more` : '';
  const news = isUndo
    ? `The user has put back the changes of ${which} that they had reverted`
    : `The user has reverted the changes of your ${which}`;
  return `${news}, in these files: ${names.join(', ')}${more}. Read them again before you edit them, and do not undo this unless asked.`;
}

export class Reverter {
  readonly #parts: RevertParts;
  readonly #inTurn = limitTo(1);

  constructor(parts: RevertParts) {
    this.#parts = parts;
  }

  async plan(session: Session, order: RevertOrder): Promise<RevertPlan> {
    return (await this.#prepare(session, order)).plan;
  }

  /** `digest` is that of the plan that the user was shown. Returns a line for the user. */
  revert(session: Session, order: RevertOrder, digest: string): Promise<string> {
    return this.#inTurn(async () => {
      const prepared = await this.#prepare(session, order);
      const {plan, top} = prepared;
      if (plan.obstacles.length > 0) throw new Problem(describeObstacles(plan).join('\n'));
      if (plan.digest !== digest)
        throw new Problem('The files have changed since that was shown, so nothing was done.', 'Try again.');
      await this.#parts.drain();
      this.#checkAtRest(top);
      this.#write(prepared);
      const paths = listSome(plan.files.map(file => file.path));
      const done = plan.isUndo
        ? `Undid the revert of turn ${plan.turn}${paths && `: ${paths}`}.`
        : `Took back ${plural(plan.files.length, 'file')} of turn ${plan.turn}: ${paths}.`;
      if (plan.files.length === 0) return done;
      try {
        await this.#parts.tell(session, describeForAgent(plan));
        return done;
      } catch (error) {
        return `${done} The agent could not be told: ${messageOf(error)}`;
      }
    });
  }

  /** It does not wait for anything, so the daemon starts no turn meanwhile. */
  #write({plan, reversal: {rewrites}, top, folder, journal: earlier}: Prepared): void {
    let journal: Journal;
    try {
      journal = earlier ?? writeJournal(top, plan.turn, rewrites);
    } catch (error) {
      throw new Problem(`No copy of the files could be kept (${messageOf(error)}), so nothing was done.`);
    }
    try {
      for (const name of earlier?.names ?? []) removeUnfinished(top, name);
      rewriteFiles(top, rewrites, toName(`${path.relative(top, folder)}/`));
    } catch (error) {
      throw new Problem(
        `That stopped halfway (${messageOf(error)}). Nothing is lost.`,
        plan.isUndo ? 'Do it again.' : 'Do it again, or undo the revert.',
      );
    }
    if (plan.isUndo) noteUndone(journal);
    else noteFinished(journal);
  }

  #checkAtRest(top: string): void {
    const {changes, sessionStore} = this.#parts;
    const busy = [...changes.listCheckouts()]
      .flatMap(([key, checkout]) => (checkout.top === top && sessionStore.session(key)) || [])
      .find(isInTurn);
    if (busy)
      throw new Problem(
        `${titleOfSession(busy)} is in the middle of a turn in that checkout.`,
        'Wait for it, or interrupt it first.',
      );
  }

  async #prepare(session: Session, {turn: number, paths, isUndo}: RevertOrder): Promise<Prepared> {
    const {changes, turns} = this.#parts;
    const {top, folder} = changes.requireCheckout(session.key);
    this.#checkAtRest(top);
    const known = {title: titleOfSession(session), isUndo};
    if (isUndo) {
      const journal = await findJournal(top);
      if (!journal) throw new Problem(`There is no revert to undo in ${shorten(top)}.`);
      const reversal = await planUndo(top, journal);
      return {
        plan: {...known, ...describeReversal(reversal), turn: journal.turn, prompt: ''},
        reversal,
        top,
        folder,
        journal,
      };
    }
    const relative = paths.map(each => toRelative(top, each));
    const turn = await turns.findEnded(session, number, relative);
    if (turn.top !== top)
      throw new Problem(`Turn ${turn.number} was in ${shorten(turn.top)}, which the agent has left.`);
    const reversal = await planRevert(turn, relative);
    const plan = {...known, ...describeReversal(reversal), turn: turn.number, prompt: turns.excerptOf(turn)};
    return {plan, reversal, top, folder, journal: await findUnfinished(top, turn.number, reversal.rewrites)};
  }
}
