/** What a request can be marked with, in the order in which the marks are shown. No mark does not mean safe. */
export const risks = ['deletes', 'force-push', 'sudo', 'runs-download', 'outside-project'] as const;

export type Risk = (typeof risks)[number];

/** What a request would do, in terms that no longer depend on the agent. Its marks are worked out from this. */
export type Acts = {
  /** A shell command line. */
  command?: string;
  /** Where it works, if that is not the event's folder. */
  folder?: string;
  /** The files that it makes, changes or removes. */
  writes?: string[];
  deletes?: boolean;
  /** A patch in the format of `apply_patch`. */
  patch?: string;
};
