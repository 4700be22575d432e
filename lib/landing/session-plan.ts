// Gathers what a session's landing plan needs from the daemon's own records.
import type {SessionCheckout} from '../changes/service';
import type {Config} from '../config/config';
import {settingsOfProject} from '../config/launch-settings';
import {readMarkedPrompt} from '../core/prompt-author';
import {findDuePrompt} from '../core/prompts';
import {titleOfSession} from '../core/rows';
import {isInTurn, type Session} from '../core/session';
import {findMainFolder} from '../git/checkout';
import type {LandingPlan} from '../protocol/data/landing';
import {readStored} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import {findCheck} from './checks';
import {planLanding} from './plan';

type PlanParts = {
  sessionStore: SessionStore;
  config: Config;
  checkouts: Map<string, SessionCheckout>;
  isFollowed: (repository: string) => boolean;
};

/** The earliest that is still stored. A prompt that another agent wrote is given without its frame. */
function findFirstPrompt({tables}: SessionStore, {identity, place, turn}: Session): string {
  let first = turn.prompt;
  for (const event of tables.events.ofSession(identity.agent, identity.sessionId, place.cwd)) {
    const signal = event.isListed ? readStored(event).signal : null;
    if (signal?.kind === 'prompt' && signal.text !== '') first = signal.text;
  }
  return readMarkedPrompt(first)?.text ?? first;
}

/** Any agent in the checkout may be writing its files. */
function describeBusy({sessionStore, checkouts}: PlanParts, top: string): string {
  const busy = sessionStore
    .live()
    .filter(({key, identity}) => checkouts.get(key)?.top === top && identity.kind !== 'stand-in')
    .find(session => isInTurn(session) || findDuePrompt(session, Date.now()));
  return busy ? `${busy.identity.name} is in the middle of a turn. Wait for it, or interrupt it first.` : '';
}

export function planForSession(
  parts: PlanParts,
  session: Session,
  {top, folder}: SessionCheckout,
): Promise<LandingPlan> {
  const {sessionStore, config, isFollowed} = parts;
  const {identity, facts, turn} = session;
  const repository = findMainFolder(top);
  const title = (!facts.isTitleChosen && facts.title) || '';
  return planLanding({
    name: identity.name,
    title: titleOfSession(session),
    top,
    folder,
    check: findCheck(config, repository),
    way: settingsOfProject(config.projects, repository)?.merge,
    busy: describeBusy(parts, top),
    isFollowed: isFollowed(repository),
    said: {title, firstPrompt: findFirstPrompt(sessionStore, session), lastPrompt: turn.prompt},
  });
}
