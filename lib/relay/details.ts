// What a linked host says of a row, beyond the summary that every transport carries. Long texts and lists are cut.
import * as v from 'valibot';
import {type Entry, isSession} from '../core/entries';
import {helperKinds} from '../core/helpers';
import {type Labels, noLabels} from '../core/labels';
import {checkStates, noLanding, pullRequestStates, reviewStates} from '../core/landing';
import type {Row} from '../core/rows';
import {longestPrompt} from '../core/steering';
import {
  changeCount,
  count,
  cutList,
  cutText,
  flag,
  line,
  paneChoice,
  riskList,
  time,
  waitKind,
} from '../protocol/values';
import {slotOf} from '../sessions/identity/scripted';

const text = cutText(4096);
/** An agent may report any value as a time, so an invalid time becomes null. */
const reportedTime = v.fallback(v.nullable(time), null);
const amount = v.nullable(v.pipe(v.number(), v.finite()));

const queuedPrompt = v.object({
  id: line,
  text: cutText(longestPrompt),
  queuedAt: time,
  sentAt: v.exactOptional(time),
  isHeld: v.exactOptional(flag),
  notBefore: v.exactOptional(time),
  isContinuation: v.exactOptional(flag),
  author: v.exactOptional(v.object({name: line, hop: count, isOutside: flag})),
});

const helper = v.object({id: line, kind: v.picklist(helperKinds), name: line, doing: line, outlivesTurn: flag});

const files = cutList(line, 100);
const landing = v.object({
  standing: v.nullable(
    v.object({base: line, ahead: count, behind: count, isMerged: flag, conflicts: v.nullable(files)}),
  ),
  collisions: v.nullable(cutList(v.object({title: line, names: cutList(line, 20), files}), 50)),
  hasCheck: flag,
  isChecking: flag,
  check: v.nullable(v.object({hasPassed: flag, at: time, isStale: flag})),
  pullRequest: v.nullable(
    v.object({
      number: count,
      url: line,
      state: v.picklist(pullRequestStates),
      checks: v.nullable(v.picklist(checkStates)),
      review: v.nullable(v.picklist(reviewStates)),
    }),
  ),
  problem: line,
});

const labels = Object.fromEntries(
  Object.entries(noLabels).map(([name, blank]) => [name, typeof blank === 'boolean' ? flag : line]),
) as {[Name in keyof Labels]: Labels[Name] extends boolean ? typeof flag : typeof line};

const fields = {
  prompt: text,
  cause: line,
  lastEventId: line,
  wait: v.nullable(
    v.object({
      id: line,
      kind: waitKind,
      summary: line,
      text,
      isCut: flag,
      risks: v.exactOptional(riskList),
      since: time,
    }),
  ),
  otherWaits: cutList(line, 20),
  background: cutList(v.object({id: line, kind: line, description: line, nextAt: reportedTime, isNew: flag}), 50),
  earlierResults: count,
  unreadMail: count,
  pane: v.nullable(paneChoice),
  isConnected: flag,
  isStandIn: flag,
  canAnswer: flag,
  canPrompt: flag,
  canQueue: flag,
  canSteer: flag,
  canInterrupt: flag,
  turnId: line,
  facts: v.object({
    title: v.nullable(line),
    isTitleChosen: flag,
    model: v.nullable(line),
    contextPercent: amount,
    costUsd: amount,
    limit: v.nullable(v.object({percent: v.pipe(v.number(), v.finite()), resetsAt: reportedTime})),
  }),
  queued: cutList(queuedPrompt, 25),
  ...labels,
  activity: v.nullable(v.object({text: line, since: time})),
  helpers: v.fallback(cutList(helper, 40), []),
  base: v.nullable(line),
  changes: v.nullable(changeCount),
  landing: v.fallback(landing, noLanding),
  hasConversation: flag,
};

/** `key` is the row's key on its own machine. Only a scripted run has a `slot`. */
export const rowDetails = v.object({...fields, key: text, alertsAt: v.nullable(time), slot: v.optional(text)});
export type RowDetails = v.InferOutput<typeof rowDetails>;

export function detailsOf(row: Row, entry: Entry | undefined): RowDetails {
  const named = Object.fromEntries(Object.keys(fields).map(name => [name, row[name as keyof typeof fields]]));
  return {
    ...(named as Pick<Row, keyof typeof fields>),
    key: row.key,
    alertsAt: row.item?.alertsAt ?? null,
    slot: isSession(entry) && entry.identity.isScripted ? slotOf(entry) : undefined,
  } as RowDetails;
}
