// Random histories, index states and layouts, made with real git.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {makeRepository, openCheckout} from './git.js';

export const runsFor = usual => usual * (process.env.AINB_SOAK ? 15 : 1);

const names = ['a', 'in/b', 'out/c', 'é x', 'big.bin', 'rot.txt', 'debug.log', 'cache/db', 'new/deep/d', 'in'];
const contents = ['one\n', 'two\n', 'one\r\n', 'one\ntwo\n', '', 'a\0b'];
const firstFiles = {
  a: 'one\n',
  'in/b': 'one\n',
  'out/c': 'one\n',
  'big.bin': 'one\n',
  'rot.txt': 'one\n',
  '.gitignore': '*.log\ncache/\n',
};

const addSubmodule = rule => (desk, main) => {
  main.git(
    'submodule',
    '-q',
    'add',
    makeRepository(desk, `${path.basename(main.top)}-sub`, {code: 'one\n'}).top,
    'sub',
  );
  if (rule) main.git('config', '--file', '.gitmodules', 'submodule.sub.ignore', rule);
};
const configure =
  (...settings) =>
  (_, main) => {
    for (const [name, value] of settings) main.git('config', name, value);
  };
const filter = (pattern, name, setUp) => (desk, main) => {
  setUp(desk, main);
  main.write({'.gitattributes': `${pattern} filter=${name}\n`});
};
const rot13 = 'tr a-z n-za-m';

/** `before` runs before the first commit, and `after` after it. */
export const layouts = {
  plain: {},
  sha256: {flags: ['--object-format=sha256']},
  'split index': {before: configure(['core.splitIndex', 'true'])},
  'line endings': {before: configure(['core.autocrlf', 'true'], ['core.fileMode', 'false'])},
  'untracked files hidden': {before: configure(['status.showUntrackedFiles', 'no'])},
  sparse: {after: main => main.git('sparse-checkout', 'init', '--cone') + main.git('sparse-checkout', 'set', 'in')},
  submodule: {before: addSubmodule()},
  'submodule with a rule': {before: addSubmodule('untracked')},
  lfs: {before: filter('*.bin', 'lfs', (_, main) => main.git('lfs', 'install', '--local', '--skip-repo'))},
  filter: {before: filter('rot.txt', 'rot', configure(['filter.rot.clean', rot13], ['filter.rot.smudge', rot13]))},
};

export const makeLayout = (desk, name, {flags = [], before, after}) => {
  const main = makeRepository(desk, name, undefined, ...flags);
  before?.(desk, main);
  main.commit(firstFiles);
  after?.(main);
  // A branch that conflicts with most changes.
  main.git('checkout', '-qb', 'rival');
  main.commit({a: 'rival\n'});
  main.git('checkout', '-q', 'main');
  return main;
};

const inSubmodule = (desk, {top}, act) =>
  fs.existsSync(path.join(top, 'sub/.git')) && act(openCheckout(desk, path.join(top, 'sub')));

const acts = {
  write: ({write}, name, content) => write({[name]: content}),
  remove: ({write}, name) => write({[name]: null}),
  touch: ({top}, name) => fs.utimesSync(path.join(top, name), 1e9, 1e9),
  chmod: ({top}, name) => fs.chmodSync(path.join(top, name), 0o755),
  link: ({top}, name) =>
    fs.rmSync(path.join(top, name), {force: true, recursive: true}) ?? fs.symlinkSync('out', path.join(top, name)),
  stage: ({write, git}, name, content) => write({[name]: content}) ?? git('add', '-f', name),
  intend: ({write, git}, name, content) => write({[name]: content}) ?? git('add', '-fN', name),
  unstage: ({git}, name) => git('rm', '-rqf', '--cached', name),
  move: ({git}, name) => git('mv', name, 'moved'),
  assume: ({git}, name) => git('update-index', '--assume-unchanged', name),
  skip: ({git}, name) => git('update-index', '--skip-worktree', name),
  commit: ({commit}, name, content) => commit({[name]: content}),
  amend: ({git}) => git('commit', '-qa', '--amend', '--allow-empty', '-m', 'amended'),
  drop: ({git}) => git('reset', '-q', '--hard', 'HEAD~'),
  detach: ({git}) => git('checkout', '-q', '--detach'),
  return: ({git}) => git('checkout', '-q', '-'),
  stash: ({git}) => git('stash', '-q'),
  merge: ({git}) => git('merge', '-q', 'rival'),
  rebase: ({git}) => git('rebase', '-q', '--autostash', 'rival'),
  track: ({git}) => git('branch', '-q', '--set-upstream-to', 'main'),
  'edit inside': (checkout, name, content, desk) =>
    inSubmodule(desk, checkout, ({write}) => write({[content ? 'code' : name]: content})),
  'commit inside': (checkout, _, content, desk) => inSubmodule(desk, checkout, ({commit}) => commit({code: content})),
};

const common = ['write', 'write', 'write', 'stage', 'commit', 'commit'];
const pick = values => fc.noBias(fc.constantFrom(...values));
export const history = fc.array(fc.tuple(pick([...Object.keys(acts), ...common]), pick(names), pick(contents)), {
  minLength: 4,
  maxLength: 16,
  size: 'max',
});

/** An act that git or the file system refuses is part of the history too: a merge that fails leaves its conflicts. */
export const play = (desk, checkout, steps) => {
  for (const [act, name, content] of steps) {
    try {
      acts[act](checkout, name, content, desk);
    } catch (error) {
      if (!error.status && !error.syscall && !error.code?.startsWith('ERR_FS')) throw error;
    }
  }
};
