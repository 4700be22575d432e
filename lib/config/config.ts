import {parse, TomlError} from 'smol-toml';
import * as v from 'valibot';
import {messageOf} from '../basics/errors';
import {hiddenCause, nearMatches} from '../basics/text';
import {decodeText, readBytes} from '../system/files';
import {paths, shorten} from '../system/paths';
import {agentName, agentSettings, type Description, screenStates} from './agent-settings';
import {alertSettings} from './alert-settings';
import {lineOf, readKeyLines} from './config-lines';
import {parseOwnCommands, parseOwnKeys} from './inbox-keys';
import {expandProjectPath, type ProjectSettings, projectSettings, worktreeSettings} from './launch-settings';
import {type MachineSettings, machineSettings} from './machine-settings';
import {relayName, relaySettings} from './relay-settings';
import {amount, flag} from './setting-types';
import {findTheme, themeNames} from './themes';

const wholeAmount = v.pipe(amount, v.safeInteger('a whole number'));
const themeName = v.custom<string>(
  given => typeof given === 'string' && !!findTheme(given),
  `one of ${themeNames.map(name => `"${name}"`).join(', ')}`,
);

/** Each message says what the key takes. */
const sections = {
  notifyd: v.object({
    retention_days: v.optional(amount, 7),
    max_rows: v.optional(wholeAmount, 10_000),
    telemetry_megabytes: v.optional(amount, 32),
    os_debounce_secs: v.optional(amount, 60),
    scripted_minutes: v.optional(amount, 60),
  }),
  alerts: alertSettings,
  inbox: v.object({
    warm: v.optional(flag, true),
    theme: v.optional(themeName, 'terminal'),
    keys: v.optional(v.custom<Table>(isTable, 'a section, written [inbox.keys]'), {}),
    commands: v.optional(v.custom<Table>(isTable, 'a section for each command, written [inbox.commands.NAME]'), {}),
  }),
  mail: v.object({wake_interval_secs: v.optional(amount, 60)}),
  relay: relaySettings,
  worktrees: worktreeSettings,
};

type Sections = {[Name in keyof typeof sections]: v.InferOutput<(typeof sections)[Name]>};
/** `agents` is by the agent's id, `machines` by name, and `projects` by path. */
export type Config = Sections & {
  agents: Record<string, Description>;
  machines: Record<string, MachineSettings>;
  projects: Record<string, ProjectSettings>;
};
export type LoadedConfig = {config: Config; problems: string[]};

type Table = Record<string, unknown>;
type Report = (section: string, key: string, problem: string) => void;

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function readSection<Schema extends v.ObjectSchema<v.ObjectEntries, undefined>>(
  name: string,
  schema: Schema,
  given: unknown,
  standIn: unknown,
  report: Report,
  meantKeys = new Map<string, string>(),
): v.InferOutput<Schema> {
  if (given !== undefined && !isTable(given)) report(name, '', `${name} must be a section, written [${name}]`);
  const accepted: Table = {...(isTable(standIn) && v.is(schema, standIn) && standIn)};
  const keys = Object.keys(schema.entries);
  for (const [key, value] of Object.entries(isTable(given) ? given : {})) {
    const entry = Object.hasOwn(schema.entries, key) ? schema.entries[key] : undefined;
    const issue = entry && v.safeParse(entry, value).issues?.[0];
    if (issue) {
      const inner = issue.path?.[0]?.key;
      if (typeof inner === 'string')
        report(`${name}.${key}`, inner, `${name}.${key}.${inner} must be ${issue.message}`);
      else report(name, key, `${name}.${key} must be ${issue.message}`);
    } else if (entry) {
      accepted[key] = value;
    } else {
      const near = meantKeys.get(key.toLowerCase()) ?? nearMatches(key, keys)[0];
      report(
        name,
        key,
        `[${name}] has no key ${key}; ${near ? `did you mean ${near}?` : `it takes ${keys.join(', ')}`}`,
      );
    }
  }
  return v.parse(schema, accepted);
}

/** What people write in an agent's section, and the key that they mean. */
const meantAgentKeys = new Map([
  ...screenStates.map((state): [string, string] => [state, `screen.${state}`]),
  ...['command', 'cmd', 'args'].map((key): [string, string] => [key, 'start']),
]);

