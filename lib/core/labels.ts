// What the user sets on a session. A flag or a text that is added here is stored, copied to the row, handed over
// by a half-session, and sent over links.

export type Labels = {
  /** The name that the user gave the session; empty if none. */
  label: string;
  isPinned: boolean;
  /** The agents that were started on one task together share this id; empty for any other. */
  race: string;
};

export const noLabels: Labels = {label: '', isPinned: false, race: ''};

export function labelsOf(owner: Labels): Labels {
  return Object.fromEntries(Object.keys(noLabels).map(name => [name, owner[name as keyof Labels]])) as Labels;
}
