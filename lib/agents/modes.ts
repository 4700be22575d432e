// The modes that an agent can be started in. Equal modes have equal ids, so that one choice fits a race.

/** `words` are a flag, and its value if it takes one. */
export type Mode = {id: string; label: string; words: string[]};

/** None of these skips all permissions, or leaves a sandbox. */
const labels = {
  plan: 'Plan first',
  ask: 'Ask before edits and commands',
  'accept-edits': 'Accept edits',
  'read-only': 'Read-only sandbox',
  'workspace-write': 'Sandbox that can write to the folder',
};

export function mode(id: keyof typeof labels, ...words: string[]): Mode {
  return {id, label: labels[id], words};
}
