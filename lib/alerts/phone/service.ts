import type {PhoneSettings} from '../../config/alert-settings';
import {settleMs} from '../../core/items';
import type {Client} from '../../core/panes';
import type {Row} from '../../core/rows';
import type {Claim, HostPhone, VisitorPhone} from '../../protocol/phone';
import type {Values} from '../../store/tables';
import {settleWithin} from '../../system/coalesce';
import {attempt} from '../../system/log';
import type {AlertSettings} from '../channel';
import {Health} from '../health';
import {Buttons, type ButtonsParts} from './buttons';
import {PhoneChecks} from './checks';
import {Escalation, escalatesAt} from './escalation';
import {type LinkedHost, PhoneHosts} from './hosts';
import {Ledger} from './ledger';
import {Refusal} from './ntfy';
import {settingsInUse} from './policy';
import {Presence} from './presence';
import type {Asked, Tokens} from './rules';
import {Sender, type SenderParts} from './sender';
import {Topic} from './topic';
import {PhoneVisitors} from './visitors';

/** Access to this machine's agents and to linked machines. */
export type Reach = Pick<SenderParts, 'read'> &
  Pick<ButtonsParts, 'answer'> & {hosts: () => LinkedHost[]; isVisitorLinked: (name: string) => boolean};

type PhoneParts = Reach & {
  values: Values;
  settings: () => AlertSettings;
  rows: () => Row[];
  clients: () => Client[];
  refresh: () => Promise<void>;
  /** Called when `problems` or `describe` may have changed. */
  afterChange: () => void;
};

/** The visitor's alert waits for this answer. */
const keepsButtonsWithinMs = 2000;
/** A visitor's times arrive here a little late. */
const clockSlackMs = 1500;

/** Alerts for a user who has left the desk, through ntfy. Builds this folder's parts, and passes events to them. */
export class PhoneService {
  readonly escalation: Escalation;
  readonly checks: PhoneChecks;
  readonly #parts: PhoneParts;
  readonly #settings: () => PhoneSettings;
  readonly #health = new Health('ntfy');
  readonly #ledger: Ledger;
  readonly #presence: Presence;
  readonly #visitors: PhoneVisitors;
  readonly #hosts: PhoneHosts;
  readonly #topic: Topic;
  readonly #buttons: Buttons;
  readonly #sender: Sender;
  /** The last press that this machine heard itself. */
  #pressedAt = 0;
  /** The settings that the topic and the buttons were last started with. */
  #startedWith = '';

