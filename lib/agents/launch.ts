// How an agent is started, and which of its variables are stored. Any that is not listed may hold a secret.
import {Problem} from '../basics/errors';
import type {Launch, Session} from '../core/session';
import {withLeadIn} from '../core/slash-command';
import {expandHome} from '../system/paths';
import {type FlagRule, groupFlags, withoutFlags} from './flags';
import type {Mode} from './modes';

export type LaunchRules = {
  /** hooks/notify.sh must name each of these too. */
  variables: string[];
  /** The variable that moves its folder. Its hook passes that on as `AINB_FOLDER`, so hooks/notify.sh need not know it. */
  folderVariable?: string;
  /** Flags that we add when we start it. */
  addedFlags?: (startId: string) => string[];
  flags: FlagRule[];
  /** Without this, no model can be chosen for a start. */
  model?: {
    /** The names of its flag. We pass the first. */
    flags: [string, ...string[]];
    /** The names that its own help or manual gives. */
    aliases?: string[];
    /** The flag takes the name that a session reports. */
    takesReported?: boolean;
  };
  /** `flags` are all that set a mode, and that the chosen one therefore replaces. */
  modes?: {flags: string[]; offered: Mode[]};
  /** The arguments that give a new session its first prompt, with `{prompt}` in its place; null if there are none. */
  firstPrompt: string[] | null;
  /** It takes even a path at the start of its first prompt for a slash command. */
  needsLeadIn?: boolean;
  /** It writes over its own arguments, and nothing else tells its flags. */
  hidesFlags?: boolean;
  /** The flags with which it resumes a session in another folder than its own. Without this, it cannot. */
  flagsToMove?: (folder: string) => string[];
  /** The arguments with which it goes on with a copy of a session's conversation, in another folder. */
  forkArguments?: (
    session: Pick<Session['identity'], 'sessionId' | 'transcript'>,
    hasPrompt: boolean,
  ) => string[] | null;
};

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

/** The position of the first word that belongs to the prompt, or else the end. Flags can go there. */
export function findPromptWords(args: string[]): number {
  const position = args.findIndex(
    (word, index) => word === '--' || takesPrompt(word) || (word.startsWith('-') && args[index + 1] === promptMark),
  );
  return position === -1 ? args.length : position;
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

/** A fork also gets the `flags` of the agent that it comes from. `words` fork the conversation, if there are any. */
export function forkCommand(
  rules: LaunchRules,
  configured: string[],
  {flags, words}: {flags: string[]; words: string[]},
  folder: string,
): string[] {
  const nameOf = (word = ''): string => word.replace(/=.*/s, '');
  // Some agents refuse a flag that is given twice.
  const taken = [...configured, ...rules.flags.filter(({isAdded}) => isAdded).map(({names}) => names)].map(nameOf);
  // These have several names each.
  const settled = [rules.model?.flags ?? [], rules.modes?.flags ?? []].filter(names =>
    names.some(name => taken.includes(name)),
  );
  const replayed = groupFlags(withoutFlags(rules, flags, settled.flat())).flatMap(group =>
    taken.includes(nameOf(group[0])) ? [] : group,
  );
  if (replayed.length + words.length === 0) return configured;
  const toMove = words.length > 0 ? (rules.flagsToMove?.(folder) ?? []) : [];
  return [...leaveOutPrompt(rules, configured), ...replayed, ...toMove, ...words];
}
