import {excerpt} from '../basics/text';

/** What an agent reports of its session. Whatever it does not report is null. */
export type Facts = {
  /** The agent's own title for the session. */
  title: string | null;
  /** The user gave that title, as with `/rename`; the agent did not make it up. */
  isTitleChosen: boolean;
  model: string | null;
  contextPercent: number | null;
  costUsd: number | null;
  /** The usage limit that is nearest to being reached. */
  limit: {percent: number; resetsAt: number | null} | null;
};

export const noFacts: Facts = {
  title: null,
  isTitleChosen: false,
  model: null,
  contextPercent: null,
  costUsd: null,
  limit: null,
};

/** What a working agent is doing, such as `Bash: npm test`. */
export type Activity = {text: string; since: number};

const nameLength = 120;

/** What a report leaves out stays as it was. A title that the agent made up never replaces one that the user chose. */
export function mergeFacts(known: Facts, report: Partial<Facts>): Facts {
  const {title, isTitleChosen = false, model, ...usage} = report;
  const merged = {...known, ...usage};
  if (model?.trim()) merged.model = excerpt(model, nameLength);
  if (title?.trim() && (isTitleChosen || !known.isTitleChosen))
    Object.assign(merged, {title: excerpt(title, nameLength), isTitleChosen});
  return JSON.stringify(merged) === JSON.stringify(known) ? known : merged;
}

/** For an agent that makes up a title only once, and does not say who gave one: any later title is the user's. */
export function inferChosenTitle(known: Facts, report: Partial<Facts>): Partial<Facts> {
  const isRenamed = !!report.title && known.title !== null && known.title !== excerpt(report.title, nameLength);
  return isRenamed ? {...report, isTitleChosen: true} : report;
}

/** Once a limit has been reset, its percentage is no longer known. */
export function dropPastLimit(facts: Facts, now: number): Facts {
  return facts.limit?.resetsAt && facts.limit.resetsAt <= now ? {...facts, limit: null} : facts;
}

export function nearestLimit(limits: NonNullable<Facts['limit']>[]): Facts['limit'] {
  return limits.toSorted((a, b) => b.percent - a.percent || (b.resetsAt ?? 0) - (a.resetsAt ?? 0))[0] ?? null;
}

/** Returns null unless the agent gave both numbers. */
export function percentOf(tokens: unknown, size: unknown): number | null {
  if (typeof tokens !== 'number' || typeof size !== 'number' || tokens < 0 || size <= 0) return null;
  return Math.min(100, Math.round((100 * tokens) / size));
}
