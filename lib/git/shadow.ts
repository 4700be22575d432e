import fs from 'node:fs';
import path from 'node:path';
import {codeOf} from '../basics/errors';
import {listFolder} from '../system/files';
import {createId} from '../system/ids';
import {expandHome, paths} from '../system/paths';
import {type Name, quoteName, splitNames, toName} from './names';
import {hashOf, type Repository} from './repository';
import {type GitOptions, type GitOutput, runGit, userGitFolder} from './run';

/** A larger file is listed, but is neither read nor copied. */
export const largestFileBytes = 2 * 1024 * 1024;

/** The most that is read of a list of all tracked files. */
export const mostListingBytes = 256 * 1024 * 1024;

/** Up to this size, handing a file's copying to another thread costs more than doing it. */
const quickBytes = 256 * 1024;
const fewObjects = 32;

/** The only settings that are taken over. They say what the working files mean, and none names a program. */
const carriedSettings = [
  ...['autocrlf', 'eol', 'checkroundtripencoding', 'filemode', 'symlinks', 'ignorecase', 'precomposeunicode'],
  ...['trustctime', 'checkstat', 'sparsecheckout', 'sparsecheckoutcone'],
]
  .map(name => `core.${name}`)
  .concat('sparse.expectfilesoutsideofpatterns', 'merge.renames', 'merge.directoryrenames');

/** The user's own file of ignore rules, or of attributes. */
export function userFileOf({config}: Repository, setting: 'excludesfile' | 'attributesfile'): string {
  const usual = path.join(userGitFolder(), setting === 'excludesfile' ? 'ignore' : 'attributes');
  return expandHome(config.get(`core.${setting}`) ?? usual);
}

function settingsFor(repository: Repository): string[] {
  const {config} = repository;
  return [
    ...carriedSettings.flatMap(name => (config.has(name) ? `${name}=${config.get(name)}` : [])),
    `core.excludesfile=${userFileOf(repository, 'excludesfile')}`,
    `core.attributesfile=${userFileOf(repository, 'attributesfile')}`,
    `core.bigfilethreshold=${largestFileBytes}`,
    'core.safecrlf=false',
    'core.untrackedcache=false',
  ].flatMap(setting => ['-c', setting]);
}

/**
 * Returns when the file was written; 0 if there is none. Git rereads a file that is as new as the index, since it may
 * have changed unseen. So a copy must not look newer.
 */
async function copyIfThere(from: string, to: string): Promise<bigint> {
  try {
    const stats = fs.statSync(from, {bigint: true, throwIfNoEntry: false});
    if (!stats?.isFile()) return 0n;
    if (stats.size <= quickBytes) fs.writeFileSync(to, fs.readFileSync(from), {mode: 0o600});
    else await fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE).then(() => fs.chmodSync(to, 0o600));
    const seconds = Number(stats.mtimeMs / 1000n);
    fs.utimesSync(to, seconds, seconds);
    return stats.mtimeNs;
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR'].includes(codeOf(error))) throw error;
    return 0n;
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
    for (const name of ['objects', 'refs', 'info']) fs.mkdirSync(inFolder(name), {recursive: true});
    fs.writeFileSync(inFolder('HEAD'), `${repository.head || 'ref: refs/heads/none'}\n`);
    if (hashOf(repository) === 'sha256')
      fs.writeFileSync(inFolder('config'), '[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n');
    const copy = (from: string, name: string): Promise<bigint> => copyIfThere(path.join(from, name), inFolder(name));
    const indexWrittenNs = await copy(source, 'index');
    for (const name of fs.readdirSync(source)) if (/^sharedindex\.\w+$/.test(name)) await copy(source, name);
    await copy(own, 'info/sparse-checkout');
    for (const name of ['info/exclude', 'info/attributes', 'shallow']) await copy(common, name);
    return new Shadow(repository, folder, source === own ? [common] : [common, source], indexWrittenNs);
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
  return fs.promises.rm(folder, {recursive: true, force: true});
}

/** A shadow with few objects is deleted at once, which spares handing each of its files to another thread. */
export async function removeShadow(folder: string): Promise<void> {
  if (listFolder(path.join(folder, 'objects')).length > fewObjects) await removeFolder(folder);
  else fs.rmSync(folder, {recursive: true, force: true});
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
    await removeShadow(folder);
  }
}
