import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import {Problem} from '../basics/errors';
import type {ProcessId} from '../core/place';
import {build} from '../system/build';

/** The temporary folder that holds all of the demo's files, and the environment that keeps its processes there. */
export type Sandbox = {
  folder: string;
  home: string;
  ainbHome: string;
  socket: string;
  env: NodeJS.ProcessEnv;
  server: ProcessId | undefined;
};

const inherited = [
  ...['TERM', 'COLORTERM', 'TERMINFO', 'TERMINFO_DIRS', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ', 'USER'],
  ...['NO_COLOR', 'AINB_NODE'],
];

export function createSandbox(): Sandbox {
  // tmux refuses a socket whose path is over some 100 bytes.
  const parent = Buffer.byteLength(fs.realpathSync(os.tmpdir())) < 70 ? os.tmpdir() : '/tmp';
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'ainb-demo-')));
  const home = path.join(folder, 'home');
  const ainbHome = path.join(home, '.agents-in-a-box');
  fs.mkdirSync(ainbHome, {recursive: true, mode: 0o700});
  fs.writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = demo\nemail = demo@example.com\n');
  const isNested = !!process.env.TMUX || /^(tmux|screen)/.test(process.env.TERM ?? '');
  const env = {
    ...Object.fromEntries(inherited.map(name => [name, process.env[name]])),
    PATH: [path.join(build.root, 'bin'), process.env.PATH].join(path.delimiter),
    HOME: home,
    AINB_HOME: ainbHome,
    TMPDIR: folder,
    TMUX_TMPDIR: folder,
    // A package that cannot be written keeps its compiled code there, and would otherwise compile again.
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
    AINB_DEMO_PREFIX: isNested ? 'Ctrl-g' : 'Ctrl-b',
  };
  return {folder, home, ainbHome, socket: path.join(folder, 'tmux.sock'), env, server: undefined};
}

/** Returns the output. The program is detached, so that Ctrl-C cannot stop it halfway. */
export async function runIn({home, env}: Sandbox, program: string, ...args: string[]): Promise<string> {
  const child = spawn(program, args, {cwd: home, env, detached: true, stdio: ['ignore', 'pipe', 'pipe']});
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  if (code === 0) return stdout.trim();
  throw new Problem(
    `In the demo, ${path.basename(program)} failed: ${stderr.trim() || `exit status ${code}`}`,
    'Fix that, and run `ainb demo` again.',
  );
}

export function runTmuxIn(sandbox: Sandbox, ...args: string[]): Promise<string> {
  return runIn(sandbox, 'tmux', '-u', '-S', sandbox.socket, ...args);
}

export function runAinb(sandbox: Sandbox, ...args: string[]): Promise<string> {
  return runIn(sandbox, path.join(build.root, 'bin/ainb'), ...args);
}
