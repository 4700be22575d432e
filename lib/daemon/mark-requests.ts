import {Problem} from '../core/errors';
import {applyMark, type Mark, openItem} from '../core/items';
import {isRow, type Row} from '../core/rows';
import type {Session} from '../core/session';
import {inverseOf, type UndoEntry} from '../core/undo';
import {findSession} from '../tracker/lookup';
import type {Daemon} from './context';
import type {Handler} from './requests';

const undoDepth = 50;
const undoValue = 'undo';

function everyone({ledger, relay}: Daemon): (Session | Row)[] {
  return [...ledger.all(), ...relay.rows()];
}

function apply({ledger, relay}: Daemon, sessions: (Session | Row)[], mark: Mark, until: number | null): void {
  for (const {key} of sessions) ledger.update(key, session => applyMark(session, mark, until));
  relay.mark(sessions.filter(isRow), mark, until);
}

export const markHandlers: {mark: Handler<'mark'>; undo: Handler<'undo'>} = {
  async mark(daemon, {mark, ids, until, undoLabel}) {
    const {intake, ledger} = daemon;
    await intake.drainBriefly();
    const known = everyone(daemon);
    const sessions = ids.map(id => findSession(known, id));
    const itemless = sessions.find(session => session.item?.closed !== null);
    if (mark === 'snooze' && itemless)
      throw new Problem(`${itemless.name} has no open item.`, '`ainb list` shows the open ones.');
    ledger.transaction(() => {
      if (undoLabel !== '') {
        const inverses = sessions.flatMap(session => inverseOf(session, mark));
        const entries = ledger.store.values.get<UndoEntry[]>(undoValue, []).slice(1 - undoDepth);
        ledger.store.values.set(undoValue, [
          ...entries,
          {label: undoLabel, key: (sessions.length === 1 && sessions[0]?.key) || '', inverses},
        ]);
      }
      apply(daemon, sessions, mark, until ?? null);
    });
    const open = new Set(everyone(daemon).flatMap(session => (openItem(session) ? session.key : [])));
    return sessions.filter(({key}) => open.has(key)).map(({name}) => name);
  },

  async undo(daemon) {
    const {intake, ledger} = daemon;
    await intake.drainBriefly();
    const entries = ledger.store.values.get<UndoEntry[]>(undoValue, []);
    const last = entries.pop();
    if (!last) throw new Problem('There is nothing to undo.');
    const known = everyone(daemon);
    const steps = last.inverses.flatMap(inverse => {
      const session = known.find(({key, item}) => key === inverse.id || item?.id === inverse.id);
      return session ? [{session, ...inverse}] : [];
    });
    ledger.transaction(() => {
      ledger.store.values.set(undoValue, entries);
      for (const {session, mark, until} of steps) apply(daemon, [session], mark, until);
    });
    if (steps.length === 0) throw new Problem(`"${last.label}" cannot be undone: a newer item has taken its place.`);
    return {label: last.label, key: last.key};
  },
};
