import {excerpt} from '../basics/text';
import type {Facts} from '../core/facts';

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
  const title = excerpt(report.title ?? '', nameLength);
  if (known.madeUpTitle === '') return {...report, madeUpTitle: title};
  const earlier = known.madeUpTitle ?? known.title;
  return title !== '' && earlier !== null && earlier !== title ? {...report, isTitleChosen: true} : report;
}

/** Once a limit has been reset, its percentage is no longer known. */
export function dropPastLimit(facts: Facts, now: number): Facts {
  return facts.limit?.resetsAt && facts.limit.resetsAt <= now ? {...facts, limit: null} : facts;
}
