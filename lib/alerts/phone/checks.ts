// What `ainb doctor` and `ainb alerts test` say of the phone.

import {messageOf, type Problem} from '../../basics/errors';
import type {PhoneSettings} from '../../config/alert-settings';
import {type Check, fail, ok, warn} from '../../system/check';
import type {AlertSettings} from '../channel';
import type {Health} from '../health';
import {type Buttons, makeButtons} from './buttons';
import type {LinkedHost} from './hosts';
import {plainNotice} from './notices';
import {askToRead, topicsOf} from './ntfy';
import {type Access, makePrivate, type Topic} from './topic';

type ChecksParts = {
  /** This machine's config. `settings` are those in use, which may be a visitor's loan. */
  ownSettings: () => AlertSettings;
  settings: () => PhoneSettings;
  topic: Topic;
  buttons: Buttons;
  health: Health;
  hosts: () => LinkedHost[];
  calledAs: () => string;
  /** A test alert has gone through. */
  afterTest: () => void;
  afterChange: () => void;
};

const textCheck = 'alerts: ntfy text';
const answersCheck = 'alerts: ntfy answers';

const sent = (name: string, more = ''): Check => ({...ok(name, `sent${more}`), isSent: true});

function checkText({settings: {ntfy_text}, readers}: Access): Check {
  const bare = 'alerts say only who and what kind';
  if (ntfy_text === 'never') return ok(textCheck, `${bare}, as ntfy_text is "never"`);
  if (readers === 'members') return ok(textCheck, 'the topic needs credentials, so alerts carry their text');
  const cause = readers === 'anyone' ? 'anyone can read the topic' : 'the server does not say who can read the topic';
  return ntfy_text === 'always'
    ? warn(textCheck, `${cause}, and alerts carry commands and replies, as ntfy_text is "always"`, makePrivate)
    : warn(textCheck, `${cause}, so ${bare}`, `${makePrivate} To keep it so, set ntfy_text = "never".`);
}

function checkTopic(access: Access, buttonObstacle: Problem | null): Check[] {
  if (!access.settings.ntfy_answers) return [checkText(access)];
  const answers = buttonObstacle
    ? fail(answersCheck, buttonObstacle.message, buttonObstacle.remedy)
    : ok(answersCheck, 'the topic is private, and a button can answer');
  return [checkText(access), answers];
}

async function checkHostToken(settings: AlertSettings): Promise<Check[]> {
  if (['', settings.ntfy_token].includes(settings.ntfy_host_token) || settings.ntfy_url === '') return [];
  const asHost = {...settings, ntfy_token: settings.ntfy_host_token};
  if ((await askToRead(asHost, topicsOf(settings).topic).catch(() => 'unclear')) !== 'yes') return [];
  const risk = 'it can read the topic, so a linked host can read your alerts and press their buttons';
  return [warn('alerts: ntfy_host_token', risk, 'Give its user write-only access to the topic.')];
}

/** The worst result of a host's own ntfy checks. Another check reports an offline host. */
async function checkHost({name, phone, checks}: LinkedHost, isTest: boolean): Promise<Check[]> {
  if (!phone) return [];
  const title = `alerts: ntfy from ${name}`;
  // Ask the host, since its last report may predate a change to the config.
  const found = await checks(isTest).catch(error => [warn(title, messageOf(error), 'Run this again.')]);
  if (found.length === 0) {
    const fix = 'Set ntfy_host_token to the token of a user who may only write to the topic.';
    return [warn(title, 'it cannot alert your phone while this machine sleeps', fix)];
  }
  const own = found.filter(check => check.name !== textCheck);
  const worst = own.find(({status}) => status === 'fail') ?? own.find(({status}) => status === 'warn');
  if (!worst) return [isTest ? sent(title) : ok(title, 'it alerts your phone while this machine sleeps')];
  const where = 'Unless it has ntfy_url in its own config, its ntfy_token is your ntfy_host_token.';
  return [{...worst, name: title, fix: `${worst.fix ?? ''} ${where}`.trim()}];
}

/** With `isTest`, each method also sends a test alert. */
export class PhoneChecks {
  readonly #parts: ChecksParts;

  constructor(parts: ChecksParts) {
    this.#parts = parts;
  }

  async everywhere(isTest: boolean): Promise<Check[]> {
    const settings = this.#parts.ownSettings();
    const hosts = this.#parts.hosts().filter(({phone}) => settings.ntfy_url !== '' || phone?.afterSecs !== null);
    const here = [...(await this.here(isTest)), ...(await checkHostToken(settings))];
    return [...here, ...(await Promise.all(hosts.map(host => checkHost(host, isTest)))).flat()];
  }

  async here(isTest: boolean): Promise<Check[]> {
    const {settings, topic, health, afterTest, afterChange} = this.#parts;
    const {ntfy_url, ntfy_answers} = settings();
    if (ntfy_url === '')
      return ntfy_answers ? [fail(answersCheck, 'ntfy_url is not set', 'Set it, or turn ntfy_answers off.')] : [];
    if (isTest) topic.forget();
    const examined = topic.examine();
    const found = await examined.then(
      access => checkTopic(access, topic.buttonObstacle),
      error => [warn(textCheck, `who can read the topic is not known: ${messageOf(error)}`, 'Check ntfy_url.')],
    );
    const failure = isTest && (await health.send(async signal => this.#sendTest(await examined, signal)));
    afterChange();
    if (!isTest) return [health.findTrouble() ?? ok(health.name, health.describeUse()), ...found];
    if (failure) return [fail(health.name, `not sent: ${failure.message}`, failure.remedy)];
    afterTest();
    return [sent(health.name, topic.mayHaveButtons ? ', with a button to press' : ''), ...found];
  }

  async #sendTest(access: Access, signal: AbortSignal): Promise<void> {
    const {topic, buttons: listener, calledAs} = this.#parts;
    const title = calledAs() === '' ? 'A test of ainb' : `A test of ainb on ${calledAs()}`;
    if (!topic.mayHaveButtons) return topic.send(access, plainNotice(title, 'Alerts reach this phone.'), signal);
    const {buttons, tokens} = await makeButtons(access.settings, [{label: 'Press me', decision: null}]);
    listener.keep({key: '', waitId: '', digest: '', title}, tokens, access.settings.ntfy_url);
    const body = 'Alerts reach this phone. Press the button, and a second alert says that it works.';
    await topic.send(access, {...plainNotice(title, body), buttons}, signal);
  }
}
