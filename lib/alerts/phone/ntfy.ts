// All requests to an ntfy server.
import * as v from 'valibot';
import {messageOf, Problem} from '../../basics/errors';
import {excerpt} from '../../basics/text';
import type {PhoneSettings} from '../../config/alert-settings';
import {dayMs} from '../../store/retention';
import {limitTo} from '../../system/limit';
import {splitLines} from '../../system/lines';

type Server = Pick<PhoneSettings, 'ntfy_url' | 'ntfy_token'>;

/** The server will keep refusing until `retryAt`, or until the user acts. */
export class Refusal extends Problem {
  readonly retryAt: number;

  constructor(cause: string, remedy: string, retryAt: number) {
    super(cause, remedy);
    this.retryAt = retryAt;
  }
}

/** The server has had too many requests from this address. By default it takes one more every 5 s. */
export class TooFast extends Problem {}
export const tooFastRestMs = 5000;

/** `at` is when the server got it, on our clock. */
export type Posted = {id: string; text: string; at: number};

const hourMs = 3_600_000;
const dailyQuota = 42908;
const checkAddress = 'Check ntfy_url, and that this machine can reach it. Alerts are tried again each minute.';
/** The server sends a line every 45 s by default. */
const silentMs = 120_000;
/** Node 20's first fetch never ends if the server closes the connection at once. */
const answersWithinMs = 10_000;

const errorBody = v.pipe(v.string(), v.parseJson(), v.object({code: v.optional(v.number()), error: v.string()}));
const streamLine = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({id: v.string(), event: v.string(), time: v.number(), message: v.optional(v.string(), '')}),
);

/** A button cannot carry our token, so it posts to a second topic, to which anyone may write. */
export function topicsOf({ntfy_url}: Server): {root: string; topic: string; answers: string} {
  const [, root = '', topic = ''] = /^(.*\/)([\w-]+)\/?$/.exec(ntfy_url) ?? [];
  return {root, topic, answers: `${topic.slice(0, 56)}-answers`};
}

async function explainFailure(response: Response, {ntfy_token}: Server): Promise<Problem> {
  const {status} = response;
  const body = await response.text();
  const parsed = v.safeParse(errorBody, body);
  const said = parsed.success ? parsed.output.error : body;
  const cause = `the server answered ${status}${said && ` (${excerpt(ntfy_token ? said.replaceAll(ntfy_token, '…') : said, 150)})`}`;
  const now = Date.now();
  if (parsed.success && parsed.output.code === dailyQuota)
    return new Refusal(
      cause,
      "Alerts are tried again after midnight UTC, when ntfy's quota starts anew.",
      now - (now % dayMs) + dayMs + 60_000,
    );
  if (status === 429) return new TooFast(cause, 'Alerts are tried again in a few seconds.');
  const movedTo = response.headers.get('location');
  if (movedTo) return new Problem(`${cause}, and points to ${excerpt(movedTo, 150)}`, checkAddress);
  if (status !== 401 && status !== 403) return new Problem(cause, checkAddress);
  const withToken = status === 401 ? 'Check ntfy_token.' : "Give ntfy_token's user access to the topic.";
  const remedy = ntfy_token === '' ? 'Set ntfy_token; `ntfy token add USER` makes one.' : withToken;
  return new Refusal(cause, `${remedy} Alerts are tried again in an hour, or when config.toml changes.`, now + hourMs);
}

/**
 * ntfy 2.21 can mix up the users of two concurrent requests from one address, so ours go one at a time. A phone or a
 * host may share the address, so a request is also repeated if such a mix-up could explain its response.
 */
const inTurn = limitTo(1);

/** A redirect is not followed, so neither the token nor any text goes to another address. */
function callOnce(server: Server, path: string, init: RequestInit): Promise<Response> {
  const headers = {...init.headers, ...(server.ntfy_token && {authorization: `Bearer ${server.ntfy_token}`})};
  return inTurn(() => fetch(topicsOf(server).root + path, {...init, headers, redirect: 'manual'})).catch(error => {
    const cause = error.cause?.reason ?? messageOf(error.cause ?? error);
    throw new Problem(`the server cannot be reached (${cause})`, checkAddress);
  });
}

async function call(server: Server, path: string, init: RequestInit): Promise<Response> {
  const response = await callOnce(server, path, init);
  const isRefusalExpected = server.ntfy_token === '' && init.method !== 'POST';
  if (response.status !== 403 || isRefusalExpected) return response;
  await response.body?.cancel();
  return callOnce(server, path, init);
}

async function ask(server: Server, path: string, init: RequestInit): Promise<Response> {
  const response = await call(server, path, init);
  if (!response.ok) throw await explainFailure(response, server);
  return response;
}

/** ntfy takes JSON at the server's root. Its other form puts the title in a header, which holds only ASCII. */
export async function publish(server: Server, message: object, signal: AbortSignal): Promise<void> {
  const headers = {'content-type': 'application/json'};
  const body = JSON.stringify({topic: topicsOf(server).topic, ...message});
  await (await ask(server, '', {method: 'POST', headers, body, signal})).body?.cancel();
}

/** `unclear` is how a proxy in front of the server may answer. */
type Permission = 'yes' | 'no' | 'unclear';

/** Throws if the server is unreachable, or at its rate limit. */
async function askPermission(server: Server, path: string, init: RequestInit): Promise<Permission> {
  const response = await call(server, path, {...init, signal: AbortSignal.timeout(answersWithinMs)});
  if (response.status === 429) throw await explainFailure(response, server);
  await response.body?.cancel();
  if (response.ok) return 'yes';
  return response.status === 401 || response.status === 403 ? 'no' : 'unclear';
}

export function askToRead(server: Server, topic: string): Promise<Permission> {
  return askPermission(server, `${topic}/json?poll=1&since=none`, {});
}

/** Whether the topic can be read without credentials. */
export async function askIfPublic(server: Server): Promise<Permission> {
  const askAsAnyone = (): Promise<Permission> => askToRead({...server, ntfy_token: ''}, topicsOf(server).topic);
  const answer = await askAsAnyone();
  return answer === 'yes' && server.ntfy_token !== '' ? askAsAnyone() : answer;
}

export function askToWrite(server: Server, topic: string): Promise<Permission> {
  return askPermission(server, topic, {method: 'POST', headers: {cache: 'no'}, body: 'A test.'});
}

/** Passes on each cached message of the topic, and then each new one, until the connection ends or `stop` aborts. */
export async function subscribe(
  server: Server,
  topic: string,
  stop: AbortSignal,
  onMessage: (message: Posted) => void,
): Promise<void> {
  let shiftMs = 0;
  const silence = new AbortController();
  let watchdog = setTimeout(() => silence.abort(), answersWithinMs);
  const lines = splitLines(16_384, {
    onLine(line) {
      const parsed = v.safeParse(streamLine, line.toString());
      if (!parsed.success) return;
      const {id, event, time, message} = parsed.output;
      if (event === 'open') shiftMs = Date.now() - time * 1000;
      if (event === 'message') onMessage({id, text: message, at: time * 1000 + shiftMs});
    },
    onTooLong: () => {},
  });
  try {
    const signal = AbortSignal.any([stop, silence.signal]);
    const response = await ask(server, `${topic}/json?since=all`, {signal});
    clearTimeout(watchdog);
    watchdog = setTimeout(() => silence.abort(), silentMs);
    for await (const chunk of response.body ?? []) {
      watchdog.refresh();
      lines.push(Buffer.from(chunk));
    }
  } finally {
    clearTimeout(watchdog);
  }
}