/** `[[name]]` gives a list of tables. */
function tablesIn(value: unknown): Table[] {
  return [value].flat().filter(isTable);
}

/** Another program's section may have a `command` too, but then among keys of its own. */
function hasMeantKeys(table: Table): boolean {
  const keys = Object.keys(table).map(key => key.toLowerCase());
  return (
    screenStates.some(state => keys.includes(state)) || (keys.length > 0 && keys.every(key => meantAgentKeys.has(key)))
  );
}

/** A section with no key like ours may be another program's. */
function isAgentSection(table: Table): boolean {
  const keys = Object.keys(table);
  const ours = Object.keys(agentSettings.entries);
  return keys.length === 0 || keys.some(key => nearMatches(key, ours).length > 0) || hasMeantKeys(table);
}

/** Outside `[agents.NAME]`, a likeness is not enough: a table must hold a setting that we would take. */
function describesAgent(table: Table): boolean {
  return Object.entries(agentSettings.entries).some(
    ([key, schema]) => Object.hasOwn(table, key) && v.is(schema, table[key]),
  );
}

function reportStrayAgents(name: string, given: unknown, report: Report): void {
  if (!/^a/i.test(name) || nearMatches(name, ['agents']).length === 0) return;
  const isMeant = name.toLowerCase() === 'agents' ? isAgentSection : describesAgent;
  const stray = Object.entries(isTable(given) ? given : {}).find(([, table]) => tablesIn(table).some(isMeant));
  if (name !== 'agents' && stray)
    report(name, stray[0], `there is no section [${name}.${stray[0]}]; did you mean [agents.${stray[0]}]?`);
  else if (tablesIn(given).some(describesAgent)) report(name, '', 'each agent has a section, written [agents.NAME]');
}

// agents-in-a-box keeps its own settings in this file, so only what looks like a slip for one of ours is reported.
function reportStrays(document: Table, report: Report): void {
  for (const name of Object.keys(document).filter(key => !Object.hasOwn(sections, key))) {
    const given = document[name];
    reportStrayAgents(name, given, report);
    const keys = isTable(given) ? Object.keys(given) : [];
    const isMeant = ([section, {entries}]: [string, {entries: object}]): boolean =>
      section === name.toLowerCase() ||
      (nearMatches(name, [section]).length > 0 && keys.some(key => Object.hasOwn(entries, key.toLowerCase())));
    const near = Object.entries(sections).find(isMeant)?.[0];
    const owner = Object.entries(sections).find(([, schema]) => Object.hasOwn(schema.entries, name))?.[0];
    if (name !== 'machines' && /^machines?$/i.test(name) && isTable(given) && Object.values(given).some(isTable))
      report(`${name}.${keys[0]}`, '', `there is no section [${name}.NAME]; did you mean [machines.NAME]?`);
    else if (owner) report('', name, `${name} belongs under a line that says [${owner}]`);
    else if (near) report(name, '', `there is no section [${name}]; did you mean [${near}]?`);
  }
}

function readAgents(given: unknown, standIn: unknown, report: Report): Config['agents'] {
  const earlier = isTable(standIn) ? standIn : {};
  const tables = Object.entries(isTable(given) ? given : {}).filter(([, table]) =>
    tablesIn(table).some(isAgentSection),
  );
  const isNamed = ([name]: [string, unknown]): boolean => agentName.test(name.toLowerCase());
  for (const [name] of tables.filter(each => !isNamed(each)))
    report(
      `agents.${name}`,
      '',
      `an agent cannot be called ${name}; use letters, digits and dashes, but not ainb, script or me`,
    );
  return Object.fromEntries(
    [...Object.entries(earlier), ...tables.filter(isNamed)].map(([name, table]) => [
      name.toLowerCase(),
      readSection(`agents.${name}`, agentSettings, table, earlier[name.toLowerCase()], report, meantAgentKeys),
    ]),
  );
}

