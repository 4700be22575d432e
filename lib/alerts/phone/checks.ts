// What `ainb doctor` and `ainb alerts test` say of the phone.
import {type Check, fail, ok, warn} from '../../core/check';
import {messageOf, type Problem} from '../../core/errors';
import type {AlertSettings} from '../channel';
import type {LinkedHost} from './hosts';
import {askToRead, topicsOf} from './ntfy';
import {type Access, makePrivate} from './topic';

export const textCheck = 'alerts: ntfy text';
export const answersCheck = 'alerts: ntfy answers';

function checkText({settings: {ntfy_text}, readers}: Access): Check {
  const bare = 'alerts say only who and what kind';
  if (ntfy_text === 'never') return ok(textCheck, `${bare}, as ntfy_text is "never"`);
  if (readers === 'members') return ok(textCheck, 'the topic needs credentials, so alerts carry their text');
  const cause = readers === 'anyone' ? 'anyone can read the topic' : 'the server does not say who can read the topic';
  return ntfy_text === 'always'
    ? warn(textCheck, `${cause}, and alerts carry commands and replies, as ntfy_text is "always"`, makePrivate)
    : warn(textCheck, `${cause}, so ${bare}`, `${makePrivate} To keep it so, set ntfy_text = "never".`);
}

export function checkTopic(access: Access, buttonObstacle: Problem | null): Check[] {
  if (!access.settings.ntfy_answers) return [checkText(access)];
  const answers = buttonObstacle
    ? fail(answersCheck, buttonObstacle.message, buttonObstacle.remedy)
    : ok(answersCheck, 'the topic is private, and a button can answer');
  return [checkText(access), answers];
}

export async function checkHostToken(settings: AlertSettings): Promise<Check[]> {
  if (settings.ntfy_host_token === '' || settings.ntfy_url === '') return [];
  const asHost = {...settings, ntfy_token: settings.ntfy_host_token};
  if ((await askToRead(asHost, topicsOf(settings).topic).catch(() => 'unclear')) !== 'yes') return [];
  const risk = 'it can read the topic, so a linked host can read your alerts and press their buttons';
  return [warn('alerts: ntfy_host_token', risk, 'Give its user write-only access to the topic.')];
}

/** The worst that a host finds of its own way to the phone. One that is offline has a check of its own. */
export async function checkHost({name, phone, checks}: LinkedHost, isTest: boolean): Promise<Check[]> {
  if (!phone) return [];
  const title = `alerts: ntfy from ${name}`;
  if (phone.afterSecs === null) {
    const fix = 'Set ntfy_host_token to the token of a user who may only write to the topic.';
    return [warn(title, 'it cannot alert your phone while this machine sleeps', fix)];
  }
  const found = await checks(isTest).catch(error => [warn(title, messageOf(error), 'Run this again.')]);
  const own = found.filter(check => check.name !== textCheck);
  const worst = own.find(({status}) => status === 'fail') ?? own.find(({status}) => status === 'warn');
  if (!worst) return [ok(title, isTest ? 'sent' : 'it alerts your phone while this machine sleeps')];
  const where = 'Unless it has ntfy_url in its own config, its ntfy_token is your ntfy_host_token.';
  return [{...worst, name: title, fix: `${worst.fix ?? ''} ${where}`.trim()}];
}
