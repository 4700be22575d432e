import {setTimeout as delay} from 'node:timers/promises';
import type {Problem} from '../../basics/errors';
import {oneLine} from '../../basics/text';
import {needsAnswer} from '../../core/items';
import {type Row, titleOf} from '../../core/rows';
import type {Detail} from '../../protocol/data/snapshot';
import {Budget, shareOut} from '../budget';
import type {Health} from '../health';
import {type Buttons, makeButtons} from './buttons';
import type {PhoneHosts} from './hosts';
import {describeItem, describeSeveral, shortenReply} from './notices';
import {TooFast, tooFastRestMs} from './ntfy';
import {type Asked, fitRequest, type Tokens} from './rules';
import {type Access, mayCarryText, type Notice, type Topic} from './topic';

export type SenderParts = {
  topic: Topic;
  buttons: Buttons;
  hosts: PhoneHosts;
  health: Health;
  /** A row's detail, from this machine or a linked host. */
  read: (key: string) => Promise<Detail | 'offline' | null>;
  /** What the user calls this machine, if another links to it. */
  calledAs: () => string;
  onSent: (rows: Row[]) => void;
};

/** More replies than this at one moment, as when the user has just left, share a summary. */
const mostRepliesAtOnce = 3;
const mostTries = 5;

/** Held mail can be answered too, but only in the inbox. */
function isAnswerable({canAnswer, item}: Row): boolean {
  return canAnswer && item?.kind === 'blocked';
}

/** Turns the rows that are due into alerts for the phone, within a budget. */
export class Sender {
  readonly #parts: SenderParts;
  readonly #forButtons = new Budget(10);
  readonly #forOthers = new Budget(6);
  /** The ids of the requests that could have had buttons, and were only listed in a summary. */
  #listed: string[] = [];

  constructor(parts: SenderParts) {
    this.#parts = parts;
  }

  /** A press shows that the user is reading, so it refills the budgets. Returns the next listed request to offer buttons for. */
  notePress(rows: Row[]): string | undefined {
    this.#forButtons.refill();
    this.#forOthers.refill();
    this.#listed = this.#listed.filter(id => rows.some(({wait}) => wait?.id === id));
    return this.#listed.shift();
  }

  get waitMs(): number {
    return this.#forOthers.waitMs(performance.now());
  }

  /** Stops at the first failure, and returns it. Rows over the budget stay due. */
  async send(due: Row[]): Promise<Problem | null> {
    const {topic, health, onSent} = this.#parts;
    if (this.#plan(due, topic.mayHaveButtons).length === 0) return null;
    const access = await topic.examine().catch((error: Problem) => error);
    if (access instanceof Error) return health.send(() => Promise.reject(access));
    const hasButtons = topic.mayHaveButtons;
    for (const {rows, budget} of this.#plan(due, hasButtons)) {
      const notice = await this.#describe(access, rows, hasButtons);
      if (!notice) continue;
      const failure = await this.#publish(access, notice);
      if (failure) return failure;
      budget.spend(performance.now());
      if (rows.length > 1 && hasButtons)
        this.#listed.push(...rows.flatMap(row => (isAnswerable(row) && row.wait?.id) || []));
      onSent(rows);
    }
    return null;
  }

  /** Retries only the post: at its rate limit the server takes one request, which a check of the topic would use up. */
  async #publish(access: Access, notice: Notice, triesLeft = mostTries): Promise<Problem | null> {
    const failure = await this.#parts.health.send(signal => this.#parts.topic.send(access, notice, signal));
    if (!(failure instanceof TooFast) || triesLeft === 1) return failure;
    await delay(tooFastRestMs);
    return this.#publish(access, notice, triesLeft - 1);
  }

  /** The rows of each alert, the requests that can be answered first. */
  #plan(due: Row[], hasButtons: boolean): {rows: Row[]; budget: Budget}[] {
    const now = performance.now();
    const asking = due.filter(row => hasButtons && isAnswerable(row)).slice(0, this.#forButtons.left(now));
    const others = due.filter(row => !asking.includes(row));
    const mostAlerts = Math.min(this.#forOthers.left(now), others.length > mostRepliesAtOnce ? 1 : others.length);
    return [
      ...asking.map(row => ({rows: [row], budget: this.#forButtons})),
      ...shareOut(others, mostAlerts).map(rows => ({rows, budget: this.#forOthers})),
    ];
  }

  /** Null if the alert has to wait for the row's host, or its request has just gone. */
  async #describe(access: Access, rows: Row[], hasButtons: boolean): Promise<Notice | null> {
    const [row] = rows;
    if (!row || rows.length > 1) return describeSeveral(rows.map(each => this.#withMachine(each)));
    if (row.item && !needsAnswer(row.item) && mayCarryText(access)) return this.#describeReply(row);
    return hasButtons && isAnswerable(row) ? this.#describeRequest(access, row) : describeItem(this.#withMachine(row));
  }

  async #describeReply(row: Row): Promise<Notice> {
    const detail = await this.#parts.read(row.key);
    const isOfItem = detail && detail !== 'offline' && detail.event?.id === row.item?.id;
    return describeItem(this.#withMachine(row), isOfItem ? shortenReply(detail.text) : '');
  }

  async #describeRequest(access: Access, row: Row): Promise<Notice | null> {
    const shown = this.#withMachine(row);
    const detail = await this.#parts.read(row.key);
    if (detail === 'offline') return null;
    if (!detail) return describeItem(shown);
    const {pending} = detail;
    if (!pending || pending.id !== row.wait?.id) return null;
    const fit = pending.obstacle === '' ? fitRequest(pending.request) : {obstacle: 'it must be answered in its pane'};
    if ('obstacle' in fit) return describeItem(shown, `${row.item?.summary}\n\nIt has no buttons: ${fit.obstacle}.`);
    const {buttons, tokens} = await makeButtons(access.settings, fit.choices);
    const asked = {key: row.key, waitId: pending.id, digest: pending.digest, title: oneLine(titleOf(shown))};
    await this.#keepButtons(row, asked, tokens, access.settings.ntfy_url);
    return {...describeItem(shown, fit.text), buttons};
  }

  /** A host that can receive the press handles it, so that the buttons work while this machine sleeps. */
  async #keepButtons(row: Row, asked: Asked, tokens: Tokens, topicUrl: string): Promise<void> {
    const {hosts, buttons} = this.#parts;
    const host = row.isRemote ? hosts.findAlerting(row.machine) : undefined;
    if (!(await host?.keepButtons(asked, tokens, topicUrl).catch(() => false))) buttons.keep(asked, tokens, topicUrl);
  }

  /** An alert from a host names its row as the user's own machine does. */
  #withMachine(row: Row): Row {
    const machine = this.#parts.calledAs();
    return row.isRemote || machine === '' ? row : {...row, machine, isRemote: true};
  }
}
