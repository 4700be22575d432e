import type {Session} from '../core/session';
import {otherCopiesOf} from '../sessions/identity/copies';
import type {SessionStore} from '../sessions/record/session-store';
import type {Directory} from './directory';

/**
 * The outside guard. It is stored with the mailbox that was shown outside mail, and holds for every session that takes
 * that mailbox over, as after `/clear`, or has the same conversation open, until a person prompts one of them.
 */
export class Guards {
  readonly #sessionStore: SessionStore;
  readonly #directory: Directory;

  constructor(sessionStore: SessionStore, directory: Directory) {
    this.#sessionStore = sessionStore;
    this.#directory = directory;
  }

  isGuarded(key: string): boolean {
    return this.#boxesOf(key).length > 0;
  }

  /** The sessions whose processes must ask. One that has ended counts while its process may start the next. */
  guardedSessions(): Session[] {
    return this.#sessionStore.tables.mail
      .guardedBoxes()
      .flatMap(box => this.#directory.lastSuccessorOf(box) ?? [])
      .filter(({turn}) => turn.state !== 'gone' || turn.successor === 'next')
      .flatMap(session => [session, ...otherCopiesOf(this.#sessionStore, session)]);
  }

  /** Returns false if there was none to lift. */
  lift(key: string): boolean {
    const table = this.#sessionStore.tables.mail;
    const boxes = this.#boxesOf(key);
    for (const box of boxes) table.saveMailbox({...table.mailbox(box), isGuarded: false});
    return boxes.length > 0;
  }

  #boxesOf(key: string): string[] {
    const session = this.#sessionStore.session(key);
    const keys = [key, ...(session ? otherCopiesOf(this.#sessionStore, session).map(copy => copy.key) : [])];
    return this.#sessionStore.tables.mail
      .guardedBoxes()
      .filter(box => box === key || keys.includes(this.#directory.readerOf(box)?.key ?? ''));
  }
}
