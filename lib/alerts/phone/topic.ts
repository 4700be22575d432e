// Every alert for the phone leaves through `Topic.send`, which decides whether its text may go with it.
import {Problem} from '../../basics/errors';
import type {PhoneSettings} from '../../config/alert-settings';
import {askIfPublic, askToRead, askToWrite, publish, topicsOf} from './ntfy';

/** A press posts `body` to `url`. */
export type Button = {label: string; url: string; body: string};

type Words = {title: string; body: string};

/** `bare` says only who and what kind. It is sent instead when the topic may not carry text. */
export type Notice = Words & {bare: Words; isUrgent?: boolean; buttons?: Button[]};

/** Who can read the topic, as the server last reported. */
export type Access = {settings: PhoneSettings; readers: 'anyone' | 'members' | 'unknown'};

export const makePrivate = 'Deny everyone else access to the topic, and set ntfy_token.';

export function mayCarryText({settings: {ntfy_text}, readers}: Access): boolean {
  return ntfy_text === 'always' || (ntfy_text === 'private' && readers === 'members');
}

/** The topic that the user's phone subscribes to. */
export class Topic {
  /** The known reason why buttons are unavailable although `ntfy_answers` is on. */
  buttonObstacle: Problem | null = null;
  readonly #settings: () => PhoneSettings;
  readonly #onPublic: () => void;
  /** Each request counts against the server's limits, so a passed check of the answers topic is cached. */
  #hasAnswersTopic = false;

  constructor(settings: () => PhoneSettings, onPublic: () => void) {
    this.#settings = settings;
    this.#onPublic = onPublic;
  }

  /** Reliable only just after `examine`. */
  get mayHaveButtons(): boolean {
    return this.#settings().ntfy_answers && !this.buttonObstacle;
  }

  /** Clears the cached checks, after a change to our settings or the server's. */
  forget(): void {
    this.buttonObstacle = null;
    this.#hasAnswersTopic = false;
  }

  /** Access can change at any time, so this runs before each alert. Throws if the server does not answer. */
  async examine(): Promise<Access> {
    const settings = this.#settings();
    const answer = await askIfPublic(settings);
    const access: Access = {settings, readers: ({yes: 'anyone', no: 'members', unclear: 'unknown'} as const)[answer]};
    if (access.readers === 'anyone') this.#onPublic();
    this.buttonObstacle = settings.ntfy_answers ? await this.#findButtonObstacle(access) : null;
    return access;
  }

  async send(access: Access, notice: Notice, signal: AbortSignal): Promise<void> {
    const {title, body, buttons}: Words & Pick<Notice, 'buttons'> = mayCarryText(access) ? notice : notice.bare;
    // There is no `click`: on iOS the button of an older alert then opens the topic, where each alert has its own.
    const actions = buttons?.map(button => ({action: 'http', method: 'POST', clear: true, ...button}));
    const message = {title, message: body, priority: notice.isUrgent ? 4 : 3, tags: ['inbox_tray'], actions};
    await publish(access.settings, message, signal);
  }

  async #findButtonObstacle({settings, readers}: Access): Promise<Problem | null> {
    if (readers === 'anyone') return new Problem('anyone can read the ntfy topic', makePrivate);
    if (readers === 'unknown') return new Problem('the server does not say who can read the topic', 'Check ntfy_url.');
    if (settings.ntfy_text === 'never')
      return new Problem(
        'a request cannot be shown, as ntfy_text is "never"',
        'Change that, or turn ntfy_answers off.',
      );
    if (this.#hasAnswersTopic) return null;
    const {answers} = topicsOf(settings);
    if ((await askToRead(settings, answers)) !== 'yes')
      return new Problem(
        `ntfy_token cannot read the topic ${answers}`,
        'Check the token, and that its user has access to that topic too.',
      );
    if ((await askToWrite({...settings, ntfy_token: ''}, answers)) !== 'yes')
      return new Problem(
        `a button cannot post to the topic ${answers}`,
        `Let everyone write to it: \`ntfy access everyone ${answers} write-only\`.`,
      );
    this.#hasAnswersTopic = true;
    return null;
  }
}
