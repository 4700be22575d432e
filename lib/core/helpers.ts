// The other agents that work for a session. What they do changes neither its state nor its guard.

export const helperKinds = ['subagent', 'teammate', 'side conversation'] as const;
type HelperKind = (typeof helperKinds)[number];

/** `doing` is a line such as `Bash: npm test`, and is empty while the helper is idle. */
export type Helper = {id: string; kind: HelperKind; name: string; doing: string; outlivesTurn: boolean};

/** For a helper that is a session itself. `sessionId` is that of the session that it works for. */
export type Lead = {sessionId: string; kind: HelperKind; name: string};

export const thinking = 'Thinking';

export function describeHelper({kind, name, doing}: Helper): string {
  return `${kind.replace(/^./, first => first.toUpperCase())}${name && ` "${name}"`}: ${doing || 'idle'}`;
}
