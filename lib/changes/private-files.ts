// The files that a snapshot must not copy: keys, credentials, and the plain text of what the repository encrypts.
import fs from 'node:fs';
import {mayHaveFilter} from '../git/attributes';
import {findFilters} from '../git/filters';
import type {Index} from '../git/index-file';
import {type Name, namesOf, pathOf, showName} from '../git/names';
import type {Shadow} from '../git/shadow';
import {hasSecretName, holdsKey, holdsLogin} from './secrets';
import type {WorkingFile} from './working-files';

/** git-secret, BlackBox, age and the like keep the encrypted file beside the plain one. */
const encryptedEndings = ['.secret', '.gpg', '.asc', '.age', '.enc', '.encrypted', '.sops', '.vault'];
/** Ansible Vault, SOPS, dotenvx and the like decrypt a file where it is. */
const encryptedText =
  '^\\$ANSIBLE_VAULT;|ENC\\[[A-Z0-9_]+,|^-----BEGIN (PGP MESSAGE|AGE ENC)|^age-encryption|="?encrypted:';
const idsInCommand = 200;
const mostPlainObjects = 10_000;

/** The ids of objects that have been searched, and are not encrypted. */
const plainObjects = new Set<string>();

function hasEncryptedTwin(name: Name, index: Index): boolean {
  const twins = encryptedEndings.flatMap(ending => [name + ending, name.replace(/\.[^./]+$/, `${ending}$&`)]);
  return twins.some(twin => twin !== name && index.has(twin));
}

async function findEncryptedInIndex(shadow: Shadow, names: Name[], index: Index): Promise<Name[]> {
  const idOf = (name: Name): string => (index.get(name)?.mode.startsWith('100') && index.get(name)?.id) || '';
  const unknown = [...new Set(names.map(idOf))].filter(id => id !== '' && !plainObjects.has(id));
  const encrypted = new Set<string>();
  for (let start = 0; start < unknown.length; start += idsInCommand) {
    const some = unknown.slice(start, start + idsInCommand);
    for (const id of await shadow.list(['grep', '-lzE', '-e', encryptedText, ...some, '--'])) encrypted.add(id);
  }
  if (plainObjects.size > mostPlainObjects) plainObjects.clear();
  for (const id of unknown) if (!encrypted.has(id)) plainObjects.add(id);
  return names.filter(name => encrypted.has(idOf(name)));
}

/** A login that is committed, such as a test's, is the project's own. So of a tracked file, only the new lines count. */
async function holdsSecret(shadow: Shadow, name: Name, isTracked: boolean): Promise<boolean> {
  const text = await fs.promises.readFile(pathOf(shadow.repository.top, name), 'latin1').catch(() => null);
  if (text === null || holdsKey(text)) return true;
  if (!holdsLogin(name, text)) return false;
  if (!isTracked) return true;
  const {bytes} = await shadow.read(['diff', '--text', '--unified=0', '--', showName(name)]);
  return holdsLogin(name, bytes.toString('latin1').replace(/^(?!\+| \+).*\n/gm, ''));
}

/** `files` must be small enough to read. */
export async function findPrivateFiles(shadow: Shadow, files: WorkingFile[], index: Index): Promise<Set<Name>> {
  const {top} = shadow.repository;
  const plain = files.filter(({stats}) => stats?.isFile());
  const names = namesOf(plain);
  const topStats = fs.statSync(top);
  const filtered = await findFilters(shadow, mayHaveFilter(shadow, names, index) ? names : []);
  const encrypted = await findEncryptedInIndex(shadow, names, index);
  // Any filter may be one that encrypts.
  const found = new Set([...filtered.keys(), ...encrypted]);
  const isClosedToOthers = (mode = 0): boolean => (mode & 0o044) === 0;
  for (const {name, isTracked, stats} of plain) {
    const wasClosed = !isTracked && isClosedToOthers(stats?.mode) && !isClosedToOthers(topStats.mode);
    if (found.has(name) || wasClosed || hasSecretName(name) || hasEncryptedTwin(name, index)) found.add(name);
    else if (await holdsSecret(shadow, name, isTracked)) found.add(name);
  }
  return found;
}
