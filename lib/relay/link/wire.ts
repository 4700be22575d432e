// What a link carries, beside the socket's requests. A host's `machine` fields are never used: it has the name that we gave it.
import * as v from 'valibot';
import {hostPhone} from '../../protocol/phone';
import {startFolder} from '../../protocol/requests/lifecycle';
import {cutList, cutText, line} from '../../protocol/values';
import {sights} from '../../tmux/seen';
import {rowDetails} from '../details';
import {letter, list, marks, sharedSession, update, wireLimits} from '../wire';

/** It stands in each message's `machine` field. */
export const linkEnd = 'link';
/** The longest that the format allows. A link's pings tell whether its other end is there. */
export const beatMs = 60_000;

export const greeting = v.object({
  protocol: v.number(),
  version: line,
  daemon: v.optional(line, ''),
  identity: v.optional(line, ''),
});

const agentId = v.pipe(v.string(), v.regex(/^[\w.-]{1,60}$/));
const launchOffer = v.object({
  takesModel: v.boolean(),
  models: cutList(line, 20),
  modes: cutList(v.object({id: line, label: line}), 20),
});

/** What a new agent may be started with, the id of the host's connection to Redis, why it cannot store events, and how it alerts the phone. */
const about = v.object({
  type: v.literal('about'),
  installed: cutList(agentId, 50),
  folders: cutList(startFolder, 20),
  launchOffers: v.optional(v.record(agentId, launchOffer), {}),
  userHome: cutText(4096),
  redisRun: line,
  storageFault: v.optional(line, ''),
  phone: hostPhone,
});

const linkedSession = v.object({...sharedSession.entries, details: rowDetails});

export const fromHost = v.variant('type', [
  v.object({...update.entries, changed: list(linkedSession, wireLimits.sessions)}),
  about,
  ...letter.options,
]);
/** How much the user sees of the visitor's pane that a jump has connected to this host. */
const sight = v.object({type: v.literal('sight'), sight: v.picklist(sights)});

export const fromVisitor = v.variant('type', [update, marks, sight, ...letter.options]);

/** A line from a host: a message of its own, or the reply to a request. */
export const hostLine = v.union([
  v.object({push: v.literal('link'), message: v.unknown()}),
  v.object({
    id: v.number(),
    result: v.optional(v.unknown()),
    error: v.optional(v.object({cause: line, remedy: line, exitCode: v.number()})),
  }),
]);

export type About = v.InferOutput<typeof about>;
export type FromHost = v.InferOutput<typeof fromHost>;
export type FromVisitor = v.InferOutput<typeof fromVisitor>;

/** Its error names the place of a fault, and never quotes the message. */
export function check<Output>(schema: v.GenericSchema<unknown, Output>, given: unknown): Output {
  const result = v.safeParse(schema, given, {abortEarly: true});
  if (!result.success) throw new Error(`${v.getDotPath(result.issues[0])?.slice(0, 100) ?? 'a message'} is not valid`);
  return result.output;
}
