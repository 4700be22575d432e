// Splits a shell command line into commands and words, in one pass. It accepts any text, also what a shell would refuse.
import {unknown} from './paths';

/** `text` is without its quotes. `inner` has the commands that are substituted into it. */
export type Word = {text: string; inner: Script};
/** For a here-document, `target` is its body. */
export type Redirection = {operator: string; target: Word};
export type Command = {words: Word[]; redirections: Redirection[]; group?: Script; isSubshell?: boolean};
/** A list of pipelines. */
export type Script = Command[][];

type HereDocument = {redirection: Redirection; isLiteral: boolean};

/** Brackets that lie deeper only separate commands. */
const deepest = 40;

const blanks = /(?:[ \t\r]|\\\n){1,999}|#[^\n]*/y;
const separator = /&&|\|\||\|&?|[;&\n()]/y;
const redirection = /\d{0,4}(?:<<<|<<-?|<>|<&|>>|>&|>\||[<>](?!\())|&>>?/y;
const arithmetic = /\$?\(\((?:[^()`]|(?<!\$)\([^()`]{0,200}\)){0,200}\)\)/y;
const variable = /\$(?:\w+|\{\w+(?::?[-?=][^}$`]{0,200})?\}|[@*#?!$])/y;
const keyword = /(?:if|then|elif|else|while|until|do|!|function +[\w-]+)(?=\s)/y;
const plain = /[^\s;&|()<>'"\\$`]+/y;
const plainInQuotes = /[^"\\$`]+/y;

const knownVariables = new Map([
  ['PWD', '.'],
  ['TMPDIR', '/tmp'],
]);

const emptyWord = (): Word => ({text: '', inner: []});
const emptyCommand = (): Command => ({words: [], redirections: []});

class Parser {
  readonly #text: string;
  readonly #home: string;
  #depth: number;
  #at = 0;
  #hereDocuments: HereDocument[] = [];

  constructor(text: string, home: string, depth: number) {
    this.#text = text;
    this.#home = home;
    this.#depth = depth;
  }

  /** Reads up to `closer`, or to the end. */
  script(closer = ''): Script {
    const script: Script = [];
    let pipeline: Command[] = [];
    let command = emptyCommand();
    const end = (isPiped: boolean): void => {
      const isEmpty = command.words.length + command.redirections.length === 0 && !command.group;
      // A pipeline goes on after a line that ends in `|`.
      if (isEmpty) return;
      pipeline.push(command);
      command = emptyCommand();
      if (isPiped) return;
      script.push(pipeline);
      pipeline = [];
    };
    this.#depth++;
    while (this.#at < this.#text.length) {
      const isFirst = command.words.length === 0;
      if (this.#take(blanks) || (isFirst && this.#take(keyword))) continue;
      if (isFirst && closer === '}' && this.#take(/\}/y)) break;
      if (this.#take(arithmetic)) command.words.push({text: unknown, inner: []});
      else if (isFirst && this.#take(/\{(?=\s)/y)) {
        end(false);
        if (this.#depth < deepest) command.group = this.script('}');
      } else if (!this.#redirect(command)) {
        const mark = this.#take(separator);
        if (mark === '') command.words.push(this.#word());
        else if (mark === ')' && closer === ')') break;
        // What came before is a pattern of `case`, or the name of a function.
        else if (mark === ')' ? this.#depth < deepest : mark === '(' && this.#take(/\)/y)) {
          pipeline = [];
          command = emptyCommand();
        } else if (mark === '(' && this.#depth < deepest) {
          end(false);
          command = {...command, group: this.script(')'), isSubshell: true};
        } else end(mark === '|' || mark === '|&');
        if (mark === '\n') this.#readHereDocuments();
      }
    }
    this.#depth--;
    end(false);
    return pipeline.length > 0 ? [...script, pipeline] : script;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += taken.length;
    return taken;
  }

  /** The text before the next `mark`, which is skipped too. */
  #takeUpTo(mark: string, hasEscapes = false): string {
    const start = this.#at;
    while (this.#at < this.#text.length && this.#text[this.#at] !== mark)
      this.#at += hasEscapes && this.#text[this.#at] === '\\' ? 2 : 1;
    return this.#text.slice(start, this.#at++);
  }

  #redirect(command: Command): boolean {
    const operator = this.#take(redirection).replace(/^\d+/, '');
    if (operator === '') return false;
    this.#take(/[ \t]+/y);
    const start = this.#at;
    const added = {operator, target: this.#word()};
    command.redirections.push(added);
    if (operator === '<<' || operator === '<<-')
      this.#hereDocuments.push({redirection: added, isLiteral: /['"\\]/.test(this.#text.slice(start, this.#at))});
    return true;
  }

  #readHereDocuments(): void {
    for (const {redirection, isLiteral} of this.#hereDocuments.splice(0)) {
      let text = '';
      while (this.#at < this.#text.length) {
        const line = this.#takeUpTo('\n');
        if ((redirection.operator === '<<-' ? line.replace(/^\t+/, '') : line) === redirection.target.text) break;
        text += `${line}\n`;
      }
      const isExpanded = !isLiteral && this.#depth < deepest;
      redirection.target = isExpanded ? this.#nested(text).#quoted(emptyWord(), '') : {text, inner: []};
    }
  }

  /** Each level reads its text again, so few are allowed. */
  #nested(text: string): Parser {
    return new Parser(text, this.#home, this.#depth + deepest / 4);
  }

  #word(): Word {
    const word = emptyWord();
    const tilde = this.#take(/(?:\w{1,40}=)?~[\w-]{0,40}(?![^\s/;&|)])/y);
    word.text = tilde.replace(/~(.*)/, (_, user) => (user ? `/~${user}` : this.#home));
    if (this.#take(/[<>](?=\()/y)) this.#substitute(word);
    for (;;) {
      word.text += this.#take(plain);
      const next = this.#text[this.#at];
      // The elements of an array are words, and not a command.
      if (next === '(' && this.#text[this.#at - 1] === '=' && this.#take(/\([^()`]*\)/y)) continue;
      if (next === undefined || ' \t\r\n;&|()<>'.includes(next)) return word;
      if (this.#take(/'/y)) word.text += this.#takeUpTo("'");
      else if (this.#take(/\$'/y)) word.text += this.#takeUpTo("'", true).replaceAll('\\n', '\n');
      else if (this.#take(/"/y)) this.#quoted(word, '"');
      else if (next === '\\') word.text += this.#take(/\\.?/sy).slice(1).replace('\n', '');
      else this.#expand(word);
    }
  }

  #quoted(word: Word, closer: string): Word {
    for (;;) {
      word.text += this.#take(plainInQuotes);
      if (this.#at >= this.#text.length || (closer !== '' && this.#take(/"/y))) return word;
      const escaped = this.#take(/\\["\\$`\n]/y);
      if (escaped) word.text += escaped.slice(1).replace('\n', '');
      else this.#expand(word);
    }
  }

  /** Takes one expansion, or else one character as it is. */
  #expand(word: Word): void {
    const name = this.#take(variable);
    const bare = /\w+/.exec(name)?.[0] ?? '';
    if (name) word.text += bare === 'HOME' ? this.#home : (knownVariables.get(bare) ?? unknown);
    else if (this.#take(arithmetic)) word.text += unknown;
    else if (this.#take(/\$(?=\()/y)) this.#substitute(word);
    else if (this.#take(/`/y)) {
      const text = this.#takeUpTo('`', true).replace(/\\([`\\$])/g, '$1');
      if (this.#depth < deepest) for (const pipeline of this.#nested(text).script()) word.inner.push(pipeline);
      word.text += unknown;
    } else word.text += this.#take(/\$(?=\{)/y) ? unknown : this.#text.charAt(this.#at++);
  }

  #substitute(word: Word): void {
    word.text += unknown;
    if (this.#depth >= deepest) return;
    this.#at++;
    for (const pipeline of this.script(')')) word.inner.push(pipeline);
  }
}

/** `home` takes the place of `~` and `$HOME`. */
export function parseShell(text: string, home: string): Script {
  return new Parser(text, home, 0).script();
}
