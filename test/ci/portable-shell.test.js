import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';

const lint = async (t, script) => {
  const desk = await startDesk(t);
  return desk.run(process.execPath, [path.join(repo, '.ci/portable-shell.mjs'), desk.write('a.sh', `:\n${script}\n`)]);
};

for (const [wrong, reason, right] of [
  ['f() { command exec 3>x; }', /command exec/, 'f() { true >x && exec 3>x; }'],
  ['x=$(command -pv setsid)', /searches PATH/, 'x=$(command -v setsid)'],
  ['command -p bash -c "$1"', /standard PATH/, 'command -p cat'],
  ['x=$(case $1 in a) echo y ;; esac)', /opening parenthesis/, 'x=$(case $1 in (a) echo y ;; esac)'],
  ["x=$(cat <<END\nit's\nEND\n)", /here-document/, 'read -r x <<END\n$(date)\nEND'],
  ['echo "$(tmux display -p "#{?a,b,c}")"', /is expanded/, `echo "$(tmux display -p '#{?a,b,c}')"`],
  ['echo -n a', /prints its flags/, 'printf a'],
  ['V=1 f\nf() { :; }', /stays set/, '(V=1; f)\nf() { :; }'],
  ['timeout 5 make', /lacks this tool/, 'echo timeout 5'],
  ['x=$(readlink -f "$0")', /readlink has no -f/, 'x=$(readlink "$0")'],
  ['a | sed -i s/a/b/', /sed has no -i/, "a | sed -n 's/ -i/b/p'"],
  ['find . -printf %p', /find has no -printf/, 'find -H . -newer a'],
  ['mv --force a b', /mv has no --force/, 'mv -f -- a b'],
]) {
  test.serial(`the lint refuses ${JSON.stringify(wrong)}, and takes its portable form`, async t => {
    const {code, stderr} = await lint(t, wrong);
    t.is(code, 1);
    t.regex(stderr, /a\.sh:2: /);
    t.regex(stderr, reason);
    t.like(await lint(t, right), {code: 0, stderr: ''});
  });
}
