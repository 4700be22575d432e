// A key that moves a client, or closes the popup, may still be held down, and its repeats would answer a dialog in the
// pane that then has the keyboard. So for a moment that key is bound to nothing but a message. tmux itself takes the
// binding away again, so a daemon that dies leaves none behind.
//
// The binding is in the root table, since tmux drops the first key that any other table lacks.
import {quoteForShell} from '../basics/text';
import {firstRepeatMs} from '../basics/time';
import {attempt} from '../system/log';
import {escapeFormat, runTmux, type Server, type TmuxCommand} from './run';

const firstRepeatSeconds = firstRepeatMs / 1000;
/** After a repeat, a letter is given back sooner, since it may belong to what the user has begun to type. */
const letterSeconds = 0.3;
const samePressMs = 100;

/** It counts the presses. Only the timer of the last one ends the binding. */
const counter = '@ainb_held';
const savedPasteTime = '@ainb_held_paste_time';

/** Names for our two keys in the prefix table, whichever keys those are. */
export const prefixKeys = {next: 'prefix next', back: 'prefix back'};

const tmuxNames: Record<string, string[]> = {
  ENTER: ['Enter', 'KPEnter', 'C-j'],
  // tmux reads two quick Escapes as one key.
  ESCAPE: ['Escape', 'M-Escape'],
  SHIFT_TAB: ['BTab'],
  BACKSPACE: ['BSpace'],
  DELETE: ['DC'],
  PAGE_UP: ['PPage'],
  PAGE_DOWN: ['NPage'],
  ' ': ['Space'],
};

type Binding = {table: string; key: string; command: string};

function parseBindings(listed: string[]): Binding[] {
  return listed.flatMap(line => {
    const [, table, key, command = ''] = /^bind-key +(?:-r +)?-T (\S+) +(\S+) +(.*)/.exec(line) ?? [];
    return table && key ? {table, key: key.replace(/^(["'])(.+)\1$/, '$2').replace(/\\(.)/g, '$1'), command} : [];
  });
}

/** `key` is one of `prefixKeys`, or a key as the inbox names it. */
function nameInTmux(key: string, bindings: Binding[]): string[] {
  const [, verb] = /^prefix (\w+)$/.exec(key) ?? [];
  if (verb)
    return bindings.flatMap(each =>
      each.table === 'prefix' && each.command.includes(`/tmux/key.sh ${verb} `) ? each.key : [],
    );
  if (tmuxNames[key] || [...key].length === 1) return tmuxNames[key] ?? [key];
  const [, modifier, letter = ''] = /^(CTRL|ALT)_(.)$/.exec(key) ?? [];
  if (modifier) return [`${modifier === 'CTRL' ? 'C' : 'M'}-${letter.toLowerCase()}`];
  return [key.charAt(0) + key.slice(1).toLowerCase()];
}

/** Counts a press, and starts the timer that runs `release` unless another press comes first. */
function restartTimer({program, socket}: Server, release: TmuxCommand[], seconds: number): TmuxCommand[] {
  const words = (command: string[]): string => command.map(quoteForShell).join(' ');
  const tmux = escapeFormat(words([program, '-S', socket, 'if-shell', '-F']));
  const isLast = `'##{==:##{${counter}},#{${counter}}}'`;
  const script = `${tmux} ${isLast} ${escapeFormat(quoteForShell(release.map(words).join(' ; ')))} >/dev/null 2>&1; true`;
  return [
    ['set-option', '-gF', counter, `#{e|+:#{${counter}},1}`],
    ['run-shell', '-b', '-d', `${seconds}`, script],
  ];
}

async function bind(server: Server, key: string): Promise<void> {
  const read = await runTmux(
    server,
    ['show-options', '-gv', 'assume-paste-time'],
    ['display-message', '-p', `#{${savedPasteTime}}`],
    ['list-keys'],
  );
  const [current = '', saved, ...listed] = read.split('\n');
  const pasteTime = saved || current;
  const bindings = parseBindings(listed);
  const root = bindings.filter(({table}) => table === 'root');
  const ours = root.filter(({command}) => command.includes(counter)).map(each => each.key);
  // A key that the user has bound there does what they said, and does not reach the pane as it is.
  const keys = nameInTmux(key, bindings).filter(name => ours.includes(name) || !root.some(each => each.key === name));
  if (keys.length === 0) return;
  const unbind = (name: string): TmuxCommand => ['unbind-key', '-n', '--', name];
  const release = [
    ...keys.map(unbind),
    ['set-option', '-g', 'assume-paste-time', pasteTime],
    ['set-option', '-gu', savedPasteTime],
    ['set-option', '-gu', counter],
  ];
  const onRepeat = (name: string): TmuxCommand[] => [
    ...restartTimer(server, release, [...name].length === 1 ? letterSeconds : firstRepeatSeconds),
    ['display-message', '-d', '1500', 'ainb: that key may still be held down; wait a second, then press it'],
  ];
  await runTmux(
    server,
    // The timers of an earlier key may still run, and must not find their number again.
    ['set-option', '-g', counter, `${Date.now() % 1e9}`],
    ...restartTimer(server, release, firstRepeatSeconds),
    ...ours.map(unbind),
    // Repeats that were held up on ssh come all at once, and tmux would pass them on as a paste.
    ['set-option', '-g', savedPasteTime, pasteTime],
    ['set-option', '-g', 'assume-paste-time', '0'],
    ...keys.map(name => [
      'bind-key',
      '-n',
      '--',
      name,
      ...onRepeat(name)
        .flatMap(words => [';', ...words])
        .slice(1),
    ]),
  );
}

let last = {name: '', at: 0, done: Promise.resolve<unknown>(null)};

/**
 * Keeps the caller's key from every pane of the server until it has been let go. It takes two calls of tmux, so a caller
 * may start it early, and wait for it with a second call.
 */
export async function holdKey(server: Server, {socket, key}: {socket: string; key?: string}): Promise<void> {
  // A key that was pressed outside tmux repeats there.
  if (!key || socket === '') return;
  const name = `${key} ${server.socket}`;
  if (name !== last.name || Date.now() - last.at > samePressMs) {
    // Each reads what the one before has set.
    const done = last.done.then(() => attempt('holding a key back', () => bind(server, key)));
    last = {name, at: Date.now(), done};
  }
  await last.done;
}
