import {createSession, type Session} from '../core/session';
import type {Connection} from './database';

export type SessionTable = {
  all: () => Session[];
  save: (session: Session) => void;
  remove: (key: string) => void;
};

export function sessionTable(database: Connection): SessionTable {
  const all = database.prepare<[], string>('SELECT session FROM ainb_sessions').pluck();
  const save = database.prepare('INSERT OR REPLACE INTO ainb_sessions (key, open_item, session) VALUES (?, ?, ?)');
  const remove = database.prepare('DELETE FROM ainb_sessions WHERE key = ?');
  return {
    all: () =>
      all.all().map(json => {
        const stored: Session = JSON.parse(json);
        const waits = stored.waits.map(wait => ({...wait, toolId: wait.toolId ?? '', folder: wait.folder ?? ''}));
        return {...createSession(stored, stored.since), ...stored, waits};
      }),
    save(session) {
      save.run(session.key, session.item?.closed === null ? session.item.id : null, JSON.stringify(session));
    },
    remove: key => void remove.run(key),
  };
}
