/** What an agent reports of its session. Whatever it does not report is null. */
export type Facts = {
  title: string | null;
  /** The user gave that title, as with `/rename`; the agent did not make it up. */
  isTitleChosen: boolean;
  /** Set while the title is that of an earlier conversation: the one that the agent has made up since, if any. */
  madeUpTitle?: string;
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