function readMachines(given: unknown, standIn: unknown, report: Report): Config['machines'] {
  const earlier = isTable(standIn) ? standIn : {};
  if (given !== undefined && !isTable(given))
    report('machines', '', 'each machine has a section, written [machines.NAME]');
  const machines: Config['machines'] = {};
  for (const [written, table] of Object.entries({...earlier, ...(isTable(given) && given)})) {
    const name = written.toLowerCase();
    const section = `machines.${written}`;
    const machine = readSection(section, machineSettings, table, earlier[name], report);
    if (!relayName.test(name)) report(section, '', `the name in [${section}] may have only letters, digits and dashes`);
    else if ((machine.ssh === '') === (machine.command.length === 0))
      report(section, '', `[${section}] needs either ssh = "HOST" or command = […]`);
    else machines[name] = machine;
  }
  return machines;
}

/** As with agents, a table that has no key like ours may be another program's. */
function readProjects(given: unknown, standIn: unknown, report: Report): Config['projects'] {
  const earlier = isTable(standIn) ? standIn : {};
  const isOurs = (table: unknown): boolean =>
    isTable(table) && Object.keys(table).some(key => nearMatches(key, Object.keys(projectSettings.entries)).length > 0);
  const projects: Config['projects'] = {};
  for (const [written, table] of Object.entries({...earlier, ...(isTable(given) && given)})) {
    const section = `projects.${written}`;
    if (!isOurs(table)) continue;
    if (expandProjectPath(written).startsWith('/'))
      projects[written] = readSection(section, projectSettings, table, earlier[written], report);
    else report(section, '', `a project is named by its path, from / or ~, as in [projects."~/code/${written}"]`);
  }
  return projects;
}

/** `standIn` gives the value of each key that the document does not validly set. */
function readDocument(document: Table, standIn: Table, report: Report): Config {
  reportStrays(document, report);
  const read = <Name extends keyof Sections>(name: Name): Sections[Name] =>
    readSection(name, sections[name], document[name], standIn[name], report) as Sections[Name];
  const inbox = read('inbox');
  const ownKeys = parseOwnKeys(inbox.keys, (name, problem) => report('inbox.keys', name, problem));
  parseOwnCommands(inbox.commands, ownKeys, (name, key, problem) => report(`inbox.commands.${name}`, key, problem));
  return {
    notifyd: read('notifyd'),
    alerts: read('alerts'),
    inbox,
    mail: read('mail'),
    relay: read('relay'),
    worktrees: read('worktrees'),
    agents: readAgents(document.agents, standIn.agents, report),
    machines: readMachines(document.machines, standIn.machines, report),
    projects: readProjects(document.projects, standIn.projects, report),
  };
}

/** Never throws. While the file has a problem, each key that it does not validly set keeps its value in `lastGood`. */
export function parseConfig(read: () => Uint8Array | undefined, lastGood: unknown = {}): LoadedConfig {
  const file = shorten(paths.config);
  const problems: string[] = [];
  let text = '';
  let document: Table = {};
  try {
    text = decodeText(read() ?? new Uint8Array());
    document = parse(text, {integersAsBigInt: 'asNeeded'});
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    const key = error instanceof TomlError && /^\s*([\w.]+)\s*[=:]/.exec(text.split('\n')[error.line - 1] ?? '')?.[1];
    const place = error instanceof TomlError ? ` line ${error.line}${key ? ` (${key})` : ''}` : '';
    problems.push(
      `${file}${place}: ${cause}${error instanceof TomlError ? hiddenCause(text.split('\n')[error.line - 1] ?? '') : ''}`,
    );
  }
  let keyLines: Map<string, number> | undefined;
  const config = readDocument(document, {}, (section, key, problem) => {
    keyLines ??= readKeyLines(text);
    problems.push(`${file} line ${lineOf(keyLines, [section, key].filter(Boolean).join('.'))}: ${problem}`);
  });
  if (problems.length === 0) return {config, problems};
  const kept = readDocument(document, isTable(lastGood) ? lastGood : {}, () => {});
  // The user may have meant to keep more than before, so nothing is deleted until the file is right.
  return {
    config: {
      ...kept,
      notifyd: {...kept.notifyd, retention_days: 0, max_rows: 0, telemetry_megabytes: 0},
      worktrees: {...kept.worktrees, archive_days: 0},
    },
    problems,
  };
}

export function loadConfig(): LoadedConfig {
  return parseConfig(() => readBytes(paths.config));
}
