import type {Claim} from '../../protocol/phone';
import type {Values} from '../../store/tables';

const valueName = 'escalated';
/** A claim lapses, since a laptop may fall asleep before it has sent the alert. */
const claimMs = 30_000;

/** The items that have had their alert on the phone. For a linked host's item, the host's ledger decides who sends it. */
export class Ledger {
  readonly #values: Values;
  readonly #claims = new Map<string, {by: string; until: number}>();
  #alerted: Set<string>;

  constructor(values: Values) {
    this.#values = values;
    this.#alerted = new Set(values.get<string[]>(valueName, []));
  }

  has(itemId: string): boolean {
    return this.#alerted.has(itemId);
  }

  add(itemIds: string[]): void {
    this.#replace([...this.#alerted, ...itemIds]);
  }

  forget(itemId: string): void {
    this.#claims.delete(itemId);
    this.#replace([...this.#alerted].filter(id => id !== itemId));
  }

  keepOnly(itemIds: Set<string>): void {
    this.#replace([...this.#alerted].filter(id => itemIds.has(id)));
  }

  /** `by` is the name of a visitor, or empty for this machine. */
  claim(itemIds: string[], by: string): Claim {
    const now = performance.now();
    for (const [id, {until}] of this.#claims) if (until < now) this.#claims.delete(id);
    const granted = itemIds.filter(id => !this.has(id) && (this.#claims.get(id)?.by ?? by) === by);
    for (const id of granted) this.#claims.set(id, {by, until: now + claimMs});
    return {granted, alerted: itemIds.filter(id => this.has(id))};
  }

  /** Each caller only adds or only removes, so the size tells whether anything has changed. */
  #replace(itemIds: string[]): void {
    const before = this.#alerted.size;
    this.#alerted = new Set(itemIds);
    if (this.#alerted.size !== before) this.#values.set(valueName, [...this.#alerted]);
  }
}
