import {type ChildProcess, execFile} from 'node:child_process';
import {promisify} from 'node:util';
import type {Alert} from '../core/alerts';
import {quoteForShell} from '../core/text';
import {findProgram} from '../system/files';
import {paths} from '../system/paths';
import type {Channel} from './channel';

const run = promisify(execFile);
const mostClickable = 5;
const clickableMs = 120_000;
/** notify-send says nothing when it succeeds, and fails well within this. */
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
    // With an action it stays until the notification closes, and prints the action if it was clicked.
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

function terminalNotifier(alert: Alert, signal: AbortSignal): Promise<unknown> {
  // It reads a value that starts with a bracket, a quote or a dash as something else, unless a backslash comes first.
  const literal = (text: string): string => text.replace(/^[^\p{L}\p{N}]/u, '\\$&');
  const onClick = [paths.launcher, ...jumpArguments(alert)].map(quoteForShell).join(' ');
  return run(
    'terminal-notifier',
    ['-title', literal(alert.title), '-message', literal(alert.body), '-execute', onClick],
    {signal},
  );
}

function osascript({title, body}: Alert, signal: AbortSignal): Promise<unknown> {
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
  return run('osascript', [...script.flatMap(line => ['-e', line]), '--', title, body], {signal});
}

const notifiers = Object.entries({'terminal-notifier': terminalNotifier, osascript, 'notify-send': notifySend});

export const desktop: Channel = {
  name: 'desktop',
  isOn: settings => settings.desktop,
  obstacle() {
    const program = notifiers.find(([name]) => findProgram(name))?.[0];
    const otherwise = 'Over SSH, set desktop = false and terminal = true under [alerts].';
    if (!program) return {detail: 'no notifier is installed', fix: `Install notify-send (libnotify). ${otherwise}`};
    const hasDesktop = ['DBUS_SESSION_BUS_ADDRESS', 'DISPLAY', 'WAYLAND_DISPLAY'].some(name => process.env[name]);
    if (program !== 'notify-send' || hasDesktop) return null;
    return {
      detail: 'the daemon was started outside a desktop session',
      fix: `Run \`ainb daemon stop; ainb daemon start\` in one. ${otherwise}`,
    };
  },
  send: async (alert, _, signal) => notifiers.find(([name]) => findProgram(name))?.[1](alert, signal),
  close() {
    for (const child of clickable) child.kill();
  },
};
