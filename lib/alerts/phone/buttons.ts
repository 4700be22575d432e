import {setTimeout as delay} from 'node:timers/promises';
import {explain, messageOf, Problem} from '../../basics/errors';
import {excerpt} from '../../basics/text';
import type {PhoneSettings} from '../../config/alert-settings';
import type {Decision} from '../../core/signal';
import type {Values} from '../../store/tables';
import {attempt, logChange} from '../../system/log';
import {type Posted, Refusal, subscribe, TooFast, tooFastRestMs, topicsOf} from './ntfy';
import {
  type Asked,
  type ButtonSet,
  type Choice,
  decisionOf,
  findFault,
  isWorthAReply,
  pressLifeMs,
  rememberedMs,
  type Tokens,
  toTokens,
} from './rules';
import type {Access, Button, Topic} from './topic';

export type ButtonsParts = {
  values: Values;
  settings: () => PhoneSettings;
  topic: Topic;
  /** Returns a line for the user. */
  answer: (asked: Asked, decision: Decision) => Promise<string>;
  onPress: (pressedAt: number) => void;
  /** A press used up an alert's buttons without answering its request. */
  onUnanswered: (waitId: string) => void;
};

const valueName = 'phone buttons';
const mostSets = 200;
/** The retry delays for reporting a press's outcome to the phone. */
const outcomeRestsMs = [2000, 10_000, 60_000, 300_000];

async function digestOf(token: string): Promise<string> {
  return (await import('node:crypto')).createHash('sha256').update(token).digest('hex');
}

/** A button for each choice, and the digests by which to recognise a press. */
export async function makeButtons(
  settings: PhoneSettings,
  choices: Choice[],
): Promise<{buttons: Button[]; tokens: Tokens}> {
  const {randomBytes} = await import('node:crypto');
  const {root, answers} = topicsOf(settings);
  const made = choices.map(choice => ({...choice, body: randomBytes(24).toString('base64url')}));
  const digests = made.map(async ({body, decision}) => ({token: await digestOf(body), decision}));
  return {
    buttons: made.map(({label, body}) => ({label, url: root + answers, body})),
    tokens: toTokens(await Promise.all(digests)),
  };
}

/** Receives button presses from the phone, and replies with each outcome. */
export class Buttons {
  readonly #parts: ButtonsParts;
  /** Presses are taken one at a time, in the server's order. */
  #taking: Promise<void> = Promise.resolve();
  #listener: AbortController | null = null;

  constructor(parts: ButtonsParts) {
    this.#parts = parts;
  }

  /** After a start, or a change of the settings. */
  restart(): void {
    this.#listener?.abort();
    this.#listener = null;
    this.#listen();
  }

  /** Call before the alert is sent. */
  keep(asked: Asked, tokens: Tokens, topicUrl: string): void {
    this.#save([...this.#sets(), {...asked, ...tokens, topicUrl, offeredAt: Date.now(), presses: []}].slice(-mostSets));
    this.#listen();
  }

  /** Voids all buttons sent so far, since anyone may have read their tokens. */
  notePublic(): void {
    const sets = this.#sets();
    if (sets.some(({wasPublic}) => !wasPublic)) this.#save(sets.map(set => ({...set, wasPublic: true})));
  }

