// A command's last argument may be many words. The parser would take a flag out from among them, and join the rest.
import type {Options} from 'yargs';
import {Problem} from '../../basics/errors';
import type {Command} from './command';

// No argument can hold a NUL.
const textMark = '\0';

const flagsOfAll: Record<string, Options> = {help: {type: 'boolean'}, h: {type: 'boolean'}, version: {type: 'boolean'}};

const remedies = {
  text: 'Quote the text, or put `--` before it. Flags go before or after all of it.',
  command: 'Put `--` before the command.',
};

/** Text such as "- first point" starts like a flag, but no flag has a space in its name. */
export function protectText(word: string): string {
  return /^-[^=]*\s/.test(word) ? textMark + word : word;
}

export function restoreText(word: string): string {
  return word.replace(textMark, '');
}

/** To the parser, a negative number is a word, and so are three dashes or more. */
function isFlag(word: string): boolean {
  return /^-./s.test(word) && !/^-(\d+(\.\d+)?|\.\d+)$|^---+(=|$)/.test(word);
}

function findFlag(command: Command, word: string): Options | undefined {
  const flags = new Map(Object.entries({...flagsOfAll, ...command.flags}));
  const name = word === '-h' ? 'h' : (/^--([^=]+)/.exec(word)?.[1] ?? '');
  return flags.get(name) ?? (flags.has(name.replace(/^no-/, '')) ? {type: 'boolean'} : undefined);
}

function takesAsValue({type, requiresArg}: Options, next: string): boolean {
  return type !== 'boolean' && (!!requiresArg || (!isFlag(next) && !/^-(-|$)/.test(next)));
}

/**
 * Returns the arguments for the parser, and throws if it would drop a word of the command's text. `path` is the command's
 * name, after its group's. The arguments have been through `protectText`.
 */
export function keepTextWhole(command: Command, path: string[], args: string[]): string[] {
  if (!command.endsIn) return args;
  const {endsIn, usage} = command;
  const wordsBefore = path.length + usage.split(' ').filter(word => /^[<[]/.test(word)).length - 1;
  const inTheMiddle = (flag: string): Problem =>
    new Problem(`${flag} is in the middle of the ${endsIn}, so nothing was done.`, remedies[endsIn], 2);
  const kept = [...args];
  let words = 0;
  let flagAfterText = '';
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    const hasBegun = words > wordsBefore;
    if (word === '--' && hasBegun) throw inTheMiddle(word);
    if (word === '--') break;
    if (!isFlag(word)) {
      if (flagAfterText) throw inTheMiddle(flagAfterText);
      // The parser would take these for the value of a switch before them.
      if (word === 'true' || word === 'false') kept[index] = textMark + word;
      words++;
      continue;
    }
    const flag = findFlag(command, word);
    if (!flag)
      throw new Problem(
        `${path.join(' ')} has no flag ${word}, so nothing was done.`,
        `If it is part of the ${endsIn}, put \`--\` before all of that. Otherwise see \`ainb ${path.join(' ')} --help\`.`,
        2,
      );
    if (hasBegun) flagAfterText ||= word;
    if (!word.includes('=') && takesAsValue(flag, args[index + 1] ?? '')) index++;
  }
  return kept;
}
