// Code as cells. It is laid out with no colour, and each span says where it comes from, so that
// runtime/colours.ts can colour it later without moving a character.
import {visible} from '../../basics/text';
import {type Line, type Source, textOf, wrap} from './cells';

/** highlight.js takes most extensions as the names of their languages. These are the others. */
const languageOf: Record<string, string> = {
  vue: 'xml',
  svelte: 'xml',
  tf: 'ini',
  tfvars: 'ini',
  conf: 'ini',
  env: 'ini',
  pyi: 'python',
  gradle: 'java',
  shell: 'bash',
  fish: 'bash',
  gemfile: 'ruby',
  rakefile: 'ruby',
  dockerfile: 'bash',
  jsonl: 'json',
};

/** `name` is a file's path, or the word after a code fence. */
export function createSource(name: string, lines: string[]): Source {
  const ending = /[^./]*$/.exec(name.slice(-40).toLowerCase())?.[0] ?? '';
  const language = Object.hasOwn(languageOf, ending) ? (languageOf[ending] ?? '') : ending;
  return {language, text: visible(lines.join('\n'))};
}

/** The source's lines, each as one span. */
export function linesOf(source: Source): Line[] {
  let next = 0;
  return source.text.split('\n').map(text => {
    const at = next;
    next += text.length + 1;
    return [{text, style: '', code: {source, at}}];
  });
}

/** As `wrap`, for one of `linesOf`. */
export function wrapCode([part]: Line, width: number, style = ''): Line[] {
  let offset = 0;
  return wrap(part?.text ?? '', width).map(line => {
    const text = textOf(line);
    const code = part?.code && {source: part.code.source, at: part.code.at + offset};
    offset += text.length;
    return [{text, style, ...(code && {code})}];
  });
}
