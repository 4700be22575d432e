// Each inbox action's name and default keys: a character, or terminal-kit's name for a key. They stand apart from
// inbox/model/keymap.ts so that the daemon can validate [inbox.keys] without loading the inbox.
import {nearMatches} from '../basics/text';

export const defaultKeys = {
  jump: ['ENTER'],
  allow: ['y'],
  allow_now: ['CTRL_Y'],
  deny: ['n'],
  allow_more: ['Y'],
  prompt: ['r'],
  edit_queued: ['Q'],
  interrupt: ['x'],
  diff: ['D'],
  conversation: ['v'],
  new: ['N'],
  fork: ['f'],
  race: ['='],
  revert: ['z'],
  finish: ['F'],
  check: ['T'],
  tell: ['t'],
  shell: ['!'],
  editor: ['e'],
  restore: ['O'],
  continue: ['L'],
  mail: ['m'],
  connect: ['c'],
  dismiss: ['d'],
  snooze: ['s'],
  filter: ['/'],
  raw_event: ['i'],
  copy: ['b'],
  rename: ['R'],
  pin: ['*'],
  dismiss_all: ['C'],
  snooze_until: ['S'],
  unread: ['U'],
  mute: ['M'],
  undo: ['u'],
  group: ['w'],
  next_agent: ['p'],
  show_all: ['a'],
  next_view: ['TAB'],
  actions: ['CTRL_P', 'RIGHT'],
  down: ['j', 'DOWN'],
  up: ['k', 'UP'],
  first: ['g', 'HOME'],
  last: ['G', 'END'],
  page_down: ['PAGE_DOWN'],
  page_up: ['PAGE_UP'],
  scroll_down: ['J', 'CTRL_D'],
  scroll_up: ['K', 'CTRL_U'],
  expand: ['o'],
  back: ['ESCAPE'],
  help: ['?'],
  quit: ['q'],
} satisfies Record<string, string[]>;

export type Action = keyof typeof defaultKeys;
/** What `[inbox.keys]` sets. */
export type OwnKeys = Partial<Record<Action, string[]>>;

/** One of `[inbox.commands]`. */
export type OwnCommand = {name: string; key: string; run: string};

const spellings: Record<string, string> = {
  enter: 'ENTER',
  tab: 'TAB',
  'shift-tab': 'SHIFT_TAB',
  space: ' ',
  esc: 'ESCAPE',
  backspace: 'BACKSPACE',
  delete: 'DELETE',
  up: 'UP',
  down: 'DOWN',
  left: 'LEFT',
  right: 'RIGHT',
  home: 'HOME',
  end: 'END',
  pgup: 'PAGE_UP',
  pgdn: 'PAGE_DOWN',
};

/** A key as the help shows it, which is also how the config writes it. */
export function spellKey(key: string): string {
  const named = Object.keys(spellings).find(word => spellings[word] === key);
  return named ?? ([...key].length === 1 ? key : key.toLowerCase().replace('_', '-'));
}

function parseKey(given: unknown): string | undefined {
  if (typeof given !== 'string') return undefined;
  if (/^\P{C}$/u.test(given)) return given;
  const word = given.trim().toLowerCase().replace('+', '-').replace(/^c-/, 'ctrl-').replace(/^m-/, 'alt-');
  if (Object.hasOwn(spellings, word)) return spellings[word];
  // Ctrl-C always closes, and a terminal sends Ctrl-H, -I, -J and -M as Backspace, Tab and Enter.
  return /^(ctrl-[abd-gkln-z]|alt-[a-z\d]|f[1-9]|f1[0-2])$/.test(word)
    ? word.toUpperCase().replace('-', '_')
    : undefined;
}

function findProblem(name: string, keys: (string | undefined)[], earlier: OwnKeys): string | undefined {
  if (!Object.hasOwn(defaultKeys, name)) {
    const [near] = nearMatches(name, Object.keys(defaultKeys));
    return `[inbox.keys] has no action ${name}; ${near ? `did you mean ${near}?` : 'docs/inbox.md lists them, under Keys'}`;
  }
  if (keys.includes(undefined))
    return `inbox.keys.${name} must be one character, or a key such as "enter", "f2", "ctrl-e" or "alt-e", or a list of those; not ctrl-c, -h, -i, -j or -m`;
  // Alt is ruled out too, since Esc and then a letter reads as Alt with that letter.
  if (name === 'allow_now' && !keys.every(key => /^(CTRL_|F\d)/.test(key ?? '')))
    return 'inbox.keys.allow_now allows with no Enter, so it must be a key that typing cannot give, such as "ctrl-y" or "f2"';
  const rival = Object.entries(earlier).find(([, taken]) => taken.some(key => keys.includes(key)))?.[0];
  return rival && `inbox.keys.${name} has the same key as ${rival}`;
}

/** Leaves out each entry that it reports. */
export function parseOwnKeys(table: Record<string, unknown>, report: (name: string, problem: string) => void): OwnKeys {
  const own: Record<string, string[]> = {};
  for (const [name, given] of Object.entries(table)) {
    const keys = [given]
      .flat()
      .filter(key => key !== '')
      .map(parseKey);
    const problem = findProblem(name, keys, own);
    if (problem) report(name, problem);
    else own[name] = keys.filter(key => key !== undefined);
  }
  return own;
}

function findCommandProblem(
  table: unknown,
  isTaken: (key: string) => string | undefined,
): [string, string] | undefined {
  if (typeof table !== 'object' || table === null) return ['', 'must be a section, with a key and a command to run'];
  const {key: given, run, ...others} = table as Record<string, unknown>;
  const [stray] = Object.keys(others);
  const key = parseKey(given);
  if (stray) return [stray, `has no key ${stray}; it takes key and run`];
  if (typeof run !== 'string' || run.trim() === '') return ['run', 'needs run, a shell command in quotes'];
  if (!key || ['ENTER', 'ESCAPE'].includes(key))
    return [
      'key',
      'needs key: one character, or a key such as "f2", "ctrl-g" or "alt-g"; not enter, esc, ctrl-c, -h, -i, -j or -m',
    ];
  const rival = isTaken(key);
  return rival ? ['key', `has the same key as ${rival}`] : undefined;
}

/** Leaves out each command that it reports. A command takes a default key from its action, as `own` does. */
export function parseOwnCommands(
  tables: Record<string, unknown>,
  own: OwnKeys,
  report: (name: string, key: string, problem: string) => void,
): OwnCommand[] {
  const commands: OwnCommand[] = [];
  const isTaken = (key: string): string | undefined =>
    Object.entries(own).find(([, keys]) => keys.includes(key))?.[0] ?? commands.find(each => each.key === key)?.name;
  for (const [name, table] of Object.entries(tables)) {
    const problem = findCommandProblem(table, isTaken);
    const {key, run} = (table ?? {}) as Record<string, string>;
    if (problem) report(name, problem[0], `[inbox.commands.${name}] ${problem[1]}`);
    else commands.push({name, key: parseKey(key) ?? '', run: run ?? ''});
  }
  return commands;
}
