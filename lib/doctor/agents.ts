import path from 'node:path';
import {isBuiltIn} from '../agents';
import type {Agent} from '../agents/agent';
import {messageOf, Problem} from '../basics/errors';
import {formatAge} from '../basics/text';
import {loadConfig} from '../config/config';
import {describeChange} from '../install/changes';
import {foundAgents, installedAgents, planInstall} from '../install/installer';
import {type Check, fail, ok, warn} from '../system/check';
import {expandHome, paths} from '../system/paths';
import {checkVersion} from './versions';

const nameOf = ({id}: Agent): string => `${id}: installed`;
const installOf = ({id}: Agent): string => `\`ainb install --${id}\``;

function checkCurrent(agent: Agent): Check {
  const name = nameOf(agent);
  const {changes, refusals} = planInstall([agent]);
  const problem = refusals[0]?.problem;
  if (problem) return fail(name, problem.message, `${installOf(agent)} says what to do about it.`);
  const [change] = changes.filter(each => each.path !== paths.installRecord);
  if (!change) return ok(name, 'our hooks are in place and current');
  const detail = `our hooks are missing or out of date (install would ${describeChange(change)})`;
  return fail(name, detail, `Run ${installOf(agent)}.`);
}

async function checkAgent(agent: Agent, heardAt: number | undefined): Promise<Check[]> {
  const name = `${agent.id}: last heard from`;
  const heard = heardAt
    ? ok(name, `${formatAge(Date.now() - heardAt)} ago`)
    : warn(name, 'never', `${agent.connectAdvice} \`ainb doctor --live\` waits for it.`);
  try {
    return [checkCurrent(agent), ...((await agent.check?.()) ?? []), heard];
  } catch (error) {
    return [fail(nameOf(agent), messageOf(error), `Fix that, then run ${installOf(agent)}.`), heard];
  }
}

export async function checkVersions(): Promise<Check[]> {
  const {agents} = loadConfig().config;
  const programOf = ({id, program}: Agent): string => {
    const [started = ''] = agents[id]?.start ?? [];
    return path.basename(started) === program ? expandHome(started) : program;
  };
  return (await Promise.all(foundAgents().map(agent => checkVersion(agent, programOf(agent))))).flat();
}

export async function checkAgents(lastHeard: Map<string, number> | undefined): Promise<Check[]> {
  let installed: Agent[];
  try {
    installed = installedAgents();
  } catch (error) {
    return [fail('agents', messageOf(error), error instanceof Problem ? error.remedy : '')];
  }
  const missing = foundAgents().filter(agent => !installed.includes(agent));
  const checks = [
    ...(await Promise.all(installed.map(agent => checkAgent(agent, lastHeard?.get(agent.id))))).flat(),
    ...missing.map(agent =>
      warn(nameOf(agent), `${agent.label} is on this machine, and not connected`, `Run ${installOf(agent)}.`),
    ),
  ];
  if (checks.length > 0) return checks;
  const described = Object.keys(loadConfig().config.agents).filter(id => !isBuiltIn(id));
  if (described.length > 0) return [ok('agents', `config.toml describes ${described.join(', ')}`)];
  return [warn('agents', 'none was found', 'Install one, then run `ainb install --all`.')];
}
