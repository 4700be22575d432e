import {explain, Problem} from '../../basics/errors';
import {type Entry, namesOf} from '../../core/entries';
import {applyMark, type Mark, openItem} from '../../core/items';
import {isRow, type Row} from '../../core/rows';
import type {Finished, Unarchived} from '../../protocol/data/archived';
import {attempt} from '../../system/log';
import type {SessionStore} from '../record/session-store';
import {findEntry} from './lookup';
import {type Inverse, inverseOf, type UndoEntry} from './undo';

type RemoteMarking = {rows: () => Row[]; mark: (rows: Row[], mark: Mark, until: number | null) => void};

const undoDepth = 50;
const undoValue = 'undo';

/** Reads, dismisses, snoozes and mutes items on any machine. The undo history is stored, so it outlives the inbox. */
export class MarkService {
  readonly #sessionStore: SessionStore;
  readonly #otherMachines: RemoteMarking;
  /** Reverses each recent mark or undo, by the id that its inbox gave it. */
  readonly #takeBacks = new Map<string, () => void>();

  constructor(sessionStore: SessionStore, otherMachines: RemoteMarking) {
    this.#sessionStore = sessionStore;
    this.#otherMachines = otherMachines;
  }

  /** Only a mark with an `undoLabel` can be undone. Returns the names of the entries whose item is still open. */
  mark(ids: string[], mark: Mark, until: number | null, undoLabel: string, actId = ''): string[] {
    const known = this.#all();
    const marked = ids.map(id => findEntry(known, id));
    const itemless = marked.find(({item}) => item?.closed !== null);
    if (mark === 'snooze' && itemless)
      throw new Problem(`${nameOf(itemless)} has no open item.`, '`ainb list` shows the open ones.');
    const key = (marked.length === 1 && marked[0]?.key) || '';
    const entry: UndoEntry = {label: undoLabel, key, inverses: marked.flatMap(each => inverseOf(each, mark)), actId};
    this.#sessionStore.transaction(() => {
      if (undoLabel !== '') this.#pushUndo(entry);
      this.#apply(marked, mark, until);
    });
    this.#allowTakeBack(actId, () => {
      this.#saveUndo(this.#readUndo().filter(each => each.actId !== actId));
      this.#applyInverses(entry.inverses);
    });
    const open = new Set(this.#all().flatMap(each => (openItem(each) ? each.key : [])));
    return marked.filter(({key}) => open.has(key)).map(nameOf);
  }

  /** The agent is finished even if the database cannot store this just now. */
  noteFinish({title, entryId}: Finished): void {
    void attempt('noting a finish', () =>
      this.#pushUndo({label: `Finished ${title}`, key: '', inverses: [], archiveId: entryId}),
    );
  }

  /** A finish is removed from the undo history even if restoring fails, or it would block earlier undos. */
  async undo(
    {actId, archiveId}: {actId: string; archiveId: string},
    restore: (archiveId: string) => Promise<Unarchived>,
  ): Promise<Pick<UndoEntry, 'label' | 'key' | 'archiveId'> & {text?: string}> {
    const history = this.#readUndo();
    const last = history.pop();
    if (!last) throw new Problem('There is nothing to undo.');
    if (archiveId !== '' && archiveId !== last.archiveId)
      throw new Problem('Something else was done meanwhile, so nothing was undone.');
    if (last.archiveId) {
      if (archiveId === '') return {label: last.label, key: '', archiveId: last.archiveId};
      this.#saveUndo(history);
      const {key, text} = await restore(last.archiveId).catch(error => {
        throw new Problem(explain(error), `The command for that is \`ainb archive restore ${last.archiveId}\`.`);
      });
      return {label: last.label, key, text};
    }
    const redo = this.#sessionStore.transaction(() => {
      this.#saveUndo(history);
      return this.#applyInverses(last.inverses);
    });
    this.#allowTakeBack(actId, () => {
      this.#pushUndo(last);
      this.#applyInverses(redo);
    });
    if (redo.length === 0) throw new Problem(`"${last.label}" cannot be undone: a newer item has taken its place.`);
    return {label: last.label, key: last.key};
  }

  /** Reverses one act. Unlike an undo, this leaves no trace in the undo history, and skips later acts of other inboxes. */
  takeBack(actId: string): void {
    const takeBack = this.#takeBacks.get(actId);
    if (!takeBack)
      throw new Problem('A key was not meant, and what it did can no longer be taken back by itself.', 'Undo it.');
    this.#takeBacks.delete(actId);
    this.#sessionStore.transaction(takeBack);
  }

  #allowTakeBack(actId: string, takeBack: () => void): void {
    if (actId !== '') this.#takeBacks.set(actId, takeBack);
    for (const old of [...this.#takeBacks.keys()].slice(0, -undoDepth)) this.#takeBacks.delete(old);
  }

  /** Returns the marks that would redo these; empty if all their items have gone. */
  #applyInverses(inverses: Inverse[]): Inverse[] {
    const known = this.#all();
    const steps = inverses.flatMap(inverse => {
      const target = known.find(({key, item}) => key === inverse.id || item?.id === inverse.id);
      return target ? [{target, ...inverse}] : [];
    });
    const back = steps.flatMap(({target, mark}) => inverseOf(target, mark));
    for (const {target, mark, until} of steps) this.#apply([target], mark, until);
    return back;
  }

  #all(): (Entry | Row)[] {
    return [...this.#sessionStore.entries(), ...this.#otherMachines.rows()];
  }

  #apply(targets: (Entry | Row)[], mark: Mark, until: number | null): void {
    for (const {key} of targets) this.#sessionStore.update(key, entry => applyMark(entry, mark, until));
    this.#otherMachines.mark(targets.filter(isRow), mark, until);
  }

  #readUndo(): UndoEntry[] {
    return this.#sessionStore.tables.values.get<UndoEntry[]>(undoValue, []);
  }

  #pushUndo(entry: UndoEntry): void {
    this.#saveUndo([...this.#readUndo().slice(1 - undoDepth), entry]);
  }

  #saveUndo(history: UndoEntry[]): void {
    this.#sessionStore.tables.values.set(undoValue, history);
  }
}

function nameOf(found: Entry | Row): string {
  return (isRow(found) ? found : namesOf(found)).name;
}
