// Processes where there is no /proc, as on macOS: from `ps` and `lsof`.
import {execFile, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import type {ProcessInfo, ProcessReader} from './process-reader';

// In a locale that is not UTF-8, ps garbles every letter outside ASCII. Start times stay in one language and zone.
const options = {
  env: {PATH: '/bin:/usr/bin:/usr/sbin', LC_CTYPE: process.platform === 'darwin' ? 'UTF-8' : 'C.UTF-8', TZ: 'UTC'},
  encoding: 'utf8',
  timeout: 5000,
  maxBuffer: 1 << 26,
} as const;
const columns = ['pid=', 'ppid=', 'pgid=', 'tpgid=', 'stat=', 'lstart=', 'args='].flatMap(column => ['-o', column]);
const psLine = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +([^Z\s]\S*) +((?:\S+ +){4}\d{4}) +(.+)$/gm;
const mostWordsInPath = 12;
const lsofEscapes: Record<string, string> = {b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\'};

/** Both programs exit 1 if a process is missing, and still print the others. Any other failure is no evidence. */
function capture(program: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout) => (error && error.code !== 1 ? reject(error) : resolve(stdout)));
  });
}

/** How many words, from `start` on, make up one argument. */
function countWordsInPath(words: string[], start: number): number {
  const first = words[start]?.replace(/^--[\w-]+=/, '') ?? '';
  if (!first.startsWith('/')) return 1;
  const following = words.slice(start + 1, start + mostWordsInPath);
  const nextArgument = following.findIndex(word => /^(\/|-\S)/.test(word));
  for (let more = nextArgument === -1 ? following.length : nextArgument; more > 0; more--) {
    if (fs.existsSync([first, ...following.slice(0, more)].join(' '))) return more + 1;
  }
  return 1;
}

/** ps joins the arguments with spaces. Words that together name a file were one argument. */
function splitArguments(line: string): string[] {
  const words = line.split(' ');
  const argv: string[] = [];
  for (let start = 0; start < words.length; ) {
    const end = start + countWordsInPath(words, start);
    argv.push(words.slice(start, end).join(' '));
    start = end;
  }
  return argv.filter(Boolean);
}

function parseProcesses(pids: number[] | undefined, output: string): ProcessInfo[] {
  const asked = [...output.matchAll(psLine)].filter(([, pid]) => pids?.includes(Number(pid)) ?? true);
  return asked.map(([, pid, parent, group, foreground, state = '', started = '', line = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    foregroundGroup: Number(foreground),
    started: started.replace(/ +/g, ' '),
    argv: splitArguments(line),
    isSuspended: state.startsWith('T'),
  }));
}

function psArguments(pids: number[] | undefined): string[] {
  // ps refuses the whole list if one number in it cannot be a pid, as one from a container may not.
  const possible = pids?.filter(pid => pid > 0 && pid <= (process.platform === 'darwin' ? 99_999 : 4_194_304));
  return ['-ww', ...(possible ? ['-p', possible.join(',') || `${process.pid}`] : ['-A']), ...columns];
}

/** lsof writes each byte that it cannot print as \xNN. */
function unescapeName(name: string): string {
  return name.replace(/\\([bfnrt\\])|(?:\\x[\da-f]{2})+/g, (run, letter?: string) =>
    letter ? (lsofEscapes[letter] ?? '') : Buffer.from(run.replaceAll('\\x', ''), 'hex').toString(),
  );
}

export const psReader: ProcessReader = {
  read(pids) {
    const {status, stdout, error} = spawnSync('ps', psArguments(pids), options);
    if (status !== 0 && status !== 1) throw error ?? new Error('ps failed');
    return parseProcesses(pids, stdout);
  },
  scan: async pids => (pids?.length === 0 ? [] : parseProcesses(pids, await capture('ps', psArguments(pids)))),
  async foldersOf(pids) {
    if (pids.length === 0) return new Map();
    // A folder that is not known only makes a pane harder to find.
    const output = await capture('lsof', ['-w', '-a', '-d', 'cwd', '-Fn', '-p', pids.join(',')]).catch(() => '');
    const records = output.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm);
    return new Map([...records].map(([, pid, name = '']) => [Number(pid), unescapeName(name)]));
  },
};

/** The value of one variable in a process's environment, if it is a plain name such as `com.apple.Terminal`. */
export async function readPlainVariable(pid: number, name: string): Promise<string | undefined> {
  const line = await capture('ps', ['eww', '-o', 'command=', '-p', `${pid}`]);
  return new RegExp(` ${name}=(\\w[\\w.-]*)(\\s|$)`).exec(line)?.[1];
}
