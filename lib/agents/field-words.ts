// The well-known fields of the agents' built-in tools, in the user's words. Any other field or value is shown as it is.
import {plural} from '../basics/text';

/** Returns a sentence, or nothing (`''`) for a value that changes nothing, or null for a value that it does not expect. */
type Wording = (value: unknown) => string | null;
export type Wordings = Record<string, Wording>;

/** Agents give a tool's `timeout` in different units, under the same name. */
export type TimeUnit = 'milliseconds' | 'seconds';

function when(sentence: string): Wording {
  return value => (typeof value === 'boolean' ? (value ? sentence : '') : null);
}

function oneOf(sentences: Record<string, string>): Wording {
  return value => (typeof value === 'string' && Object.hasOwn(sentences, value) ? (sentences[value] ?? null) : null);
}

/** The agent's text is quoted and on one line, so that no part of it can pass for the command or for our words. */
function quoting(label: string): Wording {
  return value =>
    typeof value === 'string' ? value.trim() && `${label} ${JSON.stringify(value.replace(/\s+/g, ' ').trim())}` : null;
}

function numbered(sentence: (count: number) => string): Wording {
  return value => (typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? sentence(value) : null);
}

function timeLimit(unit: TimeUnit): Wording {
  return numbered(count => {
    const seconds = unit === 'seconds' ? count : count / 1000;
    return `Has a time limit of ${seconds % 60 === 0 ? plural(seconds / 60, 'minute') : plural(seconds, 'second')}.`;
  });
}

const says = quoting('The agent says:');
const inBackground = when('Runs in the background.');
const outsideSandbox = 'Runs outside the sandbox.';
const inFolder: Wording = value =>
  typeof value === 'string' ? value && `Runs in the folder ${JSON.stringify(value)}` : null;

const ofCommands: Wordings = {
  run_in_background: inBackground,
  is_background: inBackground,
  dangerouslyDisableSandbox: when(outsideSandbox),
  sandbox_permissions: oneOf({require_escalated: outsideSandbox, use_default: ''}),
  timeout_ms: timeLimit('milliseconds'),
  disable_timeout: when('Has no time limit if it runs in the background.'),
  cwd: inFolder,
  workdir: inFolder,
  directory: inFolder,
  justification: says,
  description: says,
};

const ofFiles: Wordings = {
  replace_all: when('Replaces every match in the file.'),
  mode: oneOf({overwrite: '', append: 'Adds to the end of the file.'}),
  description: says,
};

const ofReading: Wordings = {
  offset: numbered(line => `Starts at line ${line}.`),
  limit: numbered(lines => `Reads at most ${lines} line${lines === 1 ? '' : 's'}.`),
};

/** For the requests in Copilot's log. */
export const copilotWordings: Wordings = {
  requestSandboxBypass: when(outsideSandbox),
  managedApprovalRequired: when('A managed policy requires your approval.'),
  intention: says,
};

/** An MCP server's tool has none, since its fields may mean anything. Without `unit`, a `timeout` is shown as it is. */
export function wordingsOf(tool: string, unit?: TimeUnit): Wordings {
  if (tool === 'run_shell_command') return {timeout: timeLimit('milliseconds'), ...ofCommands};
  if (/^(bash|shell|powershell|monitor|exec_command)$/i.test(tool))
    return {...(unit && {timeout: timeLimit(unit)}), ...ofCommands};
  if (/^(edit|write|apply_patch)$/i.test(tool)) return ofFiles;
  if (tool === 'Read') return ofReading;
  return tool === 'WebFetch' ? {prompt: quoting('The agent asks of the page:')} : {};
}

/**
 * Every field that is not shown in another way, since the user must see all that they allow. Those with a wording come
 * last, in the wordings' order, which ends with what the agent says.
 */
export function listFields(input: Record<string, unknown>, shown: string[] = [], wordings: Wordings = {}): string[] {
  const worded = new Map(Object.entries(wordings).map(([name, word]) => [name, word(input[name])]));
  const others = Object.entries(input)
    .filter(([name, value]) => !shown.includes(name) && value !== null && value !== undefined)
    .filter(([name]) => typeof worded.get(name) !== 'string')
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}`);
  return [...others, ...[...worded.values()].filter((sentence): sentence is string => !!sentence)];
}
