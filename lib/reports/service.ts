import {isDeepStrictEqual} from 'node:util';
import {applyStep, findActivity, type OpenCall, type ToolStep} from '../agents/activity';
import type {Drivers} from '../agents/agent';
import {createPacer} from '../agents/conversation-lines';
import {followHelpers, noteDoing} from '../agents/helpers';
import {findReporter} from '../agents/reports';
import {findFacts, findStep} from '../agents/reports-events';
import {describeTool} from '../agents/reports-tools';
import type {Facts} from '../core/facts';
import {type Helper, thinking} from '../core/helpers';
import {isInTurn, type Session, withTurn} from '../core/session';
import type {ConversationPage} from '../protocol/data/conversation';
import {copiesOf} from '../sessions/identity/copies';
import {isListed} from '../sessions/list/rows';
import type {Recorded} from '../sessions/record/recorder';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {coalesce, settleWithin} from '../system/coalesce';
import {attempt, attemptNow} from '../system/log';
import {hasConversation, readPage} from './conversation';
import {FactFiles} from './fact-files';
import {parseInsideReport} from './inside-report';
import {dropPastLimit, inferChosenTitle, mergeFacts} from './merge-facts';
import {recallSession} from './past-session';
import {readSaidBefore} from './said-before';

type ReportParts = {sessionStore: SessionStore; drivers: Drivers};

type Update = (session: Session) => Session;

/** A list of the rows waits no longer than this for the agents' files. */
const refreshWaitMs = 500;

function withFacts(session: Session, report: Partial<Facts>): Session {
  const known = session.facts;
  const merged = mergeFacts(known, findReporter(session)?.titlesOnce ? inferChosenTitle(known, report) : report);
  const facts = dropPastLimit(merged, Date.now());
  return facts === known ? session : {...session, facts};
}

/** A subagent's last event may be stored after the turn that it belonged to has stopped. */
function withHelpers(session: Session, all: Helper[]): Session {
  const helpers = all.filter(({outlivesTurn}) => isInTurn(session) || (outlivesTurn && session.turn.state !== 'gone'));
  return isDeepStrictEqual(helpers, session.turn.helpers) ? session : withTurn(session, {helpers});
}

/** What agents report of themselves: their conversations, titles, models, usage and activity. */
export class ReportService {
  readonly #sessionStore: SessionStore;
  readonly #files = new FactFiles();
  /** By the session's key. */
  readonly #openCalls = new Map<string, OpenCall[]>();
  readonly #updates = new Map<string, Update[]>();
  readonly #readFiles = coalesce(() => attempt('reading facts', () => this.#readAllFiles()));

  constructor({sessionStore}: ReportParts) {
    this.#sessionStore = sessionStore;
  }

  follow(changes: Change[]): void {
    for (const {before, after} of changes.filter(isSessionChange)) {
      if (!before) continue;
      if (!after) this.#files.forget(before.key);
      if (!after || !isInTurn(after)) this.#openCalls.delete(before.key);
    }
  }

  /** Runs in the events' own transaction. A report that cannot be read must not keep them from being stored. */
  take(recorded: Recorded[]): void {
    for (const each of recorded)
      attemptNow('reading a report', () => {
        const session = this.#sessionStore.session(each.key ?? '');
        if (session) this.#sessionStore.put(this.#withEvent(session, each));
      });
  }

  /** Takes a report from our code inside an agent. */
  hear(json: string): void {
    const report = parseInsideReport(json);
    if (!report) return;
    const {facts, call} = report;
    for (const {key, place} of copiesOf(this.#sessionStore, {...report, cwd: ''})) {
      if (facts) this.#update(key, session => withFacts(session, facts));
      if (!call) continue;
      const text = describeTool(call.tool, call.subject, place.cwd);
      const {helperId, isOver, id} = call;
      if (helperId)
        this.#update(key, session =>
          withHelpers(session, noteDoing(session.turn.helpers, helperId, isOver ? thinking : text)),
        );
      else
        this.#update(key, session => this.#withStep(session, {kind: isOver ? 'end' : 'start', id, text}, Date.now()));
    }
  }

  refresh(): Promise<void> {
    return settleWithin(refreshWaitMs, this.#readFiles());
  }

  hasConversation(session: Session): boolean {
    return hasConversation(session);
  }

  conversation(key: string, before: string, search: string, hasResults = false): Promise<ConversationPage> {
    const session = this.#sessionStore.session(key) ?? recallSession(this.#sessionStore.tables.events, key);
    return readPage(session, before, search, hasResults);
  }

  saidBefore(key: string): Promise<string> {
    return readSaidBefore(this.#sessionStore.session(key));
  }

  async #readAllFiles(): Promise<void> {
    const now = Date.now();
    const pace = createPacer();
    for (const session of this.#sessionStore.sessions().filter(each => isListed(each, now))) {
      await pace();
      const helpers = session.turn.state !== 'gone' && findReporter(session)?.findHelpers?.(session);
      if (helpers) this.#update(session.key, each => withHelpers(each, helpers));
      const news = await this.#files.readNews(session);
      if (news.length > 0 || dropPastLimit(session.facts, now) !== session.facts)
        this.#update(session.key, each => [{}, ...news].reduce(withFacts, each));
    }
  }

  #withEvent(given: Session, {event, signal}: Recorded): Session {
    const reporter = findReporter(given);
    const facts = findFacts(event);
    let session = facts ? withFacts(given, facts) : given;
    if (('actor' in signal || signal.kind === 'turn-end') && !reporter?.findHelpers)
      session = withHelpers(session, followHelpers(session.turn.helpers, event, signal, session.place.cwd));
    // Another program may never tell of its tool calls, and would then seem to think for the whole turn.
    const tellsOfCalls = reporter || session.turn.activity || signal.kind === 'tool-start';
    const step = tellsOfCalls && isInTurn(session) && findStep(event, signal, session.place.cwd);
    return step ? this.#withStep(session, step, Math.min(event.ts, Date.now())) : session;
  }

  #withStep(session: Session, step: ToolStep, at: number): Session {
    const {key} = session;
    if (!isInTurn(session)) return session;
    const calls = applyStep(this.#openCalls.get(key) ?? [], step, at);
    this.#openCalls.set(key, calls);
    // The turn's end may be held back for a subagent.
    const activity = session.turn.hasEnded ? null : findActivity(calls, session.turn.activity, at);
    return activity === session.turn.activity ? session : withTurn(session, {activity});
  }

  /** The updates that come together share one commit. */
  #update(key: string, update: Update): void {
    if (this.#updates.size === 0) queueMicrotask(() => void attempt('storing reports', () => this.#commit()));
    const updates = this.#updates.get(key) ?? [];
    updates.push(update);
    this.#updates.set(key, updates);
  }

  #commit(): void {
    const updates = [...this.#updates];
    this.#updates.clear();
    const changed = updates.flatMap(([key, list]) => {
      const known = this.#sessionStore.session(key);
      const session = known && list.reduce((each, update) => update(each), known);
      return session && session !== known ? session : [];
    });
    if (changed.length === 0) return;
    this.#sessionStore.transaction(() => {
      for (const session of changed) this.#sessionStore.put(session);
    });
  }
}
