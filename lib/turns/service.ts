// Follows each session's turns, and finds them again.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {excerpt} from '../basics/text';
import type {ChangeService} from '../changes/service';
import {readMarkedPrompt} from '../core/prompt-author';
import {isInTurn, type Session} from '../core/session';
import {summarize} from '../core/signal';
import {showName} from '../git/names';
import type {TurnSummary} from '../protocol/data/turns';
import {findQueueHeir} from '../sessions/identity/successor';
import {isListed} from '../sessions/list/rows';
import {type Recorded, readStored} from '../sessions/record/recorder';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {unlessMissing} from '../system/files';
import {attempt} from '../system/log';
import {expireTurns} from './expiry';
import {nameFolderFor} from './files';
import {type Ending, type Turn, TurnKeeper, withCount} from './keeper';
import {findMissedTurn} from './missed';
import {listNumbers, readRecord, readRecords, readWork, recordsFolder, type TurnFacts, type Work} from './records';
import {expireJournals} from './revert/journal';
import {expireMarks} from './viewed';

/** `keptMs` is how long events are kept; 0 for ever. */
type TurnParts = {sessionStore: SessionStore; changes: ChangeService; keptMs: () => number};

/** The cap on size is enforced this long after a turn has ended. */
const expiryDelayMs = 10 * 60_000;

/** A prompt that steers a running turn begins no new one, and nor does the report of work that the turn waits for. */
function continuesTurn({before, cause}: Recorded): boolean {
  if (!before || !isInTurn(before)) return false;
  return !before.turn.hasEnded || (cause !== '' && before.turn.heldEnd?.background === true);
}

/** `at` is the end of a turn that is still under way. */
function endingOf(session: Session | undefined, at: number): Ending {
  if (!session || isInTurn(session)) return {endAt: at, replyId: session?.turn.heldEnd?.id ?? ''};
  const {item, turn} = session;
  const isReply = item && ['done', 'failed'].includes(item.kind) && item.openedAt >= turn.promptAt;
  return {endAt: turn.since, replyId: isReply ? item.id : ''};
}

