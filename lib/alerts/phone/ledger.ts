import type {Row} from '../../core/rows';
import type {Claim} from '../../protocol/phone';
import type {Values} from '../../store/tables';

const valueName = 'escalated';
/** A claim expires, since a laptop may fall asleep before it has sent the alert. */
const claimMs = 30_000;
/** Ids are dropped by count, not when their item leaves its row: a request that a newer one hides can come back. */
const mostKept = 1000;

export function idOf({item}: Row): string {
  return item?.id ?? '';
}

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
    if (itemIds.some(id => !this.has(id))) this.#save([...new Set([...this.#alerted, ...itemIds])].slice(-mostKept));
  }

  forget(itemId: string): void {
    this.#claims.delete(itemId);
    if (this.has(itemId)) this.#save([...this.#alerted].filter(id => id !== itemId));
  }

  /** `by` is the name of a visitor, or empty for this machine. */
  claim(itemIds: string[], by: string): Omit<Claim, 'waitMs'> {
    const now = performance.now();
    for (const [id, {until}] of this.#claims) if (until < now) this.#claims.delete(id);
    const granted = itemIds.filter(id => !this.has(id) && (this.#claims.get(id)?.by ?? by) === by);
    for (const id of granted) this.#claims.set(id, {by, until: now + claimMs});
    return {granted, alerted: itemIds.filter(id => this.has(id))};
  }

  #save(itemIds: string[]): void {
    this.#alerted = new Set(itemIds);
    this.#values.set(valueName, itemIds);
  }
}
