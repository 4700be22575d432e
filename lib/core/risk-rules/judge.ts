// Follows what a request would do, and collects its marks. It is a heuristic that reads text, and not a sandbox.
import {listPatched} from '../patch';
import {type Acts, type Risk, risks} from '../risks';
import {baseName, isOutside, resolvePath, unknown} from './paths';
import {findEffects} from './programs';
import {type Command, parseShell, type Script} from './syntax';

/** Absolute paths; any may be empty if it is not known. `folder` is where the request starts. */
export type Surroundings = {folder: string; project: string; home: string};

/** What one command hands to the next. `text` is known only where the command line spells it out. */
type Stream = {isDownload: boolean; text: string};
/** `cd` changes it, so a subshell gets a copy. */
type Shell = {folder: string; earlier: string; depth: number};

const nothing: Stream = {isDownload: false, text: ''};
const deepest = 16;
/** The most characters that are read, with those of scripts within scripts. A stored request has at most half of this. */
const mostRead = 512 * 1024;

/** A word that stands for a download's content, as `$(curl …)` and `<(curl …)` do, ends in this. */
const downloaded = `${unknown}\u0001`;

class Judge {
  readonly found = new Set<Risk>();
  readonly #project: string;
  readonly #home: string;
  readonly #savedDownloads = new Set<string>();
  #left = mostRead;

  constructor({project, home}: Surroundings) {
    this.#project = resolvePath('', project);
    this.#home = home || '/~';
  }

  /** The path of a file tool, in which no shell has expanded `~`. */
  locate(folder: string, file: string): string {
    return resolvePath(
      folder,
      file.replace(/^~(?=\/|$)/, () => this.#home),
    );
  }

  write(path: string, isDownload = false): void {
    if (isOutside(this.#project, path)) this.found.add('outside-project');
    if (isDownload && path !== '' && !path.startsWith('/dev/')) this.#savedDownloads.add(path);
  }

  patch(patch: string, folder: string): void {
    for (const {verb, file} of listPatched(patch)) {
      if (verb === 'Delete File') this.found.add('deletes');
      this.write(this.locate(folder, file));
    }
  }

  code(text: string, shell: Shell, input = nothing): Stream {
    const read = text.slice(0, Math.max(0, this.#left));
    this.#left -= read.length;
    return this.#script(parseShell(read, this.#home), shell, input);
  }

  #script(script: Script, shell: Shell, input: Stream): Stream {
    let isDownload = false;
    let output = nothing;
    for (const pipeline of script) {
      output = input;
      for (const command of pipeline) output = this.#command(command, pipeline.length > 1 ? {...shell} : shell, output);
      isDownload ||= output.isDownload;
    }
    return {...output, isDownload};
  }

  #command({words, redirections, group, isSubshell}: Command, shell: Shell, piped: Stream): Stream {
    const {folder} = shell;
    const expand = ({text, inner}: Command['words'][number]): string =>
      inner.length > 0 && this.#script(inner, {...shell}, nothing).isDownload ? text + downloaded : text;
    const written: string[] = [];
    let input = piped;
    for (const {operator, target} of redirections) {
      const text = expand(target);
      if (operator.startsWith('<<')) input = {isDownload: text.endsWith(downloaded), text};
      else if (operator === '<') input = {isDownload: this.#isDownload(folder, text), text: ''};
      else if (!operator.endsWith('&') || !/^(\d+|-)$/.test(text)) written.push(text);
    }
    const fromGroup = group && this.#script(group, isSubshell ? {...shell} : shell, input);
    const output = this.#run(words.map(expand), shell, fromGroup ?? input);
    for (const file of written) this.write(resolvePath(folder, file), output.isDownload);
    return output;
  }

  #isDownload(folder: string, file: string): boolean {
    return (
      file.endsWith(downloaded) ||
      (this.#savedDownloads.size > 0 && this.#savedDownloads.has(resolvePath(folder, file)))
    );
  }

  #run(all: string[], shell: Shell, input: Stream): Stream {
    const start = all.findIndex(word => !/^\w+\+?=/.test(word));
    const program = all[start];
    if (program === undefined || shell.depth > deepest) return input;
    const words = all.slice(start + 1);
    if (/[/\0]/.test(program) && this.#isDownload(shell.folder, program)) this.found.add('runs-download');
    const name = baseName(program);
    if (name === 'cd' || name === 'pushd' || name === 'popd') this.#move(shell, name === 'popd' ? ['-'] : words);
    else if (name === 'apply_patch') this.patch(this.#afford(words[0] ?? input.text), shell.folder);
    else if (name === 'echo' || name === 'printf') {
      const text = words.filter(word => !/^(-[neE]+|%s(\\n)?)$/.test(word)).join(' ');
      return {isDownload: text.includes(downloaded), text: text.replaceAll('\\n', '\n')};
    } else {
      const isDownload = this.#start(program, words, shell, input) || input.isDownload;
      if (name !== 'cat') return {isDownload, text: name === 'tee' ? input.text : ''};
      return {isDownload: isDownload || words.some(file => this.#isDownload(shell.folder, file)), text: input.text};
    }
    return nothing;
  }

  /** Empty once too much has been read. */
  #afford(text: string): string {
    this.#left -= text.length;
    return this.#left < 0 ? '' : text;
  }

  #move(shell: Shell, words: string[]): void {
    const target = words.find(word => !/^-[-LP]$/.test(word)) ?? this.#home;
    const {folder, earlier} = shell;
    shell.folder = target === '-' ? earlier : resolvePath(folder, target);
    shell.earlier = folder;
  }

  /** Returns true if the program, or one that it starts, downloads. */
  #start(program: string, words: string[], outer: Shell, input: Stream): boolean {
    const {writes = [], starts = [], code, codeFile, downloads = false, ...effects} = findEffects(program, words);
    const folder = effects.folder === undefined ? outer.folder : resolvePath(outer.folder, effects.folder);
    const shell = {...outer, folder, depth: outer.depth + 1};
    if (effects.deletes) this.found.add('deletes');
    if (effects.forcesPush) this.found.add('force-push');
    if (effects.isRoot) this.found.add('sudo');
    const savesDownload = downloads || (input.isDownload && baseName(program) === 'tee');
    for (const file of writes) if (file && file !== '-') this.write(resolvePath(folder, file), savesDownload);

    const readsInput = codeFile === '-' || codeFile === '/dev/stdin';
    const isFetched = readsInput ? input.isDownload : !!codeFile && this.#isDownload(folder, codeFile);
    if (isFetched || code?.includes(downloaded)) this.found.add('runs-download');
    const text = effects.isShell && (readsInput ? input.text : code);
    const outputs = text ? [this.code(text, {...shell}, readsInput ? nothing : input)] : [];
    for (const started of starts) {
      this.#left -= started.length;
      if (this.#left >= 0) outputs.push(this.#run(started, {...shell}, input));
    }
    return downloads || outputs.some(({isDownload}) => isDownload);
  }
}

export function findRisks(acts: Acts, surroundings: Surroundings): Risk[] {
  const judge = new Judge(surroundings);
  const folder = judge.locate(resolvePath('', surroundings.folder), acts.folder ?? '');
  if (acts.deletes) judge.found.add('deletes');
  for (const file of acts.writes ?? []) judge.write(judge.locate(folder, file));
  judge.patch(acts.patch ?? '', folder);
  judge.code(acts.command ?? '', {folder, earlier: '', depth: 0});
  return risks.filter(risk => judge.found.has(risk));
}
