import type {PhoneSettings} from '../../config/alert-settings';
import type {VisitorPhone} from '../../protocol/phone';
import {dayMs} from '../../store/retention';
import type {Values} from '../../store/tables';

type Visitor = Pick<VisitorPhone, 'calledAs' | 'afterSecs' | 'loan'> & {name: string; linkedAt: number};

const valueName = 'phones of visitors';
/** A visitor that stays away for this long is forgotten, with its loan. */
const rememberedMs = 7 * dayMs;

/** On a host: each visitor's phone settings. They are stored, since they are needed while the visitor sleeps. */
export class PhoneVisitors {
  readonly #values: Values;
  readonly #isLinked: (name: string) => boolean;
  /** In order of first contact. The first loan stays in use, or presses of buttons already sent would be missed. */
  #all: Visitor[];
  #linked: string[] = [];

  constructor(values: Values, isLinked: (name: string) => boolean) {
    this.#values = values;
    this.#isLinked = isLinked;
    this.#all = values.get<Visitor[]>(valueName, []);
  }

  /** `phone` is null when the visitor removes the link. */
  hear(name: string, phone: VisitorPhone | null): void {
    const told = phone && {name, calledAs: phone.calledAs, afterSecs: phone.afterSecs, loan: phone.loan};
    const at = this.#all.findIndex(each => each.name === name);
    const entries = told ? [{...told, linkedAt: Date.now()}] : [];
    this.#save(at === -1 ? [...this.#all, ...entries] : this.#all.toSpliced(at, 1, ...entries));
  }

  /** Returns true if a visitor has come, gone or been forgotten. */
  review(): boolean {
    const linked = this.linked().map(({name}) => name);
    if (linked.join() === this.#linked.join() && this.#known().length === this.#all.length) return false;
    const seen = [...linked, ...this.#linked];
    this.#linked = linked;
    this.#all = this.#all.map(each => (seen.includes(each.name) ? {...each, linkedAt: Date.now()} : each));
    this.#save(this.#known());
    return true;
  }

  linked(): Visitor[] {
    return this.#all.filter(({name}) => this.#isLinked(name));
  }

  afterSecsOf(name: string): number {
    return this.#all.find(each => each.name === name)?.afterSecs ?? 0;
  }

  get loan(): PhoneSettings | null {
    return this.#known().find(({loan}) => loan)?.loan ?? null;
  }

  /** What the user calls this machine; empty without a visitor. */
  get calledAs(): string {
    return this.#known()[0]?.calledAs ?? '';
  }

  #known(): Visitor[] {
    return this.#all.filter(({name, linkedAt}) => this.#linked.includes(name) || Date.now() - linkedAt < rememberedMs);
  }

  #save(all: Visitor[]): void {
    this.#all = all;
    this.#values.set(valueName, all);
  }
}
