// The migration to format 3. Before it, a session was one flat object, and notes and mail were stored as sessions.
// It names its fields itself, and uses no type from core/, since those will change and this must not.
import type Database from 'better-sqlite3';

type Flat = Record<string, unknown> & {item: {kind: string} | null; waits: object[]};

function pick(flat: Flat, names: string): object {
  return Object.fromEntries(names.split(/\s+/).map(name => [name, flat[name]]));
}

function placeOf(flat: Flat): object {
  return {
    ...pick(flat, 'cwd project repository branch worktree processes isShared'),
    hookParent: flat.hookParent ?? null,
    reportedPane: flat.claim,
    wasPaneListed: flat.isClaimSeen,
  };
}

function toSession(flat: Flat): object {
  const turnFields = `state since summary lastEventAt lastEventId prompt cause nextPromptSource scheduledPrompts tools
    subagents hasWaited hasEnded endedTurn isReplaced`;
  return {
    kind: 'session',
    ...pick(flat, 'key item unreadResults isMuted'),
    identity: pick(flat, 'agent sessionId name transcript isAttended'),
    place: placeOf(flat),
    turn: {
      ...pick(flat, turnFields),
      waits: flat.waits.map(wait => ({toolId: '', folder: '', ...wait})),
      heldEnd: flat.held,
      successor: flat.heir,
    },
  };
}

function toMessage(flat: Flat): object {
  return {
    kind: flat.item?.kind,
    ...pick(flat, 'key name since item isMuted'),
    id: flat.sessionId,
    place: placeOf(flat),
    isSourceGone: flat.state === 'gone',
  };
}

export function groupSessions(database: Database.Database): void {
  const save = database.prepare('UPDATE ainb_sessions SET session = ? WHERE key = ?');
  const remove = database.prepare('DELETE FROM ainb_sessions WHERE key = ?');
  for (const json of database.prepare<[], string>('SELECT session FROM ainb_sessions').pluck().all()) {
    const flat: Flat = JSON.parse(json);
    const isMessage = flat.agent === 'ainb';
    // Without an item it was never shown, and holds nothing.
    if (isMessage && !flat.item) remove.run(flat.key);
    else save.run(JSON.stringify(isMessage ? toMessage(flat) : toSession(flat)), flat.key);
  }
}
