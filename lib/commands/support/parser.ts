import yargs, {type Argv} from 'yargs';
import {Problem} from '../../basics/errors';
import {nearMatches} from '../../basics/text';
import {build} from '../../system/build';
import {loadCommands} from '..';
import {type Command, type CommandGroup, nameOf} from './command';
import {keepTextWhole, protectText, restoreText} from './free-text';

function usageProblem(cause: string, path: string[]): Problem {
  return new Problem(cause, `See \`${['ainb', ...path].join(' ')} --help\`.`, 2);
}

function checkWords(command: Command, words: string[], path: string[]): void {
  const expected = command.usage.split(' ').filter(word => /^[<[]/.test(word));
  const missing = expected.filter(word => word.startsWith('<'))[words.length];
  if (missing) throw usageProblem(`${path.join(' ')} needs ${missing}.`, path);
  const extra = words[expected.length];
  if (extra !== undefined && !command.usage.includes('…'))
    throw usageProblem(`${path.join(' ')} does not take "${extra}".`, path);
}

function unknownCommand(entries: (Command | CommandGroup)[], word: unknown, path: string[]): Problem {
  const names = entries.map(nameOf);
  if (word === undefined) return usageProblem(`Give a command: ${names.join(', ')}.`, path);
  const [near] = nearMatches(String(word), names);
  return usageProblem(
    `There is no command "${[...path, word].join(' ')}".${near ? ` Did you mean ${near}?` : ''}`,
    path,
  );
}

function addCommands(
  parser: Argv,
  entries: (Command | CommandGroup)[],
  parents: string[],
  choose: (run: () => unknown) => void,
): Argv {
  for (const entry of entries) {
    const path = [...parents, nameOf(entry)];
    const describe = (inner: Argv): Argv => {
      inner.usage(`${['ainb', ...parents, entry.usage].join(' ')}\n\n${entry.summary}`);
      if ('commands' in entry) return addCommands(inner, entry.commands, path, choose);
      return inner
        .options(entry.flags ?? {})
        .example(entry.examples.map(([line, purpose]) => [`${line}   # ${purpose}`]));
    };
    parser.command(nameOf(entry), entry.summary, describe, flags => {
      // Words are taken as they are: yargs would turn them into numbers, and lose those after `--`.
      const words = flags._.slice(path.length).map(word => restoreText(String(word)));
      choose(() => {
        if ('commands' in entry) throw unknownCommand(entry.commands, words[0], path);
        checkWords(entry, words, path);
        return entry.run(words, flags);
      });
    });
  }
  return parser;
}

/** The parser acts on `--help` as it reads, so the text of the command that is named is checked first. */
function prepareArguments(entries: (Command | CommandGroup)[], args: string[], parents: string[] = []): string[] {
  const [entry] = args.flatMap(word => entries.filter(each => nameOf(each) === word));
  if (!entry) return args;
  const path = [...parents, nameOf(entry)];
  return 'commands' in entry ? prepareArguments(entry.commands, args, path) : keepTextWhole(entry, path, args);
}

export async function runCommandLine(args: string[]): Promise<void> {
  return runAmong(await loadCommands(args[0]), args);
}

export async function runAmong(commands: (Command | CommandGroup)[], args: string[]): Promise<void> {
  let chosen: (() => unknown) | undefined;
  const parser = yargs(prepareArguments(commands, args.map(protectText)), '/')
    .scriptName('ainb')
    .usage('ainb <command>\n\nA tmux inbox for people who run many coding agents at once.')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'duplicate-arguments-array': false,
      'dot-notation': false,
      'camel-case-expansion': false,
    })
    .detectLocale(false)
    .version(build.version)
    .alias('help', 'h')
    .wrap(Math.min(110, process.stdout.columns || 110))
    .example([
      ['ainb setup         # Connect your agents and start the daemon'],
      ['ainb jump --help   # Show the flags and examples of one command'],
    ])
    .strictOptions()
    .fail(message => {
      throw usageProblem(
        message,
        args.slice(0, 1).filter(word => !word.startsWith('-')),
      );
    });
  // yargs takes a last word of "help" for the flag, even in the text of a note.
  if (args.length > 1 && args.at(-1) === 'help') parser.help(false);
  const flags = await addCommands(parser, commands, [], run => {
    chosen = run;
  }).parseAsync();
  if (!chosen) throw unknownCommand(commands, flags._[0], []);
  await chosen();
}