  constructor(parts: PhoneParts) {
    const {values, rows, afterChange} = parts;
    const [health, presence, ledger] = [this.#health, new Presence(values), new Ledger(values)];
    const visitors = new PhoneVisitors(values, parts.isVisitorLinked);
    const hosts = new PhoneHosts({...parts, ledger, presence});
    const sources = {ownSettings: parts.settings, visitors, hosts};
    const settings = (): PhoneSettings => settingsInUse(sources);
    const calledAs = (): string => visitors.calledAs;
    const topic = new Topic(settings, () => buttons.notePublic());
    const buttons: Buttons = new Buttons({
      ...parts,
      settings,
      topic,
      onPress: at => this.#hearPress(at),
      onUnanswered: waitId => this.escalation.offerAgain(waitId),
    });
    const sender = new Sender({
      ...{topic, buttons, hosts, health, calledAs, read: parts.read},
      onSent: sent => this.escalation.noteSent(sent),
    });
    this.escalation = new Escalation({
      ...{...sources, rows, presence, ledger, sender, afterChange},
      refresh: () => this.#refresh(),
    });
    this.checks = new PhoneChecks({
      ...{settings, topic, buttons, health, calledAs, afterChange},
      ownSettings: parts.settings,
      hosts: parts.hosts,
      afterTest: () => this.escalation.tryAgain(),
    });
    this.#settings = settings;
    this.#ledger = ledger;
    this.#parts = parts;
    this.#presence = presence;
    this.#visitors = visitors;
    this.#hosts = hosts;
    this.#topic = topic;
    this.#buttons = buttons;
    this.#sender = sender;
  }

  /** After a start or a change of config, which may have fixed a refusal. */
  review(): void {
    this.escalation.tryAgain();
    this.#followSettings();
    this.#hosts.share();
  }

  /** After each poll of tmux. */
  noteClients(): void {
    void attempt('phone', () => this.#presence.noteClients(this.#parts.clients()));
  }

  /** After any news from another machine. */
  noteLinks(): void {
    void attempt('phone', () => {
      const {hasChanged, hasPress} = this.#hosts.review();
      if (hasPress) this.#afterPress();
      if (this.#visitors.review() || hasChanged) this.#afterLinkChange();
    });
  }

  /** For the machines that link to this one. */
  describe(): HostPhone {
    const {ntfy_url, ntfy_after_secs} = this.#settings();
    return {afterSecs: ntfy_url === '' ? null : ntfy_after_secs, pressedAt: this.#pressedAt};
  }

  /** `phone` is null when the visitor removes the link. */
  hearVisitor(name: string, phone: VisitorPhone | null): void {
    this.#visitors.hear(name, phone);
    this.#visitors.review();
    this.#afterLinkChange();
    if (!phone) return;
    this.#ledger.add(phone.alerted);
    this.#presence.note({activeAt: Date.now() - phone.activeMsAgo, pressedAt: Date.now() - phone.pressedMsAgo});
  }

  /** A visitor asks to alert for these items. It gets none while the user is known to be at this machine, or at another visitor. */
  async claim(itemIds: string[], visitor: string): Promise<Claim> {
    await this.#refresh();
    const afterMs = this.#visitors.afterSecsOf(visitor) * 1000;
    const waitMs = escalatesAt(0, this.#presence.last, afterMs) - Date.now();
    if (waitMs > clockSlackMs) return {granted: [], alerted: [], waitMs};
    return {...this.#ledger.claim(itemIds, visitor), waitMs: 0};
  }

  /** For an alert that a visitor is about to send. Returns false if this machine would not receive the press. */
  async keepButtons(asked: Asked, tokens: Tokens, topicUrl: string): Promise<boolean> {
    const {ntfy_url, ntfy_answers} = this.#settings();
    if (ntfy_url !== topicUrl || !ntfy_answers) return false;
    let canHear = false;
    const examined = attempt('phone', async () => {
      await this.#topic.examine();
      canHear = this.#topic.mayHaveButtons;
    });
    await settleWithin(keepsButtonsWithinMs, examined);
    if (canHear) this.#buttons.keep(asked, tokens, topicUrl);
    return canHear;
  }

  problems(): string[] {
    const {failure} = this.#health;
    const obstacle = this.#topic.buttonObstacle;
    return [
      ...(failure instanceof Refusal ? [`Phone alerts fail: ${failure.message}. ${failure.remedy}`] : []),
      ...(obstacle ? [`The phone gets no buttons: ${obstacle.message}. ${obstacle.remedy}`] : []),
    ];
  }

  async #refresh(): Promise<void> {
    await this.#parts.refresh();
    this.noteClients();
  }

  #afterLinkChange(): void {
    this.#followSettings();
    this.escalation.review(settleMs);
  }

  #followSettings(): void {
    const {ntfy_url, ntfy_token, ntfy_answers, ntfy_text, ntfy_after_secs} = this.#settings();
    const current = JSON.stringify([ntfy_url, ntfy_token, ntfy_answers, ntfy_text, ntfy_after_secs]);
    if (current === this.#startedWith) return;
    this.#startedWith = current;
    this.#health.forget();
    this.escalation.tryAgain();
    this.#topic.forget();
    this.#buttons.restart();
    this.#parts.afterChange();
    if (ntfy_answers && ntfy_url !== '')
      void attempt('phone', () => this.#topic.examine().finally(this.#parts.afterChange));
  }

  #hearPress(at: number): void {
    this.#pressedAt = Math.max(this.#pressedAt, at);
    this.#presence.note({pressedAt: at});
    // A press shows that the server can be reached.
    this.escalation.tryAgain();
    this.#parts.afterChange();
    this.#afterPress();
  }

  #afterPress(): void {
    const listed = this.#sender.notePress(this.#parts.rows());
    if (listed) this.escalation.offerAgain(listed);
    this.escalation.review(0);
  }
}
