// What may be answered from a phone, and what a press of one of its buttons means.

import {excerpt, oneLine, visible} from '../../basics/text';
import type {Decision, Question, Request} from '../../core/signal';

/** About what a phone's notification shows when it is opened. ntfy takes three buttons at most. */
const room = {characters: 400, lines: 8, buttons: 3, label: 30};

const buttonLifeMs = 30 * 60_000;
/** An older press decides nothing, such as one that the server kept while the laptop slept. */
export const pressLifeMs = 60_000;
/** Buttons are remembered this long, so that a late press is told that it decided nothing. */
export const rememberedMs = 12 * 3_600_000;
/** Each reply counts against the server's quota. */
const mostReplies = 4;

/** The button of a test alert has no decision. */
export type Choice = {label: string; decision: Decision | null};

/** The request that an alert's buttons answer. `digest` is that of the request as the alert shows it. */
export type Asked = {key: string; waitId: string; digest: string; title: string};

/** Each button's token, as a digest, with what it decides: a permission has `allow` and `deny`, and any other has `options`. */
export type Tokens = {
  allow?: string | undefined;
  deny?: string | undefined;
  options?: {token: string; decision: Decision | null}[] | undefined;
};

/** The buttons of one alert. `presses` has the ids of the messages that held one of their tokens. */
export type ButtonSet = Asked &
  Tokens & {
    topicUrl: string;
    offeredAt: number;
    presses: string[];
    /** The topic, and so its tokens, could be read without credentials at some time since. */
    wasPublic?: boolean;
  };

export function toTokens(buttons: {token: string; decision: Decision | null}[]): Tokens {
  const [first, second] = buttons;
  return first?.decision?.kind === 'allow' ? {allow: first.token, deny: second?.token} : {options: buttons};
}

/** Undefined for an unknown token. */
export function decisionOf({allow, deny, options}: Tokens, token: string): Decision | null | undefined {
  if (token === allow) return {kind: 'allow'};
  if (token === deny) return {kind: 'deny', reason: ''};
  return options?.find(option => option.token === token)?.decision;
}

function wholeText({summary, body}: Request): string {
  if (body === '') return summary;
  if (body.startsWith(summary)) return body;
  // The summary may end with the command that the body begins with.
  const repeat = [...summary.matchAll(/: /g)].slice(0, 5).find(({index}) => body.startsWith(summary.slice(index + 2)));
  return repeat ? summary.slice(0, repeat.index + 2) + body : `${summary}\n${body}`;
}

/** Labels that are blank, long or alike get their numbers, so that no two buttons look the same. */
function choicesOf({id, options}: Question): Choice[] {
  const labels = options.map(({label}) => oneLine(label));
  const areClear = labels.every(
    (label, at) => label !== '' && label.length <= room.label && labels.indexOf(label) === at,
  );
  return options.map(({label}, at) => ({
    label: areClear ? oneLine(label) : `${at + 1}. ${excerpt(label, room.label)}`,
    decision: {kind: 'answers', answers: {[id]: [label]}},
  }));
}

/** All of a request as the phone shows it, and its buttons; or why it cannot have any. */
export function fitRequest(request: Request): {text: string; choices: Choice[]} | {obstacle: string} {
  const whole = wholeText(request);
  const text = visible(whole);
  const [question, ...others] = request.questions;
  if (request.kind !== 'permission' && !(request.kind === 'question' && question))
    return {obstacle: 'only a permission or a question can have them'};
  if (text.length > room.characters || text.split('\n').length > room.lines)
    return {obstacle: 'it is too long to show whole'};
  if (request.kind === 'permission' || !question) {
    const choices: Choice[] = [
      {label: 'Allow', decision: {kind: 'allow'}},
      {label: 'Deny', decision: {kind: 'deny', reason: ''}},
    ];
    return {text, choices};
  }
  const {options, isMultiple} = question;
  const isShown = options.every(({label, description}) => whole.includes(label) && whole.includes(description));
  if (others.length > 0 || isMultiple || options.length === 0 || options.length > room.buttons || !isShown)
    return {obstacle: `it is not one choice among ${room.buttons} options or fewer`};
  return {text, choices: choicesOf(question)};
}

/** The server may send a press again, and anyone who has seen a token can post it. */
export function isWorthAReply({presses}: ButtonSet, pressId: string): boolean {
  return !presses.includes(pressId) && presses.length < mostReplies;
}

/** Why a press that was made at `pressedAt` decides nothing; empty if it counts. */
export function findFault({presses, offeredAt, wasPublic}: ButtonSet, pressedAt: number, now: number): string {
  if (presses.length > 0) return 'a button of that alert was pressed before';
  if (wasPublic) return 'anyone could read the topic';
  if (now < offeredAt || now - offeredAt > buttonLifeMs) return `buttons last ${buttonLifeMs / 60_000} minutes`;
  return now - pressedAt > pressLifeMs ? 'it took over a minute to reach your machine' : '';
}
