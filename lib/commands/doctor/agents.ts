import {type Check, fail, ok, warn} from '../../core/check';
import {explain, messageOf} from '../../core/errors';
import {formatAge} from '../../core/text';
import type {Host} from '../../hosts/host';
import {describeChange} from '../../install/changes';
import {foundHosts, installedHosts, planInstall} from '../../install/installer';
import {paths} from '../../system/paths';

function checkCurrent(host: Host): Check {
  const name = `${host.id}: installed`;
  const {changes, refusals} = planInstall([host]);
  const problem = refusals[0]?.problem;
  if (problem) return fail(name, problem.message, `\`ainb install --${host.id}\` says what to do about it.`);
  const [change] = changes.filter(({path}) => path !== paths.receipt);
  if (!change) return ok(name, 'our hooks are in place and current');
  return fail(
    name,
    `our hooks are missing or out of date (install would ${describeChange(change)})`,
    `Run \`ainb install --${host.id}\`.`,
  );
}

async function checkHost(host: Host, heardAt: number | undefined): Promise<Check[]> {
  const name = `${host.id}: last heard from`;
  const heard = heardAt
    ? ok(name, `${formatAge(Date.now() - heardAt)} ago`)
    : warn(name, 'never', `${host.connectAdvice} \`ainb doctor --live\` waits for it.`);
  try {
    return [checkCurrent(host), ...((await host.check?.()) ?? []), heard];
  } catch (error) {
    return [
      fail(`${host.id}: installed`, messageOf(error), `Mend that, then run \`ainb install --${host.id}\`.`),
      heard,
    ];
  }
}

export async function checkAgents(lastHeard: Map<string, number> | undefined): Promise<Check[]> {
  let installed: Host[];
  try {
    installed = installedHosts();
  } catch (error) {
    return [fail('agents', messageOf(error), explain(error).slice(messageOf(error).length).trim())];
  }
  const missing = foundHosts().filter(host => !installed.includes(host));
  const checks = [
    ...(await Promise.all(installed.map(host => checkHost(host, lastHeard?.get(host.id))))).flat(),
    ...missing.map(host =>
      warn(
        `${host.id}: installed`,
        `${host.label} is on this machine, and not connected`,
        `Run \`ainb install --${host.id}\`.`,
      ),
    ),
  ];
  return checks.length > 0 ? checks : [warn('agents', 'none was found', 'Install one, then run `ainb install --all`.')];
}
