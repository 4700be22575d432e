// Takes the rows of a finished agent off the list, and puts them back.
import fs from 'node:fs';
import path from 'node:path';
import type {Archive} from '../archive/archive';
import type {ArchiveEntry} from '../archive/entry';
import {markRead} from '../core/items';
import {withIdentity, withTurn} from '../core/session';
import {readCheckout} from '../git/checkout';
import type {Unarchived} from '../protocol/data/archived';
import {isListed} from '../sessions/list/rows';
import type {SessionStore} from '../sessions/record/session-store';
import {withDefaults} from '../store/sessions';
import {reportRestore} from './finish-words';
import {claimName, type NameParts} from './names';

/** A session that is finished has no row, and `ainb restore` does not offer it. One that runs again is left alone. */
export function hideRows(sessionStore: SessionStore, {sessions}: ArchiveEntry): void {
  sessionStore.transaction(() => {
    for (const {key} of sessions) {
      const session = sessionStore.session(key);
      if (session?.turn.state === 'gone')
        sessionStore.put({...withTurn(markRead(session), {isReplaced: true}), lastPane: null});
    }
  });
}

/** The database may have forgotten a session by now, so the entry's own copy is used. */
export function showRows(parts: NameParts, {sessions}: ArchiveEntry): void {
  const {sessionStore} = parts;
  const now = Date.now();
  sessionStore.transaction(() => {
    for (const saved of sessions.map(withDefaults)) {
      const present = sessionStore.session(saved.key);
      if (present && isListed(present, now)) continue;
      const named = withIdentity(saved, {name: claimName(parts, saved.identity.name, false)});
      sessionStore.put({...withTurn(markRead(named), {isReplaced: false, since: now}), lastPane: null});
    }
  });
}

export async function unarchive(archive: Archive, sessionStore: SessionStore, given: string): Promise<Unarchived> {
  const {title, name, worktree, sessions} = await archive.restore(given);
  const key = sessions[0]?.key ?? '';
  const missing = worktree?.dropped.filter(folder => !fs.existsSync(path.join(worktree.top, folder))) ?? [];
  return {
    text: reportRestore(title, worktree, missing, readCheckout(worktree?.top ?? '').branch),
    key,
    name: sessionStore.session(key)?.identity.name ?? name,
  };
}
