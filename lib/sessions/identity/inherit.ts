// A name belongs to the agent, and not to one conversation. So it follows the agent through `/clear` and its kin.
import {noLabels} from '../../core/labels';
import {type Session, withIdentity} from '../../core/session';
import type {SessionStore} from '../record/session-store';
import {findQueueHeir} from './successor';

function passOn(sessionStore: SessionStore, old: Session, heir: Session): void {
  const marked = {
    ...heir,
    label: heir.label || old.label,
    isPinned: heir.isPinned || old.isPinned,
    isMuted: heir.isMuted || old.isMuted,
  };
  const left = {...old, ...noLabels, isMuted: false, start: null};
  // Only an agent that we started has a name that was chosen. The two sessions swap theirs.
  if (!old.start || heir.start) return void [left, marked].map(each => sessionStore.put(each));
  sessionStore.put(withIdentity(left, {name: `${old.identity.agent}-${old.identity.sessionId}`}));
  sessionStore.put({...withIdentity(marked, {name: old.identity.name}), start: old.start});
  sessionStore.put(withIdentity(left, {name: heir.identity.name}));
}

/** Moves each replaced session's name, marks and teammates to its successor. */
export function passOnToSuccessors(sessionStore: SessionStore): void {
  const sessions = (): Session[] => sessionStore.sessions();
  const all = sessions();
  const led = all.filter(({identity, turn}) => identity.lead?.kind === 'teammate' && turn.state !== 'gone');
  for (const old of all) {
    const {identity, turn, label, isPinned, isMuted, start} = old;
    if (turn.state !== 'gone' || !turn.successor || identity.kind !== 'hooked' || identity.lead) continue;
    const team = led.filter(each => each.identity.lead?.sessionId === identity.sessionId);
    const hasMarks = label !== '' || isPinned || isMuted || !!start;
    const heir =
      (hasMarks || team.length > 0) && findQueueHeir(old, () => sessions().filter(each => !each.identity.lead));
    if (!heir) continue;
    if (hasMarks) passOn(sessionStore, old, heir);
    for (const each of team) {
      const {lead} = each.identity;
      if (lead) sessionStore.put(withIdentity(each, {lead: {...lead, sessionId: heir.identity.sessionId}}));
    }
  }
}
