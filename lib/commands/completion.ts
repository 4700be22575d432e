import path from 'node:path';
import {Problem} from '../basics/errors';
import {type Command, type CommandGroup, defineCommand, nameOf} from './support/command';

/** What may follow each run of command words. */
function listChoices(entries: (Command | CommandGroup)[], parent = ''): [path: string, words: string][] {
  const nested = entries.flatMap((entry): [string, string][] => {
    const own = `${parent} ${nameOf(entry)}`.trim();
    if ('commands' in entry) return listChoices(entry.commands, own);
    const flags = Object.entries(entry.flags ?? {}).filter(([, {hidden}]) => !hidden);
    return [[own, [...flags.map(([name]) => `--${name}`), '--help'].join(' ')]];
  });
  return [...nested, [parent, entries.map(nameOf).join(' ')]];
}

function bash(choices: [string, string][]): string[] {
  const cases = choices.map(([words, next]) => `    "${words && `${words} `}"*) choices="${next}" ;;`);
  return [
    '_ainb() {',
    '  local choices',
    '  case "${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} " in',
    ...cases,
    '  esac',
    '  COMPREPLY=($(compgen -W "$choices" -- "${COMP_WORDS[$COMP_CWORD]}"))',
    '}',
    'complete -o default -F _ainb ainb',
  ];
}

function zsh(choices: [string, string][]): string[] {
  const cases = choices.map(([words, next]) => `    "${words && `${words} `}"*) compadd -- ${next} ;;`);
  return ['_ainb() {', '  case "${words[2,CURRENT-1]} " in', ...cases, '  esac', '}', 'compdef _ainb ainb'];
}

function fish(choices: [string, string][]): string[] {
  const cases = choices.map(
    ([words, next]) => `    case "ainb ${words && `${words} `}*"; string split ' ' -- '${next}'`,
  );
  return [
    'function __ainb',
    '  switch (string join " " -- ainb (commandline -opc)[2..] "")',
    ...cases,
    '  end',
    'end',
    "complete -c ainb -f -a '(__ainb)'",
  ];
}

const shells = new Map(Object.entries({bash, zsh, fish}));

/** `listCommands` returns every command, this one included. */
export function createCompletion(listCommands: () => Promise<(Command | CommandGroup)[]>): Command {
  return defineCommand({
    usage: 'completion [shell]',
    summary: 'Print the completion script for bash, zsh or fish (default: your shell)',
    examples: [
      ['eval "$(ainb completion bash)"', 'In ~/.bashrc; with zsh, in ~/.zshrc after compinit'],
      ['ainb completion fish | source', 'In config.fish'],
    ],
    async run([given]) {
      const script = given ? shells.get(given) : (shells.get(path.basename(process.env.SHELL ?? '')) ?? bash);
      if (!script) throw new Problem(`There is no completion for ${given}.`, 'Choose bash, zsh or fish.', 2);
      process.stdout.write(`${script(listChoices(await listCommands())).join('\n')}\n`);
    },
  });
}
