// What git's commands delete, force and write.
import {type Arguments, readArguments} from './arguments';
import {byName, type Effects, elsewhere} from './effects';

const valued = '-m --message -o --push-option -e --exclude -b --branch --depth --source';
const here = ['.'];

function push({has, operands}: Arguments): Effects {
  if (has('-n --dry-run')) return {};
  return {
    forcesPush: has('-f --force --force-with-lease --mirror') || operands.some(ref => ref.startsWith('+')),
    deletes: has('-d --delete --prune --mirror') || operands.some(ref => /^\+?:./.test(ref)),
  };
}

function deleting(deletes: boolean): Effects {
  return deletes ? {deletes, writes: here} : {};
}

function changing(deletes: boolean): Effects {
  return {deletes, writes: here};
}

const commands = byName<(given: Arguments) => Effects>({
  push,
  clean: ({has}) => deleting(!has('-n --dry-run')),
  'branch tag update-ref': ({has}) => deleting(has('-d -D --delete')),
  'reflog remote': ({operands: [verb = '']}) => deleting(/^(expire|delete|remove|rm)$/.test(verb)),
  rm: ({has}) => changing(!has('--cached -n --dry-run')),
  reset: ({has}) => changing(has('--hard')),
  restore: ({has}) => changing(!has('-S --staged') || has('-W --worktree')),
  'checkout switch': ({has, operands}) => changing(has('-- -f --force --discard-changes') || operands.includes('.')),
  stash: ({operands: [verb = '']}) => (/^(list|show)$/.test(verb) ? {} : changing(/^(drop|clear)$/.test(verb))),
  worktree: ({operands: [verb, folder]}) => ({deletes: verb === 'remove', writes: [folder]}),
  clone: ({operands: [, folder = '.']}) => ({writes: [folder]}),
  init: ({operands: [folder = '.']}) => ({writes: [folder]}),
  config: ({has, operands}) => {
    const isChange = has('--unset --unset-all') || (operands.length > 1 && operands[0] !== 'get');
    return isChange ? {writes: has('--global --system') ? [elsewhere] : here} : {};
  },
  'add am apply cherry-pick commit merge mv pull rebase revert': () => changing(false),
});

export function git(words: string[]): Effects {
  const {operands, value} = readArguments(words, '-C -c --git-dir --work-tree --namespace', true);
  const given = readArguments(operands.slice(1), valued);
  if (given.has('-h --help')) return {};
  return {...commands.get(operands[0] ?? '')?.(given), folder: value('--work-tree -C')};
}
