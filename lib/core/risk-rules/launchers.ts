// Programs that run another command, or a script.
import {readArguments} from './arguments';
import {byName, type Effects, type Rule} from './effects';
import {unknown} from './paths';

/** `skipped` operands of its own come before the command. */
function wrapper(valued = '', skipped = 0): Rule {
  return words => ({starts: [readArguments(words, valued, true).operands.slice(skipped)]});
}

function sudo(words: string[]): Effects {
  const {operands, has, value} = readArguments(words, '-u --user -g --group -p --prompt -C -D --chdir -h', true);
  const opensShell = operands.length === 0 && has('-s -i --shell --login');
  return {isRoot: true, folder: value('-D --chdir'), starts: [opensShell ? ['sh'] : operands]};
}

function env(words: string[]): Effects {
  const {operands, value} = readArguments(words, '-u --unset -C --chdir -S --split-string', true);
  const starts = [operands[0] === '-' ? operands.slice(1) : operands];
  return {starts, folder: value('-C --chdir'), code: value('-S --split-string'), isShell: true};
}

function shell(words: string[]): Effects {
  const options = words.map(word => word.replace(/^\+(?=[a-zA-Z]+$)/, '-'));
  const {operands, has} = readArguments(options, '-o -O --rcfile --init-file', true);
  if (has('-n --version --help')) return {};
  if (has('-c --command')) return {code: operands[0], isShell: true};
  return {codeFile: has('-s') ? '-' : (operands[0] ?? '-'), isShell: true};
}

/** `inline` lists the options that give the program in place of a file. */
function interpreter(inline: string): Rule {
  return words => {
    const {operands, has, value} = readArguments(words, inline, true);
    return has(inline) ? {code: value(inline)} : {codeFile: operands[0] ?? '-'};
  };
}

/** What it finds lies in the folders that it searches, so each of those stands in for `{}`. */
function find(words: string[]): Effects {
  const rest = words.slice(/^-[HLP]$/.test(words[0] ?? '') ? 1 : 0);
  const end = rest.findIndex(word => /^[-(!]/.test(word));
  const folders = end <= 0 ? ['.'] : rest.slice(0, Math.min(end, 8));
  const starts: string[][] = [];
  let started: string[] | null = null;
  let deletes = false;
  for (const [index, word] of rest.entries()) {
    if (word === ';' || word === '+') started = null;
    else if (started) started.push(...(word === '{}' ? folders : [word]));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      started = [];
      starts.push(started);
    } else deletes ||= word === '-delete' && !/^-i?(name|path|regex)$/.test(rest[index - 1] ?? '');
  }
  return {deletes, writes: deletes ? folders : [], starts};
}

function xargs(words: string[]): Effects {
  const {operands, has} = readArguments(words, '-a -d -E -I -J -L -n -P -s --max-args --max-procs --delimiter', true);
  return {starts: [has('-I -J -i --replace') ? operands : [...operands, unknown]]};
}

function ssh(words: string[]): Effects {
  const {operands} = readArguments(words, '-b -c -D -E -e -F -i -J -L -l -m -o -p -R -S -W', true);
  const code = operands.slice(1).join(' ');
  return {folder: unknown, isShell: true, ...(code ? {code} : {codeFile: '-'})};
}

export const launchers = byName<Rule>({
  'sudo doas pkexec run0': sudo,
  sudoedit: words => ({isRoot: true, writes: readArguments(words, '-u').operands}),
  su: words => ({isRoot: true, isShell: true, code: readArguments(words, '-c --command').value('-c --command')}),
  env,
  xargs,
  find,
  ssh,
  command: words => (/^-[vV]$/.test(words[0] ?? '') ? {} : wrapper()(words)),
  'builtin nohup setsid busybox caffeinate': wrapper(),
  'exec time nice ionice stdbuf npx bunx': wrapper('-a -c -e -f -i -n -o --package'),
  'timeout gtimeout flock': wrapper('-k --kill-after -s --signal -w', 1),
  watch: words => ({code: readArguments(words, '-n --interval', true).operands.join(' '), isShell: true}),
  eval: words => ({code: words.join(' '), isShell: true}),
  trap: ([code]) => ({code, isShell: true}),
  'source .': ([codeFile]) => ({codeFile, isShell: true}),
  'sh bash zsh dash ksh ash fish': shell,
  python: interpreter('-c -m'),
  'node bun': interpreter('-e -p --eval --print'),
  'perl ruby': interpreter('-e -E'),
  php: interpreter('-r'),
});
