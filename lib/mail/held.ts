import {Problem} from '../basics/errors';
import {excerpt} from '../basics/text';
import {describeHeldMail, heldCopies, readersOf} from '../control/held-request';
import {isSession, type Message, messageKey} from '../core/entries';
import {closeItem} from '../core/items';
import {type Mail, user} from '../core/mail';
import type {Decision} from '../core/signal';
import type {SessionStore} from '../sessions/record/session-store';
import type {MailRouter} from './router';

export type HeldPorts = {
  /** Opens the inbox item for held mail, in the transaction that is under way. */
  showHeld: (mail: Mail, summary: string) => void;
};

export type HeldAnswer = {key: string; waitId: string; digest: string; decision: Decision};

/** A bounce cannot be taken back, so the user gets this long to undo a dismissal before the sender hears of it. */
const undoWithinMs = 5000;

/**
 * Outside mail that the router holds for the user. Each such mail has one inbox item, under the mail's id. Mail and
 * items are compared around every routing, so they agree again after a crash or an upgrade.
 */
export class HeldMail {
  readonly #sessionStore: SessionStore;
  readonly #router: MailRouter;
  readonly #ports: HeldPorts;

  constructor(sessionStore: SessionStore, router: MailRouter, ports: HeldPorts) {
    this.#sessionStore = sessionStore;
    this.#router = router;
    this.#ports = ports;
  }

  /** Applies the user's dismissals, and their undoing, to the mail. Returns the time at which it must run again. */
  followDismissals(now: number): number {
    const table = this.#sessionStore.tables.mail;
    const undone = this.#openEntries()
      .flatMap(({id}) => heldCopies(this.#sessionStore, id))
      .filter(({dismissedAt}) => dismissedAt !== undefined);
    this.#commit(undone, mail => table.replace(mail, {state: 'held', dismissedAt: undefined}));

    const dismissed = (): Mail[] => table.held().filter(({id}) => this.#entryOf(id)?.item.closed === 'dismissed');
    const dueAt = ({dismissedAt = now}: Mail): number => dismissedAt + undoWithinMs;
    this.#commit(
      dismissed().filter(({dismissedAt}) => dismissedAt === undefined),
      mail => table.replace(mail, {dismissedAt: now}),
    );
    this.#commit(
      dismissed().filter(mail => dueAt(mail) <= now),
      mail => this.#refuse(mail, 'the user dismissed it', now),
    );
    return Math.min(...dismissed().map(dueAt));
  }

  /** Opens an item for mail that is newly held, renames one whose reader has changed, and closes the rest. */
  updateItems(): void {
    const waiting = this.#sessionStore.tables.mail.held().filter(({dismissedAt}) => dismissedAt === undefined);
    for (const mail of waiting) {
      const summary = this.#summarize(waiting.filter(({id}) => id === mail.id));
      const entry = this.#entryOf(mail.id);
      if (entry?.item.closed !== null) this.#sessionStore.transaction(() => this.#ports.showHeld(mail, summary));
      else if (entry.item.summary !== summary) this.#sessionStore.put({...entry, item: {...entry.item, summary}});
    }
    const settled = this.#openEntries().filter(entry => !waiting.some(({id}) => id === entry.id));
    this.#commit(settled, entry => this.#sessionStore.put(closeItem(entry, 'over')));
  }

  /** Passes the mail on or denies it, if it still reads as the inbox drew it. Returns the copies that were held. */
  async answer({key, waitId, digest, decision}: HeldAnswer): Promise<Mail[]> {
    const entry = this.#sessionStore.entry(key);
    const shown = entry?.kind === 'mail' && (await describeHeldMail(this.#sessionStore, entry));
    if (!shown || shown.id !== waitId || this.#sessionStore.entry(key) !== entry)
      throw new Problem('That mail no longer waits for you, so nothing was done.');
    if (decision.kind === 'answers') throw new Problem('That answer does not fit mail, so nothing was done.');
    if (decision.kind === 'allow' && digest !== shown.digest)
      throw new Problem('That mail now has another reader, so it was not passed on.', 'Read it again.');
    const copies = heldCopies(this.#sessionStore, entry.id);
    const reason = decision.kind === 'deny' && decision.reason ? ` (${excerpt(decision.reason, 500)})` : '';
    this.#sessionStore.transaction(() => {
      for (const copy of copies) {
        const mail = {...copy, dismissedAt: undefined};
        if (decision.kind === 'deny') this.#refuse(mail, `the user denied it${reason}`, Date.now());
        else this.#sessionStore.tables.mail.replace(mail, {state: 'waiting', passedTo: mail.box});
      }
      this.#sessionStore.put(closeItem(entry, 'over'));
    });
    return copies;
  }

  /** The summary leaves the mail's text out, since agents can list items, and alerts carry it off the machine. */
  #summarize(copies: Mail[]): string {
    const names = readersOf(this.#sessionStore, copies).map(({identity}) => identity.name);
    return excerpt(`Outside mail for ${names.join(', ')}, held until you pass it on`);
  }

  /** The user needs no notice of their own decision, and mail to a room never bounces. */
  #refuse(mail: Mail, reason: string, now: number): void {
    if (mail.fromBox === user || mail.target.startsWith('room:'))
      this.#sessionStore.tables.mail.replace(mail, {state: 'bounced'});
    else this.#router.bounce(mail, reason, now);
  }

  #entryOf(id: string): Message | undefined {
    const entry = this.#sessionStore.entry(messageKey(id));
    return !isSession(entry) && entry?.item.isHeld ? entry : undefined;
  }

  #openEntries(): Message[] {
    return this.#sessionStore
      .entries()
      .flatMap(entry => (!isSession(entry) && entry.item.isHeld && entry.item.closed === null ? entry : []));
  }

  /** Even an empty transaction would run every effect of a commit. */
  #commit<Each>(all: Each[], change: (each: Each) => void): void {
    if (all.length > 0) this.#sessionStore.transaction(() => all.forEach(change));
  }
}
