import {type Entry, isSession} from '../core/entries';
import {createSession, type Session, type SessionKind} from '../core/session';
import type {SqliteDatabase} from './database';

type EntryTable = {
  all: () => Entry[];
  save: (entry: Entry) => void;
  /** For an entry that is stored, and whose item is as it was. It writes no index. */
  update: (entry: Entry) => void;
  remove: (key: string) => void;
};

/** For a session that was stored before `identity.kind` existed. */
function inferKind({identity, start}: Session): SessionKind {
  if ('isPlaceholder' in identity && identity.isPlaceholder) return 'placeholder';
  if (start && start.stage !== 'connected') return 'stand-in';
  return /^\d+-screen$/.test(identity.sessionId) ? 'screen' : 'hooked';
}

/** A field that was added after the session was stored gets its default. */
export function withDefaults(stored: Session): Session {
  const blank = createSession(
    {key: stored.key, ...stored.identity, ...stored.place},
    stored.turn.since,
    inferKind(stored),
  );
  return {
    ...blank,
    ...stored,
    identity: {...blank.identity, ...stored.identity},
    place: {...blank.place, ...stored.place},
    turn: {...blank.turn, ...stored.turn},
  };
}

export function entryTable(database: SqliteDatabase): EntryTable {
  const all = database.prepare<[], string>('SELECT session FROM ainb_sessions').pluck();
  const save = database.prepare('INSERT OR REPLACE INTO ainb_sessions (key, open_item, session) VALUES (?, ?, ?)');
  const update = database.prepare('UPDATE ainb_sessions SET session = ? WHERE key = ?');
  const remove = database.prepare('DELETE FROM ainb_sessions WHERE key = ?');
  return {
    all: () =>
      all
        .all()
        .map((json): Entry => JSON.parse(json))
        .map(entry => (isSession(entry) ? withDefaults(entry) : entry)),
    save(entry) {
      save.run(entry.key, entry.item?.closed === null ? entry.item.id : null, JSON.stringify(entry));
    },
    update: entry => void update.run(JSON.stringify(entry), entry.key),
    remove: key => void remove.run(key),
  };
}
