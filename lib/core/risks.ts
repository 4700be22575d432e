/** What a request can be marked with, in the order in which the marks are shown. No mark does not mean safe. */
export const risks = ['deletes', 'force-push', 'sudo', 'runs-download', 'outside-project'] as const;

export type Risk = (typeof risks)[number];
