// git as the user runs it: in their environment, with their hooks and signing, on their terminal.
import {type StdioOptions, spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {excerpt, pasteable} from '../../basics/text';
import {findMainFolder} from '../../git/checkout';
import {joinNames, type Name, splitNames} from '../../git/names';
import {findProgram} from '../../system/files';

type RunOptions = {
  input?: Buffer;
  env?: NodeJS.ProcessEnv;
  /** It runs to its end even if this process is killed, or its terminal closes. It can then ask nothing. */
  isUnstoppable?: boolean;
};

export type GitResult = {code: number; stdout: Buffer; stderr: string};

/** A command that runs inside a git hook or an alias has these, and they would turn git to that repository. */
const repositoryVariables = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

export const listedInInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** The options for a command that reads these names. */
export function listing(names: Name[]): RunOptions {
  return {input: joinNames(names), env: {GIT_LITERAL_PATHSPECS: '1'}};
}

export class UserGit {
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  #flags: string[] = [];

  /** A tool such as husky keeps its hooks in an ignored folder, which a worktree may lack. The main checkout's then run. */
  static async open(top: string, env: NodeJS.ProcessEnv): Promise<UserGit> {
    const git = new UserGit(top, env);
    const hooks = (await git.try(['config', '--type=path', 'core.hooksPath'])).stdout.toString().trim();
    const [own = '', main = ''] = [top, findMainFolder(top)].map(folder => path.resolve(folder, hooks));
    if (!fs.existsSync(own) && fs.existsSync(main)) git.#flags = ['-c', `core.hooksPath=${main}`];
    return git;
  }

  private constructor(folder: string, env: NodeJS.ProcessEnv) {
    this.#folder = folder;
    this.#env = Object.fromEntries(Object.entries(env).filter(([name]) => !repositoryVariables.includes(name)));
  }

  in(folder: string): UserGit {
    return new UserGit(folder, this.#env);
  }

  /** For a command whose output is ours to read. It does not throw if the command fails. */
  try(args: string[], options: RunOptions = {}): Promise<GitResult> {
    return this.#run(args, [options.input ? 'pipe' : 'inherit', 'pipe', 'pipe'], options);
  }

  async read(args: string[], options: RunOptions = {}): Promise<string> {
    return (await this.#succeed(args, options)).toString().replace(/\n$/, '');
  }

  /** For a command that prints a list with `-z`. */
  async list(args: string[], options: RunOptions = {}): Promise<Name[]> {
    return splitNames(await this.#succeed(args, options));
  }

  /** For a command that runs hooks, or may ask something. All that it prints goes to stderr. Returns false if it fails. */
  async show(args: string[], options: RunOptions = {}): Promise<boolean> {
    return (await this.#run(args, ['inherit', 2, 2], options)).code === 0;
  }

  /** As `show`, for a command that prints a remote's words. Those are shown as text, and returned. */
  showAndKeep(args: string[]): Promise<GitResult> {
    return this.#run(args, ['inherit', 'pipe', 'pipe'], {}, text => process.stderr.write(pasteable(text)));
  }

  async #succeed(args: string[], options: RunOptions): Promise<Buffer> {
    const {code, stdout, stderr} = await this.try(args, options);
    if (code !== 0) throw new Problem(`git ${args[0]} failed: ${excerpt(stderr, 500) || `exit status ${code}`}`);
    return stdout;
  }

  #run(
    args: string[],
    stdio: StdioOptions,
    options: RunOptions,
    onStderr?: (text: string) => void,
  ): Promise<GitResult> {
    const program = findProgram('git', this.#env.PATH ?? '');
    if (!program) throw new Problem('git is not installed, or is not on your PATH.');
    const env = {...this.#env, PWD: this.#folder, ...options.env};
    const child = spawn(program, [...this.#flags, ...args], {
      cwd: this.#folder,
      env,
      stdio,
      detached: !!options.isUnstoppable,
    });
    const chunks: Buffer[] = [];
    let stderr = '';
    // If git stops reading, its exit code says why.
    child.stdin?.on('error', () => {}).end(options.input);
    child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr += text;
      onStderr?.(text);
    });
    return new Promise((resolve, reject) => {
      child
        .on('error', reject)
        .on('close', code => resolve({code: code ?? 128, stdout: Buffer.concat(chunks), stderr}));
    });
  }
}
