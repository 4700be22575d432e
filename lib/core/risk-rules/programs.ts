// Programs that delete, write or download.
import {readArguments} from './arguments';
import {byName, type Effects, elsewhere, type Rule} from './effects';
import {git} from './git';
import {launchers} from './launchers';
import {baseName} from './paths';

/** It changes each of its operands, after the first `skipped`. */
function changer(valued = '', skipped = 0): Rule {
  return words => ({writes: readArguments(words, valued).operands.slice(skipped)});
}

function remove(words: string[]): Effects {
  const {operands, has} = readArguments(words);
  return has('--help --version') ? {} : {deletes: true, writes: operands};
}

function copier(valued: string, changesSources = false): Rule {
  return words => {
    const {operands, has, value} = readArguments(words, `${valued} --target-directory`);
    const target = value('-t --target-directory') ?? (operands.length > 1 ? operands.at(-1) : '.');
    const deletes = has(
      '--delete --delete-before --delete-during --delete-after --delete-excluded --remove-source-files',
    );
    if (has('--dry-run')) return {};
    return {
      deletes,
      writes: changesSources ? [target, ...operands] : [/^[\w@.-]+:/.test(target ?? '') ? elsewhere : target],
    };
  };
}

/** `scripts` lists the options that give the script, which is otherwise the first operand. */
function editor(scripts: string): Rule {
  return words => {
    // The sed of macOS takes the backup's suffix as a word of its own, which is usually empty.
    const {operands, has} = readArguments(words.filter(Boolean), scripts);
    const isInPlace = has('--in-place') || words.some(word => /^-[0-9aElnprsuwz]{0,9}i/.test(word));
    return isInPlace ? {writes: operands.slice(has(scripts) ? 0 : 1)} : {};
  };
}

function nameDownloads(operands: string[], folder = '.'): string[] {
  return operands.filter(word => word.includes('/')).map(url => `${folder.slice(0, 200)}/${baseName(url)}`);
}

function curl(words: string[]): Effects {
  const {operands, has, value} = readArguments(words, '-o --output --output-dir -X -H -d -u -A -F -T -w');
  const named = has('-O --remote-name') ? nameDownloads(operands, value('--output-dir')) : [];
  return {downloads: true, writes: [value('-o --output'), ...named]};
}

function wget(words: string[]): Effects {
  const {operands, value} = readArguments(words, '-O --output-document -P --directory-prefix');
  const file = value('-O --output-document');
  return {downloads: true, writes: file ? [file] : nameDownloads(operands, value('-P --directory-prefix'))};
}

function tar([first = '', ...rest]: string[]): Effects {
  const {has, value} = readArguments([first.replace(/^(?!-)/, '-'), ...rest], '-f --file -C --directory');
  if (has('-x --extract')) return {writes: [value('-C --directory') ?? '.']};
  return has('-c --create -r -u') ? {writes: [value('-f --file')]} : {};
}

function unzip(words: string[]): Effects {
  const {has, value} = readArguments(words, '-d');
  return has('-l -p -t') ? {} : {writes: [value('-d') ?? '.']};
}

function packageManager(words: string[]): Effects {
  const {operands, has, value} = readArguments(words, '--prefix -C --cwd');
  if (/^(exec|dlx)$/.test(operands[0] ?? '')) return {starts: [words.slice(words.indexOf(operands[0] ?? '') + 1)]};
  if (!/^(i|ci|install|add|remove|rm|uninstall|update)$/.test(operands[0] ?? '')) return {};
  return {writes: [has('-g --global') ? elsewhere : (value('--prefix -C --cwd') ?? '.')]};
}

/** A tool whose first few operands name what it does, as in `docker volume rm`. */
function remoteTool(words: string[]): Effects {
  const verbs = readArguments(words, '-n --namespace --context --profile --region -f --file').operands.slice(0, 3);
  const verb = verbs.find(word => /^(rm|rmi|rb|prune|destroy|uninstall|delete(-.*)?|run|exec|create)$/.test(word));
  return {deletes: verb !== undefined && !/^(run|exec|create)$/.test(verb)};
}

const programs = byName<Rule>({
  git,
  'rm rmdir unlink shred trash trash-put rimraf': remove,
  dropdb: () => ({deletes: true}),
  'docker podman kubectl helm terraform gh aws gcloud az': remoteTool,
  tee: changer(),
  'touch mkdir mkfifo truncate': changer('-r --reference -d -t -m -s'),
  'chmod chown chgrp': changer('', 1),
  'cp ln install': copier('-t -m -o -g -S'),
  'rsync scp': copier('-e --exclude --include'),
  mv: copier('-t -S', true),
  'sed gsed': editor('-e -f --expression --file'),
  'perl ruby': editor('-e -E'),
  dd: words => ({writes: words.filter(word => word.startsWith('of=')).map(word => word.slice(3))}),
  sort: words => ({writes: [readArguments(words, '-o --output').value('-o --output')]}),
  'npm pnpm yarn bun': packageManager,
  curl,
  wget,
  tar,
  unzip,
});

/** Nothing is known of a program that has no rule. */
export function findEffects(program: string, words: string[]): Effects {
  const name = baseName(program).replace(/^python[\d.]{0,8}$/, 'python');
  return {...launchers.get(name)?.(words), ...programs.get(name)?.(words)};
}
