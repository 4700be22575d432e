// For `ainb doctor`: what the daemon cannot learn about the agents that run now.
import {findAgent, isBuiltIn, knownAgents, programsOf} from '../../agents';
import type {Drivers, KnownAgent} from '../../agents/agent';
import {ScreenRules} from '../../agents/screen';
import {excerpt} from '../../basics/text';
import {type AgentProcess, labelPane, type Pane} from '../../core/panes';
import {mayRunIn} from '../../core/place';
import type {Session} from '../../core/session';
import {type Check, fail, ok, warn} from '../../system/check';
import {shorten} from '../../system/paths';
import {describeSilence} from '../../tmux/snapshot';
import type {Locator} from '../observe/locator';

/** Says which rule matches, to help a user who is writing screen rules. */
function describeScreen(
  {id, screen: rules = new ScreenRules({})}: KnownAgent,
  place: string,
  screen: string,
  {pid}: Pane,
): Check {
  const name = `${id}: screen`;
  const reading = rules.read(screen, pid);
  if (!reading) return fail(name, `${place}: a rule takes too long`, `Simplify screen under [agents.${id}].`);
  const line = `"${excerpt(reading.line, 100)}"`;
  return ok(
    name,
    `${place}: ${reading.state ? `${reading.state} matches ${line}` : `no rule matches; the last line is ${line}`}`,
  );
}

async function checkProcess(process: AgentProcess, sessions: Session[], {tmux}: Locator): Promise<Check[]> {
  const agent = findAgent(process.agent);
  const pane = process.isInCharge && tmux.findPane(process.pane);
  if (!agent || !pane) return [];
  const place = `in pane ${labelPane(pane)} (${shorten(process.cwd ?? pane.path)})`;
  const own = sessions.filter(session => mayRunIn(session, process));
  const silence = own.length === 0 && agent.explainSilence?.(process);
  if (silence) return [fail(`${agent.id}: silent`, `${place}: ${silence.cause}`, silence.fix)];
  if (!agent.screen || agent.screen.isFromConfig)
    return [describeScreen(agent, place, await tmux.capture(pane, 'joined').catch(() => ''), pane)];
  if (own.some(({turn}) => turn.state === 'blocked')) return [];
  const screen = await tmux.capture(pane, 'plain').catch(() => null);
  if (screen === null || agent.screen.showsInputBox(screen) || agent.screen.findDialog(screen, true)) return [];
  return [
    warn(
      `${agent.id}: screen`,
      `${place}: not recognised, so it changes no state`,
      `Look at that pane. If ${agent.label} waits for you there, update ainb-tmux, in case it has changed.`,
    ),
  ];
}

/** Nothing else tells the user that a description's program is never found. */
function checkDescription({id}: KnownAgent, {agentProcesses}: Locator): Check {
  const name = `${id}: program`;
  const count = agentProcesses.filter(({agent, pane}) => agent === id && pane).length;
  if (count > 0) return ok(name, `${count} running`);
  const programs = programsOf(id);
  const clash = programs.find(({rival}) => rival);
  if (clash) return ok(name, `${shorten(clash.program)} counts as ${clash.rival?.id}`);
  return warn(
    name,
    `no pane runs ${programs.map(({program}) => shorten(program)).join(' or ')}`,
    `If it does run, give the name that \`ps\` shows for it as program under [agents.${id}].`,
  );
}

export async function checkAgents(sessions: Session[], locator: Locator, drivers: Drivers): Promise<Check[]> {
  const live = sessions.filter(({turn}) => turn.state !== 'gone');
  const ofDrivers = [...drivers].flatMap(
    ([agentId, driver]) => driver.checks?.(live.filter(({identity}) => identity.agent === agentId)) ?? [],
  );
  const ofProcesses = await Promise.all(locator.agentProcesses.map(each => checkProcess(each, sessions, locator)));
  const ofDescriptions = knownAgents()
    .filter(({id}) => !isBuiltIn(id))
    .map(agent => checkDescription(agent, locator));
  const ofServers = locator.tmux
    .silentServers()
    .map(describeSilence)
    .map(({message, remedy}) => warn('tmux server', message, remedy));
  return [...ofDrivers, ...ofDescriptions, ...ofProcesses.flat(), ...ofServers];
}
