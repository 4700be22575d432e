// What is stored of how an agent was started. Only listed flags and variables are, since any other may hold a secret.
import {Problem} from '../basics/errors';
import type {Launch} from '../core/session';
import {withLeadIn} from '../core/slash-command';
import {expandHome} from '../system/paths';

/** `bypass`: the flag lets the agent act without asking. `omit`: its value may hold a secret. */
type Verdict = 'keep' | 'bypass' | 'omit';

type FlagRule = {
  /** With spaces between them. */
  names: string;
  /** `list` takes every word up to the next flag. */
  takes?: 'value' | 'list';
  verdict?: Verdict | ((values: string[]) => Verdict);
};

export type LaunchRules = {
  /** hooks/notify.sh must name each of these too. */
  variables: string[];
  /** The variable that moves its folder. Its hook passes that on as `AINB_FOLDER`, so hooks/notify.sh need not know it. */
  folderVariable?: string;
  /** Flags that we add when we start it. */
  addedFlags?: (startId: string) => string[];
  flags: FlagRule[];
  /** The arguments that give a new session its first prompt, with `{prompt}` in its place; null if there are none. */
  firstPrompt: string[] | null;
  /** It takes even a path at the start of its first prompt for a slash command. */
  needsLeadIn?: boolean;
};

export function bypassUnless(...safe: string[]): (values: string[]) => Verdict {
  return values => (values.every(value => safe.includes(value)) ? 'keep' : 'bypass');
}

/** For a flag that takes a file, or else that file's JSON. */
export function keepIfPath(values: string[]): Verdict {
  return values.some(value => /[{"]/.test(value)) ? 'omit' : 'keep';
}

/** For rules that allow tools. One with a quote, a setting or a login in it may hold a secret. */
export function bypassIfPlain(values: string[]): Verdict {
  return values.some(value => /["'=]|:\/\/[^/]*@/.test(value)) ? 'omit' : 'bypass';
}

function findRule(rules: FlagRule[], flag = ''): FlagRule | undefined {
  return rules.find(({names}) => names.split(' ').includes(flag));
}

/** A value may be attached to its flag: `--sandbox=read-only`, `-sread-only`. */
function splitFlag(rules: FlagRule[], word: string): (string | undefined)[] {
  const [, short = '', value] = /^(-\w)([^=].*)$/s.exec(word) ?? [];
  return findRule(rules, short)?.takes ? [short, value] : word.split(/=(.*)/s);
}

function countValues({takes}: FlagRule, following: string[]): number {
  const end = following.findIndex(word => word.startsWith('-'));
  return Math.min(end === -1 ? following.length : end, {value: 1, list: following.length, none: 0}[takes ?? 'none']);
}

/** What follows `--` is a prompt. */
function beforePrompt(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

export function readFlags({flags: rules}: LaunchRules, given: string[]): Omit<Launch, 'variables'> {
  const args = beforePrompt(given);
  const sorted: Record<Verdict, string[]> = {keep: [], bypass: [], omit: []};
  for (const [index, word] of args.entries()) {
    const [name = '', inline] = splitFlag(rules, word);
    const rule = findRule(rules, name);
    if (!rule) continue;
    const following = args.slice(index + 1);
    const separate = inline === undefined ? following.slice(0, countValues(rule, following)) : [];
    const values = inline === undefined ? separate : [inline];
    // Without its value, a flag would take the next word of the command that resumes.
    if (rule.takes && values.length === 0) continue;
    const verdict = typeof rule.verdict === 'function' ? rule.verdict(values) : (rule.verdict ?? 'keep');
    sorted[verdict].push(...(verdict === 'omit' ? [name] : [word, ...separate]));
  }
  return {flags: sorted.keep, bypassFlags: sorted.bypass, omittedFlags: [...new Set(sorted.omit)]};
}

/** The first plain word that is not the value of a listed flag. */
export function findSubcommand({flags}: LaunchRules, args: string[]): string {
  return (
    beforePrompt(args).find((word, index) => /^[a-z]+$/.test(word) && !findRule(flags, args[index - 1])?.takes) ?? ''
  );
}

export function readVariables(
  {variables, folderVariable}: LaunchRules,
  reported: Record<string, string>,
): Launch['variables'] {
  const own = Object.entries(reported).filter(([name]) => variables.includes(name));
  const folder = folderVariable && reported.AINB_FOLDER !== undefined ? [[folderVariable, reported.AINB_FOLDER]] : [];
  return Object.fromEntries([...own, ...folder]);
}

const promptMark = '{prompt}';

export function canTakeFirstPrompt({firstPrompt}: LaunchRules, command: string[]): boolean {
  return firstPrompt !== null || command.some(takesPrompt);
}

function takesPrompt(word: string): boolean {
  return word.includes(promptMark);
}

/** Throws if a flag that is left may take the word after the prompt in its place. */
function leaveOutPrompt({flags, addedFlags}: LaunchRules, command: string[]): string[] {
  const isPromptFlag = (word: string): boolean =>
    /^(--|-i|--message|--prompt|--interactive|--prompt-interactive)$/.test(word);
  const isSwitch = (word: string): boolean => flags.some(({names, takes}) => !takes && names.split(' ').includes(word));
  const position = command.indexOf(promptMark);
  const flag = command[position - 1] ?? '';
  // The words that follow may be flags of our own.
  const isLast = position === command.length - 1 || !!addedFlags;
  if (/^-[^=]+$/.test(flag) && !isPromptFlag(flag) && !isSwitch(flag) && !isLast)
    throw new Problem(
      `With no prompt, ${flag} might take ${command[position + 1]} as its value.`,
      `Give a prompt, or change start in config.toml: write "${flag}=${promptMark}" if that flag takes the prompt, and otherwise put "${promptMark}" last.`,
    );
  return command.filter(
    (word, index) => !takesPrompt(word) && !(command[index + 1] === promptMark && isPromptFlag(word)),
  );
}

/** `given` may say where the prompt goes, and otherwise it goes last. With no prompt, those words are left out. */
export function startCommand(rules: LaunchRules, given: string[], text: string): string[] {
  const prompt = rules.needsLeadIn ? withLeadIn(text) : text;
  const command = given.map(expandHome);
  if (prompt === '') return leaveOutPrompt(rules, command);
  // As a word of its own, "update" would be a subcommand and "-x" a flag, but not with a space in front.
  const asWord = /^-|^\S+$/.test(prompt) ? ` ${prompt}` : prompt;
  const words = command.some(takesPrompt) ? command : [...command, ...(rules.firstPrompt ?? [])];
  return words.map(word => (word === promptMark ? asWord : word.replaceAll(promptMark, () => prompt)));
}

/** The flags that a resumed session gets again. They must come first: `findResumed` looks at the last words. */
export function flagsToReplay({flags, bypassFlags}: Launch, mayBypass: boolean): string[] {
  return [...flags, ...(mayBypass ? bypassFlags : [])];
}
