// The files that a snapshot must not copy: keys, credentials, and the plain text of what the repository encrypts.
import fs from 'node:fs/promises';
import {findFilters} from '../git/filters';
import {type Name, namesOf, pathOf, showName, toName} from '../git/names';
import type {Shadow} from '../git/shadow';
import {hasSecretName, holdsKey, holdsLogin} from './secrets';
import type {WorkingFile} from './working-files';

/** git-secret, BlackBox, age and the like keep the encrypted file beside the plain one. */
const encryptedEndings = ['.secret', '.gpg', '.asc', '.age', '.enc', '.encrypted', '.sops', '.vault'];
/** Ansible Vault, SOPS, dotenvx and the like decrypt a file where it is. */
const encryptedText =
  '^\\$ANSIBLE_VAULT;|ENC\\[[A-Z0-9_]+,|^-----BEGIN (PGP MESSAGE|AGE ENC)|^age-encryption|="?encrypted:';
const namesInCommand = 200;

function hasEncryptedTwin(name: Name, tracked: Set<Name>): boolean {
  const twins = encryptedEndings.flatMap(ending => [name + ending, name.replace(/\.[^./]+$/, `${ending}$&`)]);
  return twins.some(twin => twin !== name && tracked.has(twin));
}

/** A name that cannot be given to git as an argument counts as encrypted. */
async function findEncryptedInIndex(shadow: Shadow, names: Name[]): Promise<Name[]> {
  const found = names.filter(name => toName(showName(name)) !== name);
  for (let start = 0; start < names.length; start += namesInCommand) {
    const some = names.slice(start, start + namesInCommand).map(showName);
    found.push(...(await shadow.list(['grep', '--cached', '-lzE', '-e', encryptedText, '--', ...some])));
  }
  return found;
}

/** A login that is committed, such as a test's, is the project's own. So of a tracked file, only the new lines count. */
async function holdsSecret(shadow: Shadow, name: Name, isTracked: boolean): Promise<boolean> {
  const text = await fs.readFile(pathOf(shadow.repository.top, name), 'latin1').catch(() => null);
  if (text === null || holdsKey(text)) return true;
  if (!holdsLogin(name, text)) return false;
  if (!isTracked) return true;
  const {bytes} = await shadow.read(['diff', '--text', '--unified=0', '--', showName(name)]);
  return holdsLogin(name, bytes.toString('latin1').replace(/^(?!\+| \+).*\n/gm, ''));
}

/** `files` must be small enough to read. */
export async function findPrivateFiles(shadow: Shadow, files: WorkingFile[], tracked: Set<Name>): Promise<Set<Name>> {
  const {top} = shadow.repository;
  const plain = files.filter(({stats}) => stats?.isFile());
  const names = namesOf(plain);
  const [filtered, encrypted, topStats] = await Promise.all([
    findFilters(shadow, names),
    findEncryptedInIndex(
      shadow,
      names.filter(name => tracked.has(name)),
    ),
    fs.stat(top),
  ]);
  // Any filter may be one that encrypts.
  const found = new Set([...filtered.keys(), ...encrypted]);
  const isClosedToOthers = (mode = 0): boolean => (mode & 0o044) === 0;
  for (const {name, isTracked, stats} of plain) {
    const wasClosed = !isTracked && isClosedToOthers(stats?.mode) && !isClosedToOthers(topStats.mode);
    if (found.has(name) || wasClosed || hasSecretName(name) || hasEncryptedTwin(name, tracked)) found.add(name);
    else if (await holdsSecret(shadow, name, isTracked)) found.add(name);
  }
  return found;
}
