import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import {codeOf} from '../basics/errors';
import {createId} from '../system/ids';
import {expandHome, paths} from '../system/paths';
import {type Name, quoteName, splitNames, toName} from './names';
import {hashOf, type Repository} from './repository';
import {type GitOptions, type GitOutput, runGit} from './run';

/** A larger file is listed, but is neither read nor copied. */
export const largestFileBytes = 2 * 1024 * 1024;

/** The most that is read of a list of all tracked files. */
export const mostListingBytes = 256 * 1024 * 1024;

/** The only settings that are taken over. They say what the working files mean, and none names a program. */
const carriedSettings = [
  ...['autocrlf', 'eol', 'checkroundtripencoding', 'filemode', 'symlinks', 'ignorecase', 'precomposeunicode'],
  ...['trustctime', 'checkstat', 'sparsecheckout', 'sparsecheckoutcone'],
]
  .map(name => `core.${name}`)
  .concat('sparse.expectfilesoutsideofpatterns', 'merge.renames', 'merge.directoryrenames');

function settingsFor({config}: Repository): string[] {
  const userFolder = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git');
  const userFile = (name: string, usual: string): string =>
    expandHome(config.get(`core.${name}`) ?? path.join(userFolder, usual));
  return [
    ...carriedSettings.flatMap(name => (config.has(name) ? `${name}=${config.get(name)}` : [])),
    `core.excludesfile=${userFile('excludesfile', 'ignore')}`,
    `core.attributesfile=${userFile('attributesfile', 'attributes')}`,
    `core.bigfilethreshold=${largestFileBytes}`,
    'core.safecrlf=false',
  ].flatMap(setting => ['-c', setting]);
}

/** Git rereads a file that is as new as the index, since it may have changed unseen. So a copy must not look newer. */
async function copyIfThere(from: string, to: string): Promise<void> {
  try {
    const stats = await fs.stat(from);
    if (!stats.isFile()) return;
    await fs.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
    await fs.chmod(to, 0o600);
    const seconds = Math.floor(stats.mtimeMs / 1000);
    await fs.utimes(to, seconds, seconds);
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR'].includes(codeOf(error))) throw error;
  }
}

/**
 * A git folder of our own over the user's working files, with a copy of the index. Git then reads neither the
 * repository's config nor the user's, so it knows of no filter, hook or diff program, and writes only here.
 */
export class Shadow {
  readonly repository: Repository;
  /** When the index that was copied had been written; 0 if there was none. */
  readonly indexWrittenNs: bigint;
  readonly folder: string;
  readonly #borrowed: string[];

  /** `source` is the git folder whose index is copied. If it is another shadow, its objects can be read too. */
  static async create(repository: Repository, folder: string, source = repository.gitFolders.own): Promise<Shadow> {
    const {own, common} = repository.gitFolders;
    const inFolder = (name: string): string => path.join(folder, name);
    const format =
      hashOf(repository) === 'sha1' ? '' : 'repositoryformatversion=1\n[extensions]\nobjectformat=sha256\n';
    await Promise.all(['objects', 'refs', 'info'].map(name => fs.mkdir(inFolder(name), {recursive: true})));
    const indexes = (await fs.readdir(source)).filter(name => /^(index|sharedindex\.\w+)$/.test(name));
    const indexStats = await fs.stat(path.join(source, 'index'), {bigint: true}).catch(() => null);
    await Promise.all([
      fs.writeFile(inFolder('HEAD'), `${repository.head || 'ref: refs/heads/none'}\n`),
      copyIfThere(path.join(own, 'info/sparse-checkout'), inFolder('info/sparse-checkout')),
      fs.writeFile(inFolder('config'), `[core]\n${format}`),
      ...indexes.map(name => copyIfThere(path.join(source, name), inFolder(name))),
      ...['info/exclude', 'info/attributes', 'shallow'].map(name =>
        copyIfThere(path.join(common, name), inFolder(name)),
      ),
    ]);
    return new Shadow(repository, folder, source === own ? [common] : [common, source], indexStats?.mtimeNs ?? 0n);
  }

  /** For reading the index of a shadow that was made earlier. */
  static open(repository: Repository, folder: string): Shadow {
    return new Shadow(repository, folder, [repository.gitFolders.common], 0n);
  }

  private constructor(repository: Repository, folder: string, borrowed: string[], indexWrittenNs: bigint) {
    this.repository = repository;
    this.indexWrittenNs = indexWrittenNs;
    this.folder = folder;
    this.#borrowed = borrowed;
  }

  /** The same shadow, which can also read the objects in the folders of other shadows. */
  borrowing(folders: string[]): Shadow {
    return new Shadow(this.repository, this.folder, [...this.#borrowed, ...folders], this.indexWrittenNs);
  }

  /** For a command that stores no object. */
  read(args: string[], options: Omit<GitOptions, 'env'> = {}): Promise<GitOutput> {
    return this.#run(args, options, this.#borrowed);
  }

  /** For a command that prints one line. */
  async ask(args: string[], input?: Buffer): Promise<string> {
    return (await this.read(args, input && {input})).bytes.toString().trim();
  }

  /** For a command that prints a list with `-z`, which may name every tracked file. */
  async list(args: string[], input?: Buffer): Promise<Name[]> {
    return splitNames((await this.read(args, {...(input && {input}), mostBytes: mostListingBytes})).bytes);
  }

  /**
   * For a command that stores objects. It is not shown the repository's, since it would touch any that it found there.
   * A sparse index cannot be read without them.
   */
  async write(args: string[], input: Buffer): Promise<void> {
    const isSparse = this.repository.config.get('index.sparse') === 'true';
    if (input.length > 0) await this.#run(args, {input}, isSparse ? this.#borrowed : []);
  }

  /** For a command that stores objects, and prints the id of one. It is not shown the repository's either. */
  async store(args: string[], input?: Buffer): Promise<string> {
    return (await this.#run(args, input ? {input} : {}, [])).bytes.toString().trim();
  }

  #run(args: string[], options: Omit<GitOptions, 'env'>, borrowed: string[]): Promise<GitOutput> {
    const {top} = this.repository;
    const quote = (folder: string): string => quoteName(toName(folder)).replace(/^[^"].*/, '"$&"');
    const env = {
      GIT_DIR: this.folder,
      GIT_WORK_TREE: top,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.map(each => quote(path.join(each, 'objects'))).join(path.delimiter),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_LITERAL_PATHSPECS: '1',
    };
    return runGit(top, [...settingsFor(this.repository), ...args], {...options, env});
  }
}

export function removeFolder(folder: string): Promise<void> {
  return fs.rm(folder, {recursive: true, force: true});
}

/** Lends a shadow that is deleted afterwards. */
export async function withShadow<T>(
  repository: Repository,
  source: string | undefined,
  use: (shadow: Shadow) => Promise<T>,
): Promise<T> {
  const folder = path.join(paths.gitScratch, createId());
  try {
    return await use(await Shadow.create(repository, folder, source));
  } finally {
    await removeFolder(folder);
  }
}
