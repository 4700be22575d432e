// A name belongs to the agent, and not to one conversation. So it follows the agent through `/clear` and its kin.
import {type Session, withIdentity} from '../../core/session';
import type {SessionStore} from '../record/session-store';
import {findQueueHeir} from './successor';

type Pair = [old: Session, heir: Session];

/** Each moves one thing, unless the heir has its own, as a conversation that is resumed may. */
const moves: ((pair: Pair) => Pair | false)[] = [
  ([old, heir]) =>
    old.label !== '' &&
    heir.label === '' && [
      {...old, label: ''},
      {...heir, label: old.label},
    ],
  ([old, heir]) =>
    old.isPinned && [
      {...old, isPinned: false},
      {...heir, isPinned: true},
    ],
  ([old, heir]) =>
    old.race !== '' && [
      {...old, race: ''},
      {...heir, race: old.race},
    ],
  ([old, heir]) =>
    old.isMuted && [
      {...old, isMuted: false},
      {...heir, isMuted: true},
    ],
  ([old, heir]) =>
    old.facts.isTitleChosen &&
    !heir.facts.isTitleChosen && [
      {...old, facts: {...old.facts, isTitleChosen: false}},
      {
        ...heir,
        facts: {...heir.facts, title: old.facts.title, isTitleChosen: true, madeUpTitle: heir.facts.title ?? ''},
      },
    ],
  // Only an agent that we started has a short name that was chosen. The two sessions swap theirs.
  ([old, heir]) =>
    !!old.start &&
    !heir.start && [
      {...withIdentity(old, {name: heir.identity.name}), start: null},
      {...withIdentity(heir, {name: old.identity.name}), start: old.start},
    ],
];

function passOn(sessionStore: SessionStore, given: Pair): void {
  const [old, heir] = moves.reduce((pair, move) => move(pair) || pair, given);
  if (old === given[0]) return;
  // No two stored sessions may have one name, even for a moment.
  sessionStore.put(withIdentity(old, {name: old.key}));
  sessionStore.put(heir);
  sessionStore.put(old);
}

/** Moves each replaced session's name, marks and teammates to its successor. */
export function passOnToSuccessors(sessionStore: SessionStore): void {
  const all = sessionStore.sessions();
  const led = all.filter(({identity, turn}) => identity.lead?.kind === 'teammate' && turn.state !== 'gone');
  for (const old of all) {
    const {identity, turn, label, isPinned, isMuted, facts, start} = old;
    if (turn.state !== 'gone' || !turn.successor || identity.kind !== 'hooked' || identity.lead) continue;
    const team = led.filter(each => each.identity.lead?.sessionId === identity.sessionId);
    const hasAny = label !== '' || isPinned || isMuted || facts.isTitleChosen || !!start || team.length > 0;
    const heir = hasAny && findQueueHeir(old, () => sessionStore.sessions().filter(each => !each.identity.lead));
    if (!heir) continue;
    passOn(sessionStore, [old, heir]);
    for (const each of team) {
      const {lead} = each.identity;
      if (lead) sessionStore.put(withIdentity(each, {lead: {...lead, sessionId: heir.identity.sessionId}}));
    }
  }
}
