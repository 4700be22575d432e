import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {openCheckout} from './git.js';
import {startWithProgram} from './lifecycle.js';
import {request} from './socket.js';

/** A scene whose `start` makes a worktree of ~/shop, and whose `finish` returns what it says. */
export const startFinishing = async (t, options) => {
  const scene = await startWithProgram(t, options);
  const {desk, shop} = scene;
  const start = async (branch, fields) =>
    openCheckout(desk, (await request(desk, 'start', {who: {}, caller: {}, cwd: shop.top, branch, ...fields})).cwd);
  const finish = async (id, isDiscarding) => (await request(desk, 'finish', {who: {}, id, isDiscarding})).text;
  return {
    ...scene,
    start,
    finish,
    discard: id => finish(id, true),
    restore: async id => (await request(desk, 'archive-restore', {who: {}, id})).text,
    archived: () => request(desk, 'archive-list', {}),
    branches: () => shop.git('branch', '--format=%(refname:short)').split('\n'),
  };
};

const describeFiles = (top, folder = '') =>
  fs.readdirSync(path.join(top, folder), {withFileTypes: true}).flatMap(entry => {
    const name = path.join(folder, entry.name);
    const file = path.join(top, name);
    const {mode, mtimeMs} = fs.lstatSync(file);
    if (entry.name === '.git' && entry.isFile()) return [];
    if (entry.isDirectory()) return [`${name}/ ${mode}`, ...describeFiles(top, name)];
    const content = entry.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file);
    return `${name} ${mode} ${mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  });

/** All that a user can tell of a worktree: its files, and what git says of its index, its branch and its past. */
export const describeWorktree = ({top, git}, branch) => {
  const ask = (...args) => {
    try {
      return git('--no-optional-locks', ...args);
    } catch (error) {
      return `exit ${error.status}`;
    }
  };
  const reflog = ref => ask('log', '-g', '--date=raw', '--format=%H %T %gn %ge %gd %gs', ref, '--').split('\n');
  // git does not log an update that leaves a branch where it is.
  const moves = reflog(`refs/heads/${branch}`).filter(
    (line, index, all) => line.slice(0, 40) !== all[index + 1]?.slice(0, 40),
  );
  return {
    files: describeFiles(top),
    status: ask('status', '--long', '--ignored', '--untracked-files=all'),
    index: ask('ls-files', '-v', '--stage', '--resolve-undo'),
    staged: ask('diff', '--cached', '--binary'),
    head: reflog('HEAD'),
    branch: [ask('rev-parse', `refs/heads/${branch}`), ...moves],
    settings: ask('config', '--get-regexp', `^branch\\.${branch}\\.`),
    submodules: ask(
      'submodule',
      '--quiet',
      'foreach',
      '--recursive',
      'git --no-optional-locks status && git log -g --format=%H',
    ),
  };
};

/** What git does by itself over the weeks: it forgets missing worktrees and old reflogs, and prunes what those held. */
export const letGitForget = ({git}) => {
  git('worktree', 'prune');
  git('reflog', 'expire', '--expire-unreachable=now', '--all');
  git('gc', '--quiet', '--prune=now');
};
