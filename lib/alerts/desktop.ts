import {type ChildProcess, execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {quoteForShell} from '../basics/text';
import type {Client} from '../core/panes';
import {findProgram} from '../system/files';
import {paths} from '../system/paths';
import {readPlainVariable} from '../system/ps-reader';
import type {Channel} from './channel';
import type {Alert} from './rules';

const run = promisify(execFile);
const mostClickable = 5;
const clickableMs = 120_000;
/** notify-send reports no success, so no failure within this time counts as one. */
const verdictMs = 2000;
const clickable: ChildProcess[] = [];

function jumpArguments({item}: Alert): string[] {
  return item ? ['jump', '--', item.name] : ['next'];
}

function notifySend(alert: Alert, signal: AbortSignal): Promise<unknown> {
  // The body is read as markup, and notify-send expands backslashes in it.
  const body = alert.body
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\\', '\\\\');
  const args = ['--app-name=ainb', '--', alert.title, body];
  return new Promise((resolve, reject) => {
    // With an action, notify-send runs until the notification closes, and prints the action if it was clicked.
    const child = execFile(
      'notify-send',
      ['--action=default=Open', ...args],
      {timeout: clickableMs},
      (error, stdout, stderr) => {
        if (stdout.trim() === 'default')
          run(paths.launcher, jumpArguments(alert), {env: {...process.env, TMUX: undefined}}).catch(() => {});
        if (!error || error.killed) resolve(null);
        else if (stderr.includes('--action')) resolve(run('notify-send', args, {signal}));
        else reject(new Error(stderr.trim() || error.message));
      },
    );
    setTimeout(resolve, verdictMs);
    if (clickable.push(child) > mostClickable) clickable.shift()?.kill();
  });
}

/** macOS puts the terminal's bundle id in the environment of the programs that it starts. */
async function findTerminalApplication(clients: Client[]): Promise<string | undefined> {
  const [latest] = clients.toSorted((a, b) => b.activeAt - a.activeAt);
  return latest && readPlainVariable(latest.pid, '__CFBundleIdentifier').catch(() => undefined);
}

async function terminalNotifier(alert: Alert, signal: AbortSignal, clients: Client[]): Promise<unknown> {
  // terminal-notifier misreads a value that starts with a bracket, a quote or a dash, unless that is escaped.
  const literal = (text: string): string => text.replace(/^[^\p{L}\p{N}]/u, '\\$&');
  const onClick = [paths.launcher, ...jumpArguments(alert)].map(quoteForShell).join(' ');
  const application = await findTerminalApplication(clients);
  const raise = application ? ['-activate', application] : [];
  return run(
    'terminal-notifier',
    ['-title', literal(alert.title), '-message', literal(alert.body), '-execute', onClick, ...raise],
    {signal},
  );
}

function osascript({title, body}: Alert, signal: AbortSignal): Promise<unknown> {
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
  return run('osascript', [...script.flatMap(line => ['-e', line]), '--', title, body], {signal});
}

const notifiers = Object.entries({'terminal-notifier': terminalNotifier, osascript, 'notify-send': notifySend});

function findNotifier(): (typeof notifiers)[number] | undefined {
  return notifiers.find(([name]) => findProgram(name));
}

export const desktop: Channel = {
  name: 'desktop',
  isOn: settings => settings.desktop,
  obstacle() {
    const program = findNotifier()?.[0];
    const otherwise = 'Over SSH, set desktop = false and terminal = true under [alerts].';
    if (!program) return {detail: 'no notifier is installed', fix: `Install notify-send (libnotify). ${otherwise}`};
    const hasDesktop = ['DBUS_SESSION_BUS_ADDRESS', 'DISPLAY', 'WAYLAND_DISPLAY'].some(name => process.env[name]);
    if (program !== 'notify-send' || hasDesktop) return null;
    return {
      detail: 'the daemon was started outside a desktop session',
      fix: `Run \`ainb daemon stop; ainb daemon start\` in one. ${otherwise}`,
    };
  },
  advice() {
    // macOS drops a notification that is not allowed, and tells the sender nothing.
    const allow = (name: string): string => `If none shows, allow ${name} in System Settings > Notifications.`;
    const program = findNotifier()?.[0];
    if (program === 'terminal-notifier') return {note: allow(program)};
    if (program !== 'osascript') return null;
    return {
      note: 'they go through osascript, which is silent until it is allowed, and a click cannot open the pane',
      fix: `Run \`brew install terminal-notifier\`, or keep osascript. ${allow('Script Editor')}`,
    };
  },
  send: async (alert, {clients}, signal) => findNotifier()?.[1](alert, signal, clients),
  close() {
    for (const child of clickable) child.kill();
  },
};
