import {namesOf} from '../core/entries';
import {applyMark, type Mark} from '../core/items';
import type {Row} from '../core/rows';
import type {SessionStore} from '../sessions/record/session-store';
import {createId} from '../system/ids';
import type {Machines} from './machines';
import {fitsMark, homeNameOf} from './remote-rows';
import {type RemoteMark, type Update, wireLimits} from './wire';

const mostKept = 2000;

/** Reading, dismissing, snoozing and muting across machines. A mark is kept until the session's machine confirms it. */
export class Marks {
  readonly #sessionStore: SessionStore;
  readonly #machines: Machines;
  readonly #valueName: string;
  /** A mark that comes twice must not undo what the user did in between. */
  #seen: string[] = [];
  #pending: RemoteMark[];
  #unsent: RemoteMark[] = [];

  constructor(sessionStore: SessionStore, machines: Machines, scope: string) {
    this.#sessionStore = sessionStore;
    this.#machines = machines;
    this.#valueName = `relay marks of ${scope}`;
    this.#pending = sessionStore.tables.values.get<RemoteMark[]>(this.#valueName, []);
    for (const mark of this.#pending) machines.mark(mark);
  }

  make(rows: Row[], mark: Mark, until: number | null): void {
    const made = rows.map(row => ({
      id: createId(),
      machine: row.machine,
      name: homeNameOf(row),
      itemId: row.item?.id ?? '',
      mark,
      until: until === null ? null : Math.max(0, until - (this.#machines.get(row.machine)?.shiftMs ?? 0)),
    }));
    this.#keep([...this.#pending, ...made].slice(-mostKept));
    this.#unsent = [...this.#unsent, ...made].slice(-mostKept);
    for (const each of made) this.#machines.mark(each);
  }

  /** Queues again the marks for machines that are there to confirm them. */
  repeat(): void {
    const isDue = (mark: RemoteMark): boolean =>
      this.#unsent.includes(mark) || !!this.#machines.get(mark.machine)?.isOnline;
    this.#unsent = this.#pending.filter(isDue);
  }

  /** A machine that was away has missed the marks for others, too. */
  repeatAll(): void {
    this.#unsent = [...this.#pending];
  }

  takeUnsent(): RemoteMark[] {
    return this.#unsent.splice(0, wireLimits.batch);
  }

  /** An update that was written before a mark arrived must not bring the item back. */
  settle({machine, appliedMarks}: Update): void {
    if (this.#pending.some(({id}) => appliedMarks.includes(id)))
      this.#keep(this.#pending.filter(({id}) => !appliedMarks.includes(id)));
    for (const mark of this.#pending) if (mark.machine === machine) this.#machines.mark(mark);
  }

  /** Another machine's marks. Returns the ids of those that were for `home`. */
  hear(marks: RemoteMark[], home: string): string[] {
    const fresh = marks.filter(({id}) => !this.#seen.includes(id));
    for (const mark of fresh) {
      const own =
        mark.machine === home && this.#sessionStore.entries().find(entry => namesOf(entry).name === mark.name);
      if (own && fitsMark(own, mark)) this.#sessionStore.put(applyMark(own, mark.mark, mark.until));
      this.#machines.mark(mark);
    }
    this.#seen = [...this.#seen, ...fresh.map(({id}) => id)].slice(-mostKept);
    return marks.filter(({machine}) => machine === home).map(({id}) => id);
  }

  #keep(pending: RemoteMark[]): void {
    this.#sessionStore.tables.values.set(this.#valueName, pending);
    this.#pending = pending;
    this.#machines.save(true);
  }
}
