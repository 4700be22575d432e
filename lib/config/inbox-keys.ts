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
  finish: ['F'],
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
  next_agent: ['p'],
  show_all: ['a'],
  next_view: ['TAB'],
  actions: ['RIGHT'],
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
    return `[inbox.keys] has no action ${name}; ${near ? `did you mean ${near}?` : "the inbox's help lists them"}`;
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