export class TurnService {
  readonly #parts: TurnParts;
  #expiry: NodeJS.Timeout | undefined;
  readonly #keeper = new TurnKeeper(() => {
    this.#expiry ??= setTimeout(() => attempt('deleting old turns', () => this.expire()), expiryDelayMs).unref();
  });
  /** Events are followed in their order, and only once the earlier daemon's turns are known. */
  readonly #loaded: Promise<void>;

  constructor(parts: TurnParts) {
    this.#parts = parts;
    const listed = parts.sessionStore.sessions().filter(session => isListed(session, Date.now()));
    this.#loaded = attempt('reading the starts of turns', async () => {
      await this.#keeper.load(new Set(listed.map(({key}) => nameFolderFor(key))));
      for (const session of listed) {
        await this.#beginMissedTurn(session);
        this.#followState(session);
      }
    });
  }

  /** The commit's events are taken first, since one commit may hold several turns. */
  follow(changes: Change[]): void {
    for (const {before, after} of changes.filter(isSessionChange)) {
      if (before?.turn === after?.turn && before?.item === after?.item) continue;
      queueMicrotask(() =>
        this.#later(() => {
          if (after && isListed(after, Date.now())) this.#followState(after);
          else if (before) this.#keeper.forget(nameFolderFor(before.key), endingOf(after, Date.now()));
        }),
      );
    }
  }

  take(recorded: Recorded): void {
    const {id: promptId, key, signal, event, before} = recorded;
    const session = signal.kind === 'prompt' && this.#parts.sessionStore.session(key ?? '');
    if (!session) return;
    const promptAt = event.ts + (event.tsSlackMs ?? 0);
    this.#later(() => {
      const id = this.#idOf(session);
      if (continuesTurn(recorded) && this.#keeper.has(id)) return;
      const checkout = this.#parts.changes.findCheckout(session);
      if (checkout) this.#keeper.begin(id, {...checkout, promptId, promptAt}, endingOf(before, promptAt));
      else this.#keeper.forget(id, endingOf(before, promptAt));
    });
  }

  async expire(): Promise<void> {
    const keptMs = this.#parts.keptMs();
    clearTimeout(this.#expiry);
    this.#expiry = undefined;
    if (keptMs > 0) {
      expireMarks(Date.now() - keptMs);
      await expireJournals(Date.now() - keptMs);
    }
    await expireTurns(id => this.#isStored(id));
  }

  /** The numbers of the session's turns, the oldest first. The last may be running. */
  async listNumbers(session: Session): Promise<{numbers: number[]; running: number | null}> {
    this.#parts.changes.requireCheckout(session.key);
    const id = await this.#settle(session);
    const running = await this.#keeper.findRunning(id);
    return {numbers: [...new Set([...listNumbers(id), ...(running ? [running] : [])])], running};
  }

  /** Lends turn `number`, or with 0 the latest. */
  async withTurn<T>(session: Session, number: number, use: (turn: Turn) => Promise<T>): Promise<T> {
    const {numbers, running} = await this.listNumbers(session);
    const [id, last] = [this.#idOf(session), numbers.at(-1)];
    if (!last) throw new Problem('No turn of this agent is kept. The next one will be.');
    const wanted = number || last;
    if (wanted > last) throw new Problem(`There is no turn ${wanted}: the latest is ${last}.`);
    const result = wanted === running && (await this.#keeper.withLatest(id, async turn => [await use(turn)] as const));
    if (result) return result[0];
    const facts = await readRecord(id, wanted);
    if (!facts || !this.#isStored(facts.promptId))
      throw new Problem(`Turn ${wanted} has expired.`, '`ainb turns` lists those that are kept.');
    return use({facts, shadowFolders: []});
  }

  /** The turns that have ended, the oldest first. */
  async listEnded(session: Session): Promise<TurnFacts[]> {
    const {running} = await this.listNumbers(session);
    const records = await readRecords(this.#idOf(session));
    return records.filter(({number, promptId}) => number !== running && this.#isStored(promptId));
  }

  async list(session: Session): Promise<TurnSummary[]> {
    const {running} = await this.listNumbers(session);
    const all = [
      ...(await this.listEnded(session)),
      ...(running ? [await this.withTurn(session, running, withCount)] : []),
    ];
    return all.map(turn => this.summarize(turn));
  }

  /** With 0, it is the last turn that changed one of `paths`, or any file. One whose files are not known may have. */
  async findEnded(session: Session, number: number, paths: string[] = []): Promise<TurnFacts> {
    if (number > 0) return this.withTurn(session, number, async ({facts}) => facts);
    const isMeant = (file: string): boolean =>
      paths.length === 0 || paths.some(each => each === '' || `${file}/`.startsWith(`${each}/`));
    const found = (await this.listEnded(session)).findLast(
      ({changes, problem, isStartUnsure}) =>
        problem || isStartUnsure || changes.some(({name}) => isMeant(showName(name))),
    );
    if (!found) throw new Problem(`No turn that is kept has changed ${paths.join(' or ') || 'a file'}.`);
    return found;
  }

  readWork(session: Session, number: number): Promise<Work | null> {
    return readWork(this.#idOf(session), number);
  }

  /** Where the checkout stood when the oldest turn began; empty if that is not known. */
  async findFirstCommit(session: Session): Promise<string> {
    const {numbers} = await this.listNumbers(session);
    const record = await readRecord(this.#idOf(session), numbers[0] ?? 0);
    return record?.startCommit ?? (numbers[0] ? this.withTurn(session, 0, async ({facts}) => facts.startCommit) : '');
  }

  summarize({number, promptAt, endAt, promptId, replyId, count, problem}: TurnFacts): TurnSummary {
    const prompt = this.#readText(promptId);
    const texts = {prompt: (readMarkedPrompt(prompt)?.text ?? prompt).trim(), reply: this.#readText(replyId)};
    return {number, promptAt, endAt, ...texts, changes: problem ? null : count};
  }

  excerptOf(turn: TurnFacts): string {
    return excerpt(this.summarize(turn).prompt, 100);
  }

  #readText(eventId: string): string {
    const event = this.#parts.sessionStore.tables.events.find(eventId);
    return event ? summarize(readStored(event).signal) : '';
  }

  #isStored(eventId: string): boolean {
    return !!this.#parts.sessionStore.tables.events.find(eventId);
  }

  #later(work: () => void): void {
    void attempt('following turns', () => this.#loaded.then(work));
  }

  async #beginMissedTurn(session: Session): Promise<void> {
    const {changes, sessionStore} = this.#parts;
    const checkout = changes.findCheckout(session);
    if (!checkout) return;
    const id = nameFolderFor(session.key);
    const missed = findMissedTurn(sessionStore.tables.events, session, await this.#keeper.findKnown(id));
    if (!missed) return;
    const {earlier, ...prompt} = missed;
    this.#keeper.begin(this.#idOf(session), {...checkout, ...prompt}, earlier);
  }

  #followState(session: Session): void {
    const id = nameFolderFor(session.key);
    if (isInTurn(session)) this.#keeper.reopen(id);
    else this.#keeper.end(id, endingOf(session, 0));
  }

  /** Returns the session's id once the events so far have had their effect. */
  async #settle(session: Session): Promise<string> {
    await new Promise(setImmediate);
    await this.#loaded;
    const id = this.#idOf(session);
    return this.#keeper.enqueue(id, async () => id);
  }

  /** A session with no turns takes over those of the one that it has replaced, as after `/clear`. */
  #idOf(session: Session): string {
    const id = nameFolderFor(session.key);
    const folderOf = (each: string): string => path.join(recordsFolder, each);
    if (this.#keeper.has(id) || fs.existsSync(folderOf(id))) return id;
    const all = this.#parts.sessionStore.sessions();
    for (const old of all.filter(each => each.turn.isReplaced && each.identity.kind === 'hooked')) {
      const oldId = nameFolderFor(old.key);
      if (findQueueHeir(old, () => all)?.key !== session.key) continue;
      // The old session's last turn may still be on its way to the disk.
      const ended = this.#keeper.enqueue(oldId, async () => {});
      const move = (): void => {
        if (!fs.existsSync(folderOf(id))) unlessMissing(() => fs.renameSync(folderOf(oldId), folderOf(id)));
      };
      void attempt('moving turns', () => this.#keeper.enqueue(id, () => ended.then(move)));
    }
    return id;
  }
}
