// Keys, the count, the popup, waiting hooks and listeners are shell scripts that call the daemon. Most fall back on a
// slower way without a word, so each is run here as its user runs it, with that fallback taken away.
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {probePrefix} from '../agents/own';
import {loadConfig} from '../config/config';
import {type Check, fail, ok} from '../system/check';
import {createId} from '../system/ids';
import {paths, shorten} from '../system/paths';
import {waitFor} from '../system/wait';
import {probeEnv, scriptEnv} from './probe';
import {expand, tmux} from './tmux';

/** With this, Node refuses to start. */
const withoutNode = {NODE_OPTIONS: '--no-such-option'};
const patienceMs = 4000;
const reinstall = 'Run `ainb setup`, which writes the scripts again. If that does not help, report your /bin/sh.';
const reload = "Restore the plugin's folder (`git status` there shows what changed), and source ~/.tmux.conf again.";

type ShellPath = {name: string; works: () => boolean | Promise<boolean>; success: string; failure: string; fix: string};

/** Whether a script prints a line that `isExpected` accepts. It is ended as soon as it has. */
function prints(args: string[], isExpected: (line: string) => boolean, env: object = {}, input = ''): Promise<boolean> {
  const base = {HOME: os.homedir(), ...scriptEnv};
  const child = spawn('/bin/sh', args, {env: {...base, ...env}, cwd: '/', timeout: patienceMs, stdio: 'pipe'});
  child.stdin.on('error', () => {}).end(input);
  let output = '';
  return new Promise<boolean>(resolve => {
    child.stdout.on('data', chunk => {
      output += chunk;
      if (output.split('\n').slice(0, -1).some(isExpected)) resolve(true);
    });
    child.on('error', () => resolve(false)).on('close', () => resolve(false));
  }).finally(() => child.kill('SIGKILL'));
}

/** tmux runs it, so that it gets the shell and the environment that a key's command gets. */
function doesKeyCallWork(id: string): boolean {
  const test = `[ "$(sh #{q:@ainb_root}/tmux/key.sh ping ${id} 2>/dev/null)" = ${id} ]`;
  return tmux('if-shell', test, 'display-message -p yes', 'display-message -p no') === 'yes';
}

/** The popup's script runs on the terminal of a private tmux server, where nobody sees it. */
async function doesPopupDraw(isWarm: boolean): Promise<boolean> {
  const folder = fs.mkdtempSync('/tmp/ainb-doctor-');
  const run = (...args: string[]): string => tmux('-S', path.join(folder, 'tmux'), '-f', '/dev/null', ...args) ?? '';
  const variables = Object.entries({TMUX: expand('#{socket_path},0,0'), ...(isWarm && withoutNode)});
  const script = ['/bin/sh', '-c', 'cd "$0" && exec sh tmux/popup.sh ainb-doctor 0', expand('#{@ainb_root}')];
  try {
    run('new-session', '-d', '-x', '80', '-y', '24', 'env', ...variables.map(pair => pair.join('=')), ...script);
    let screen = '';
    const isSettled = (): boolean => {
      screen = run('capture-pane', '-p');
      return screen === '' || /\[Agents\]|Press Enter to close/.test(screen);
    };
    await waitFor(isSettled, patienceMs, 30);
    return screen.includes('[Agents]');
  } finally {
    run('kill-server');
    fs.rmSync(folder, {recursive: true, force: true});
  }
}

function pluginPaths(id: string): ShellPath[] {
  const isWarm = loadConfig().config.inbox.warm;
  return [
    {
      name: "keys' call",
      works: () => doesKeyCallWork(id),
      success: 'the keys that go to an agent and back reach the daemon',
      failure: 'tmux/key.sh does not reach this daemon, so the keys that go to an agent and back are slow or dead',
      fix: `${reload} tmux must have the same AINB_HOME as this shell.`,
    },
    {
      name: 'popup',
      works: () => doesPopupDraw(isWarm),
      success: isWarm ? 'the warm process draws it' : 'it is drawn by a fresh process, since inbox.warm is off',
      failure: isWarm ? 'the warm process does not draw it, so it opens slowly or not at all' : 'it is not drawn',
      fix: `Run \`ainb daemon stop; ainb daemon start\`. ${reload}`,
    },
  ];
}

function hookPaths(id: string): ShellPath[] {
  const [ask = '', listen = ''] = ['ask.sh', 'listen.sh'].map(name => path.join(paths.hooks, name));
  return [
    {
      name: 'waiting hook',
      works: () => prints([ask], line => line === id, probeEnv, JSON.stringify({session_id: id})),
      success: "it waits, and prints the daemon's answer",
      failure: `${shorten(ask)} does not print the daemon's answer, so the inbox cannot answer Claude Code`,
      fix: reinstall,
    },
    {
      name: 'listener',
      works: () => prints([listen, paths.home, id], line => line === id),
      success: 'it passes on what the daemon sends',
      failure: `${shorten(listen)} hears nothing, so mail and replies wake no agent`,
      fix: reinstall,
    },
  ];
}

const countPath: ShellPath = {
  name: 'count',
  works: () => prints([paths.launcher, 'count'], line => /^\d+$/.test(line), withoutNode),
  success: '`ainb count` is answered without starting Node',
  failure: '`ainb count` gets no number from the daemon, so it is slow or prints nothing',
  fix: `${reinstall} ${reload}`,
};

/** While the daemon has a problem to report, `ainb count` takes the slow way on purpose. */
export async function checkShellPaths(hasPlugin: boolean, hasProblems: boolean): Promise<Check[]> {
  const id = probePrefix + createId();
  const all = [...(hasPlugin ? pluginPaths(id) : []), ...(hasProblems ? [] : [countPath]), ...hookPaths(id)];
  const checks: Check[] = [];
  for (const {name, works, success, failure, fix} of all) {
    // The first try may be what starts the warm process, or meet a busy machine.
    checks.push((await works()) || (await works()) ? ok(name, success) : fail(name, failure, fix));
  }
  return checks;
}
