import {isDeepStrictEqual} from 'node:util';
import type {TomlTable} from '../../agents/agent';
import {Problem} from '../../basics/errors';
import {plural} from '../../basics/text';
import {loadConfig} from '../../config/config';
import {type MachineSettings, sshHost} from '../../config/machine-settings';
import {relayName, toRelayName} from '../../config/relay-settings';
import {applyChanges, changeTo, checkWritable, type FileChange} from '../../install/changes';
import {withOurPart, withoutOurPart} from '../../install/edits';
import type {MachineStatus} from '../../protocol/link';
import {paths} from '../../system/paths';
import {type CommandGroup, defineCommand, jsonFlag} from '../support/command';
import {ask} from '../support/connect';
import {print, printJson, printTable} from '../support/output';
import {reach} from './reach';

function readMachines(): Record<string, MachineSettings> {
  const {config, problems} = loadConfig();
  if (problems[0]) throw new Problem(problems[0], 'Fix that first. Nothing was changed.');
  return config.machines;
}

function tableOf(name: string, table: Record<string, unknown>): TomlTable {
  return {kind: 'toml-table', path: paths.config, section: 'machines', name, table, isOurs: () => true};
}

function askMachines(mayRetry: boolean): Promise<MachineStatus[]> {
  return ask('machines', {sshAgent: process.env.SSH_AUTH_SOCK, mayRetry});
}

/** `dev@box.example.com` is called box, and an IP address keeps all of its numbers. */
function suggestName(host: string): string {
  const bare = host.replace(/^.*@|^ssh:\/\//, '');
  return toRelayName(/^[\d.]+(:\d+)?$/.test(bare) ? bare : (bare.split('.')[0] ?? ''));
}

const add = defineCommand({
  usage: 'add <host> [command…]',
  endsIn: 'command',
  summary: "Link a host over ssh, or through a command: its agents join this machine's inbox",
  flags: {
    name: {type: 'string', requiresArg: true, describe: "What it is called here (default: from the host's name)"},
    setup: {type: 'boolean', describe: 'Copy this release there and connect its agents, without asking'},
  },
  examples: [
    ['ainb machine add dev@box', 'Anything that ssh takes, or a name from its config'],
    ['ainb machine add box -- docker exec -i box sh -c', 'A container'],
  ],
  async run([host = '', ...command], flags) {
    const name = flags.name?.toLowerCase() ?? suggestName(host);
    if (!sshHost.test(host)) throw new Problem(`"${host}" is not a host.`, 'Give one such as dev@box.', 2);
    if (!relayName.test(name))
      throw new Problem(`"${name}" cannot be a machine's name.`, 'Use letters, digits and dashes.', 2);
    const way = command.length > 0 ? {command} : {ssh: host};
    const settings = {ssh: '', command: [], connect: [], forward: [], ...way};
    const planChange = (): FileChange[] => {
      const present = readMachines()[name];
      if (!present) return checkWritable(changeTo(paths.config, withOurPart(tableOf(name, way), undefined).bytes));
      if (isDeepStrictEqual({...present, connect: [], forward: []}, settings)) return [];
      throw new Problem(
        `Another machine is called ${name}.`,
        `Give --name, or first run \`ainb machine remove ${name}\`.`,
      );
    };
    planChange();
    await reach({...settings, ...readMachines()[name], name}, !!flags.setup);
    // The daemon connects as soon as the file changes, so it is told of ssh-agent first.
    await askMachines(false);
    const changes = planChange();
    applyChanges(changes);
    const status = (await askMachines(true)).find(each => each.name === name);
    if (status?.state === 'online') return print(`${name} is linked, with ${plural(status.sessions, 'session')}.`);
    if (!status?.problem) return print(`${name} was added, and is connecting.`);
    applyChanges(changes.flatMap(({path, before}) => changeTo(path, before)));
    await askMachines(false);
    throw new Problem(status.problem, changes.length > 0 ? 'Nothing was added.' : (status.fix ?? ''));
  },
});

const remove = defineCommand({
  usage: 'remove <name>',
  summary: 'Stop linking a machine; ainb and its agents stay as they are there',
  examples: [['ainb machine remove box', 'Its rows leave the inbox']],
  async run([given = '']) {
    const name = given.toLowerCase();
    if (!Object.hasOwn(readMachines(), name))
      throw new Problem(`No machine is called "${given}".`, '`ainb machine list` shows them.');
    const changes = changeTo(paths.config, withoutOurPart(tableOf(name, {}), undefined));
    if (changes.length === 0)
      throw new Problem(`[machines.${name}] is written in another form.`, 'Remove it from config.toml yourself.');
    applyChanges(changes);
    await askMachines(false);
    print(`Removed ${name}.`);
  },
});

const list = defineCommand({
  usage: 'list',
  summary: 'List the linked machines, and try again those that are offline',
  flags: jsonFlag,
  examples: [['ainb machine list', 'With the cause, for one that is offline']],
  async run(_, {json}) {
    const machines = await askMachines(true);
    if (json) return printJson(machines);
    const cells = machines.map(({name, state, sessions, via}) => [name, state, `${sessions}`, via]);
    await printTable(
      ['NAME', 'STATE', 'SESSIONS', 'VIA'],
      cells,
      'No machine is linked. `ainb machine add HOST` links one.',
    );
    for (const {problem, fix} of machines) if (problem) print(`${problem} ${fix}`);
  },
});

export const machine: CommandGroup = {
  usage: 'machine <command>',
  summary: "Bring other machines' agents into this inbox, over ssh",
  commands: [add, remove, list],
};