  /** The stored buttons that are valid under the current settings. */
  #sets(): ButtonSet[] {
    const {ntfy_answers, ntfy_url} = this.#parts.settings();
    const stored = ntfy_answers ? this.#parts.values.get<ButtonSet[]>(valueName, []) : [];
    return stored.filter(({topicUrl, offeredAt}) => topicUrl === ntfy_url && Date.now() - offeredAt < rememberedMs);
  }

  #save(sets: ButtonSet[]): void {
    this.#parts.values.set(valueName, sets);
  }

  #listen(): void {
    if (this.#listener || this.#sets().length === 0) return;
    const listener = new AbortController();
    this.#listener = listener;
    void attempt('phone', () => this.#stayConnected(listener.signal)).then(() => {
      if (this.#listener === listener) this.#listener = null;
    });
  }

  async #stayConnected(stop: AbortSignal): Promise<void> {
    for (let waitMs = 500; !stop.aborted && this.#sets().length > 0; waitMs = Math.min(waitMs * 2, 30_000)) {
      const settings = this.#parts.settings();
      const startedAt = performance.now();
      const signal = AbortSignal.any([stop, AbortSignal.timeout(rememberedMs)]);
      const failure = await subscribe(settings, topicsOf(settings).answers, signal, posted => {
        this.#taking = this.#taking.then(() => attempt('phone', () => this.#take(posted)));
      }).catch(error => error);
      if (failure && !stop.aborted) logChange('phone', `not listening: ${messageOf(failure)}`);
      if (failure instanceof Refusal) this.#parts.topic.forget();
      if (performance.now() - startedAt > 60_000) waitMs = 500;
      await delay(failure instanceof Refusal ? 60_000 : waitMs);
    }
  }

  /** Anyone may write to the answers topic, so a message without one of our tokens gets no reply. */
  async #take({id, text, at}: Posted): Promise<void> {
    const token = await digestOf(text.trim());
    const isPressed = (set: ButtonSet): boolean => decisionOf(set, token) !== undefined;
    const set = this.#sets().find(isPressed);
    if (!set || !isWorthAReply(set, id)) return;
    // Record the press before acting on it, so that a crash cannot make it count twice.
    this.#save(this.#sets().map(each => (isPressed(each) ? {...each, presses: [...each.presses, id]} : each)));
    const decision = decisionOf(set, token);
    const isFirst = set.presses.length === 0;
    if (decision && isFirst) this.#parts.onPress(at);
    let access: Access | undefined;
    let outcome: string;
    try {
      access = await this.#examineFor(at);
      const fault = access.readers === 'anyone' ? 'anyone can read the topic' : findFault(set, at, Date.now());
      if (fault || access.readers !== 'members')
        throw new Problem(`That press decided nothing: ${fault || 'the server does not say who can read the topic'}.`);
      outcome = decision ? await this.#parts.answer(set, decision) : 'The button works.';
    } catch (error) {
      if (decision && isFirst) this.#parts.onUnanswered(set.waitId);
      outcome = access ? explain(error) : `That press decided nothing: ${messageOf(error)}.`;
    }
    await this.#tell(set, outcome, outcomeRestsMs, access);
  }

  /** A user who presses one button after another can reach the server's limit on requests. */
  async #examineFor(pressedAt: number): Promise<Access> {
    return this.#parts.topic.examine().catch(async error => {
      if (!(error instanceof TooFast) || Date.now() + tooFastRestMs - pressedAt > pressLifeMs) throw error;
      await delay(tooFastRestMs);
      return this.#examineFor(pressedAt);
    });
  }

  /** Resolves after the first attempt, so that retries delay no other press. */
  async #tell(set: ButtonSet, outcome: string, [restMs, ...laterRestsMs]: number[], known?: Access): Promise<void> {
    const {settings, topic} = this.#parts;
    if (settings().ntfy_url !== set.topicUrl) return;
    const bareBody = outcome.startsWith('That press decided nothing') ? outcome : 'Your inbox has the outcome.';
    const notice = {title: set.title, body: excerpt(outcome, 1000), bare: {title: 'Your press', body: bareBody}};
    let access = known;
    try {
      access ??= await topic.examine();
      await topic.send(access, notice, AbortSignal.timeout(10_000));
    } catch (error) {
      if (error instanceof Refusal || restMs === undefined) throw error;
      // At the rate limit, a new check of the topic would use up the one request allowed, so reuse a recent check.
      const kept = error instanceof TooFast && restMs <= 10_000 ? access : undefined;
      setTimeout(() => attempt('phone', () => this.#tell(set, outcome, laterRestsMs, kept)), restMs);
    }
  }
}
