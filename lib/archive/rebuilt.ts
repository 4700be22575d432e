// The folders that a package manager or a compiler makes again, and that the archive therefore does not keep. A name
// that people use for their own files too, such as build or dist, is never enough.
import fs from 'node:fs';
import path from 'node:path';
import type {Git} from '../git/command';

const each = (names: string[], files: string[]): [string, string[]][] => names.map(name => [name, files]);

/** By the folder's name: files, from inside it, of which one must exist. With none, the name is proof enough. */
const proofs = new Map([
  ...each(['node_modules', '__pycache__', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.zig-cache'], []),
  ...each(['.next', '.nuxt', '.svelte-kit', '.parcel-cache', '.turbo'], ['../package.json']),
  ...each(['.venv', 'venv'], ['pyvenv.cfg']),
  ['target', ['../Cargo.toml', '../pom.xml']],
  ['_build', ['../mix.exs', '../dune-project', '../rebar.config']],
  ['.build', ['../Package.swift']],
]);

function isRebuilt(folder: string): boolean {
  const files = proofs.get(path.basename(folder));
  return !!files && (files.length === 0 || files.some(file => fs.existsSync(path.join(folder, file))));
}

/** `ignored` are the folders in which git tracks nothing and ignores everything, from the worktree's top. */
export function pickRebuilt(top: string, ignored: string[]): string[] {
  const folders = ignored.filter(folder => isRebuilt(path.join(top, folder)));
  return folders.filter(folder => !folders.some(outer => folder.startsWith(`${outer}/`)));
}

/** git does not enter these, so this takes no longer for a large one. */
export async function listIgnoredFolders(git: Git): Promise<string[]> {
  const output = await git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return output.split('\0').flatMap(name => (name.endsWith('/') ? name.slice(0, -1) : []));
}
