// The models and modes that the user is offered for a new agent.
import {findAgent} from '../../agents';
import {isModelName, readChoice} from '../../agents/choice';
import type {LaunchRules} from '../../agents/launch';
import type {Session} from '../../core/session';
import type {LaunchOffer} from '../../protocol/data/snapshot';

const mostRecent = 8;

/** Those of the latest sessions come first, and then the agent's aliases. */
function suggestModels(rules: LaunchRules, sessions: Session[]): string[] {
  const {model} = rules;
  if (!model) return [];
  const used = sessions
    .toSorted((a, b) => b.turn.lastEventAt - a.turn.lastEventAt)
    .flatMap(({launch, facts}) => [readChoice(rules, launch.flags).model, (model.takesReported && facts.model) || '']);
  // A long name was cut when it was reported.
  const recent = [...new Set(used)].filter(name => isModelName(name) && !name.endsWith('…')).slice(0, mostRecent);
  return [...new Set([...recent, ...(model.aliases ?? [])])];
}

export function offerLaunches(installed: string[], sessions: Session[]): Record<string, LaunchOffer> {
  const offers = installed.flatMap((id): [string, LaunchOffer][] => {
    const rules = findAgent(id)?.launch;
    if (!rules) return [];
    const own = sessions.filter(({identity}) => identity.agent === id);
    const modes = rules.modes?.offered.map(mode => ({id: mode.id, label: mode.label})) ?? [];
    return [[id, {takesModel: !!rules.model, models: suggestModels(rules, own), modes}]];
  });
  return Object.fromEntries(offers);
}
