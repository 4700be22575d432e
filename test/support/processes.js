import {execFileSync, spawn} from 'node:child_process';
import fs from 'node:fs';
import {until} from './poll.js';

export const hasProc = fs.existsSync('/proc/self/environ');

/** Never rejects for an exit code. `code` is null when a signal ended the program. */
export const runProgram = (file, args, {input = '', env, cwd}) =>
  new Promise((resolve, reject) => {
    const child = spawn(file, args, {env, cwd});
    const output = {stdout: '', stderr: ''};
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', text => {
        output[name] += text;
      });
    }
    child.on('error', reject).on('close', code => resolve({...output, code}));
    // A program may exit without reading its input.
    child.stdin.on('error', () => {}).end(input);
  });

export const readProc = (pid, name) => {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // It has exited, or it is another user's.
    return '';
  }
};

export const signal = (pid, name) => {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
};

// A container's init may never reap orphans, and a zombie still takes signals.
export const isAlive = pid => (hasProc ? /^State:\s+[^ZX\s]/m.test(readProc(pid, 'status')) : signal(pid, 0));

export const untilDead = pid => until(() => !isAlive(pid), {describe: () => `process ${pid} to exit`});

const hasHomeIn = (pid, folders) =>
  readProc(pid, 'environ')
    .split('\0')
    .some(entry => folders.some(folder => entry.startsWith(`HOME=${folder}/`)));

/** The processes whose HOME is inside one of `folders`. Always empty without /proc. */
export const findByHome = (...folders) =>
  (hasProc ? fs.readdirSync('/proc') : []).filter(name => /^\d+$/.test(name) && hasHomeIn(name, folders)).map(Number);

/** The descendants of `pid` as {pid, parent, command}, each before its children. */
export const listDescendants = pid => {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], {encoding: 'utf8'})
    .trim()
    .split('\n')
    .map(line => /^\s*(\d+)\s+(\d+)\s*(.*)/.exec(line))
    .filter(Boolean)
    .map(([, id, parent, command]) => ({pid: Number(id), parent: Number(parent), command}));
  const below = id => all.filter(({parent}) => parent === id).flatMap(child => [child, ...below(child.pid)]);
  return below(pid);
};

/** Looks again after each round, because a process may start another one as it dies. */
export const killAll = async find => {
  for (let pids = find(); pids.length > 0; pids = find()) {
    for (const pid of pids) signal(pid, 'SIGKILL');
    await Promise.all(pids.map(untilDead));
  }
};

export const findProgramOnPath = name => {
  const file = process.env.PATH.split(':')
    .map(folder => `${folder}/${name}`)
    .find(each => fs.existsSync(each));
  if (!file) throw new Error(`These tests need ${name} on the PATH.`);
  return file;
};
