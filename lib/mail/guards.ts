import type {Session} from '../core/session';
import type {Ledger} from '../store/ledger';
import type {Directory} from './directory';

/**
 * The outside guard. It is stored with the mailbox that was shown outside mail, and holds for every session that takes
 * that mailbox over, as after `/clear`, until a person prompts one of them.
 */
export class Guards {
  readonly #ledger: Ledger;
  readonly #directory: Directory;

  constructor(ledger: Ledger, directory: Directory) {
    this.#ledger = ledger;
    this.#directory = directory;
  }

  isGuarded(key: string): boolean {
    return this.#boxesOf(key).length > 0;
  }

  /** The sessions whose processes must ask. One that has ended counts while its process may start the next. */
  guardedSessions(): Session[] {
    return this.#ledger.store.mail
      .guardedBoxes()
      .flatMap(box => this.#directory.lastHeirOf(box) ?? [])
      .filter(({state, heir}) => state !== 'gone' || heir === 'next');
  }

  /** Returns false if there was none to lift. */
  lift(key: string): boolean {
    const table = this.#ledger.store.mail;
    const boxes = this.#boxesOf(key);
    for (const box of boxes) table.saveMailbox({...table.mailbox(box), isGuarded: false});
    return boxes.length > 0;
  }

  #boxesOf(key: string): string[] {
    return this.#ledger.store.mail
      .guardedBoxes()
      .filter(box => box === key || this.#directory.readerOf(box)?.key === key);
  }
}
