// Sorts the flags that an agent was started with. Only a listed flag is stored whole, since any other may hold a secret.
// It uses nothing of Node's, so that our code inside an agent can use it too.
import type {Launch} from '../core/session';

/**
 * - `keep`: replayed.
 * - `bypass`: it lets the agent act without asking, and is replayed only if the user says so.
 * - `omit`: only its name is stored. It may have limited the agent, so the user must agree to a resume without it.
 * - `spent`: it chose the session, its folder, its name or its first prompt, which a resume takes over.
 */
type Verdict = 'keep' | 'bypass' | 'omit' | 'spent';

export type FlagRule = {
  /** With spaces between them. */
  names: string;
  /** `list` takes every word up to the next flag. */
  takes?: 'value' | 'list';
  verdict?: Verdict | ((values: string[]) => Verdict);
  /** We add it to each start, with a value that no other agent may share. */
  isAdded?: boolean;
  /** Without a `bypass` value below `widest`, the agent's settings could allow more. So `safe` takes its place. */
  modes?: {safe: string; widest: string};
};

type HasRules = {flags: FlagRule[]};
type Found = {name: string; rule: FlagRule | undefined; values: string[]; words: string[]};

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
  return !findRule(rules, word) && findRule(rules, short)?.takes ? [short, value] : word.split(/=(.*)/s);
}

function countValues(takes: FlagRule['takes'], following: string[]): number {
  const end = following.findIndex(word => word.startsWith('-'));
  return Math.min(end === -1 ? following.length : end, {value: 1, list: following.length, none: 0}[takes ?? 'none']);
}

/** What follows `--` is a prompt. */
function beforePrompt(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** An unknown flag is taken to have a value. What is attached to an unknown short flag may be a secret, and is cut off. */
function parse(rules: FlagRule[], given: string[]): {found: Found[]; plain: string[]} {
  const args = beforePrompt(given);
  const found: Found[] = [];
  const plain: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    const [name = '', inline] = splitFlag(rules, word);
    if (!/^--?[a-z][\w.-]*$/i.test(name)) {
      plain.push(word);
      continue;
    }
    const rule = findRule(rules, name);
    const following = args.slice(index + 1);
    const separate =
      inline === undefined ? following.slice(0, countValues(rule ? rule.takes : 'value', following)) : [];
    const shown = rule || /^--|^-[a-z]{1,3}$/i.test(name) ? name : name.slice(0, 2);
    found.push({name: shown, rule, values: inline === undefined ? separate : [inline], words: [word, ...separate]});
    index += separate.length;
  }
  return {found, plain: [...plain, ...given.slice(args.length + 1)]};
}

function judge({rule, values}: Found): Verdict {
  // Without its value, a flag would take the next word of the command that resumes.
  if (!rule || (rule.takes && values.length === 0 && rule.verdict !== 'spent')) return 'omit';
  return typeof rule.verdict === 'function' ? rule.verdict(values) : (rule.verdict ?? 'keep');
}

export function readFlags({flags: rules}: HasRules, args: string[]): Omit<Launch, 'variables'> {
  const {found} = parse(rules, args);
  const judged = (verdict: Verdict): Found[] => found.filter(each => judge(each) === verdict);
  return {
    flags: judged('keep').flatMap(({words}) => words),
    bypassFlags: judged('bypass').flatMap(({words}) => words),
    omittedFlags: [...new Set(judged('omit').map(({name}) => name))],
  };
}

/** For a session that may belong to any of several processes. Unless they agree, none of their flags is replayed. */
export function readSharedFlags(rules: HasRules, candidates: string[][]): Omit<Launch, 'variables'> {
  const [first = readFlags(rules, []), ...others] = candidates.map(args => readFlags(rules, args));
  if (others.every(other => JSON.stringify(other) === JSON.stringify(first))) return first;
  const found = candidates.flatMap(args => parse(rules.flags, args).found).filter(each => judge(each) !== 'spent');
  return {flags: [], bypassFlags: [], omittedFlags: [...new Set(found.map(({name}) => name))]};
}

/** The last value of a flag with one of these names. It is empty for a switch, and undefined if there is no such flag. */
export function findValue({flags}: HasRules, args: string[], names: string[]): string | undefined {
  const last = parse(flags, args).found.findLast(({name}) => names.includes(name));
  return last && (last.values[0] ?? '');
}

export function takesValue({flags}: HasRules, flag: string | undefined): boolean {
  return !!findRule(flags, flag)?.takes;
}

/** Leaves out the flags with these names, and their values. One that has no rule is a switch. */
export function withoutFlags({flags: rules}: HasRules, given: string[], names: string[]): string[] {
  const args = beforePrompt(given);
  const kept: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    const [name = '', inline] = splitFlag(rules, word);
    if (!names.includes(name)) kept.push(word);
    else if (inline === undefined) index += countValues(findRule(rules, name)?.takes, args.slice(index + 1));
  }
  return [...kept, ...given.slice(args.length)];
}

/** The words that are neither a flag nor its value, such as a prompt. */
export function findPlainWords({flags}: HasRules, args: string[]): string[] {
  return parse(flags, args).plain;
}

/** The first plain word that is not the value of a listed flag. */
export function findSubcommand({flags}: HasRules, args: string[]): string {
  return (
    beforePrompt(args).find((word, index) => /^[a-z]+$/.test(word) && !findRule(flags, args[index - 1])?.takes) ?? ''
  );
}

/** The flags that a resumed session gets again. They must come first: `findResumed` looks at the last words. */
export function flagsToReplay({flags: rules}: HasRules, {flags, bypassFlags}: Launch, mayBypass: boolean): string[] {
  if (mayBypass) return [...flags, ...bypassFlags];
  const lowered = parse(rules, bypassFlags).found.flatMap(({name, rule, values}) =>
    rule?.modes && values[0] !== rule.modes.widest ? [name, rule.modes.safe] : [],
  );
  return [...flags, ...lowered];
}

/** Each flag with its values. */
export function groupFlags(words: string[]): string[][] {
  const groups: string[][] = [];
  for (const word of words) if (word.startsWith('-') || !groups.at(-1)?.push(word)) groups.push([word]);
  return groups;
}
