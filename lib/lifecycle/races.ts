// One task on several agents, each in a worktree of its own. They share the label `race`.
import {findAgent} from '../agents';
import {explain, Problem} from '../basics/errors';
import {numberIfTaken, suggestName} from '../basics/names';
import {titleOfSession} from '../core/rows';
import type {Session} from '../core/session';
import type {Author} from '../mail/sender';
import {isListed} from '../sessions/list/rows';
import type {SessionStore} from '../sessions/record/session-store';
import {createId} from '../system/ids';
import type {Starter, StartOrder} from './starter';

const mostRacers = 8;

/** `agent` names them, with commas. `branch` and `name` begin those of each. Returns the keys of their stand-ins. */
export async function startRace(starter: Starter, order: StartOrder, author: Author | null): Promise<string[]> {
  const agents = order.agent
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (agents.length < 2 || agents.length > mostRacers)
    throw new Problem(`A race takes 2 to ${mostRacers} agents.`, 'Name them with commas, as in claude,codex.', 2);
  if (order.prompt === '') throw new Problem('A race needs a prompt.', '', 2);
  if (order.model.trim() !== '' && new Set(agents).size > 1)
    throw new Problem('A model is for a race of one kind of agent.', 'Leave it out, or race as in claude,claude.', 2);
  const endings: string[] = [];
  for (const agent of agents)
    endings.push(numberIfTaken(`-${findAgent(agent)?.id ?? agent}`, each => endings.includes(each)));
  const shared = {...order, race: createId(), isBranchSuggested: false};
  const startFrom = (stem: string): Promise<string[]> => {
    const orders = agents.map((agent, index) => {
      const ending = endings[index];
      return {...shared, agent, branch: `${stem}${ending}`, name: order.name && `${order.name}${ending}`};
    });
    return startAll(starter, orders, author);
  };
  if (order.branch !== '' && !order.isBranchSuggested) return startFrom(order.branch);
  const branch = order.branch || suggestName(order.name || order.prompt) || 'race';
  return starter.withFreeBranch({...order, branch}, endings, startFrom);
}

/** None is started unless all pass their checks. */
async function startAll(starter: Starter, orders: StartOrder[], author: Author | null): Promise<string[]> {
  for (const each of orders) await starter.check(each, author);
  const keys: string[] = [];
  for (const each of orders) {
    const started = orders.slice(0, keys.length).map(({branch}) => branch);
    const key = await starter.start(each, author).catch(error => {
      throw started.length > 0
        ? new Problem(explain(error), `These have started, and go on: ${started.join(', ')}.`)
        : error;
    });
    keys.push(key);
  }
  return keys;
}

/** The listed sessions of this one's race, itself among them. */
export function listRacers(sessionStore: SessionStore, session: Session): Session[] {
  const racers = sessionStore.sessions().filter(each => each.race === session.race && isListed(each, Date.now()));
  if (session.race === '' || racers.length < 2)
    throw new Problem(`${titleOfSession(session)} is in no race.`, '`ainb new --agent claude,codex` starts one.');
  return racers.sort((a, b) => a.identity.name.localeCompare(b.identity.name));
}
