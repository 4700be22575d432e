/** A file's path from the top of the checkout. It need not be UTF-8, so each character stands for one byte. */
export type Name = string;

const escapes = new Map([...'\x07\b\t\n\v\f\r"\\'].map((character, index) => [character, 'abtnvfr"\\'[index]]));

export function toName(text: string): Name {
  return Buffer.from(text).toString('latin1');
}

export function showName(name: Name): string {
  return Buffer.from(name, 'latin1').toString();
}

export function pathOf(top: string, name: Name): Buffer {
  return Buffer.from(`${toName(top)}/${name}`, 'latin1');
}

/** Reads what git prints with `-z`. A last field that was cut short is dropped. */
export function splitNames(bytes: Buffer): Name[] {
  return bytes.toString('latin1').split('\0').slice(0, -1);
}

export function joinNames(names: Name[]): Buffer {
  return Buffer.from(names.map(name => `${name}\0`).join(''), 'latin1');
}

export function namesOf(files: {name: Name}[]): Name[] {
  return files.map(({name}) => name);
}

/** As git writes a name in a patch, and reads one in a list of folders. */
export function quoteName(name: Name): string {
  const escaped = name.replace(
    /[^ -~]|["\\]/g,
    character => `\\${escapes.get(character) ?? character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}

/** The folders that hold a file, each with its final slash, from the top, which is empty, downwards. */
export function foldersOf(name: Name): Name[] {
  return ['', ...[...name.matchAll(/\//g)].map(({index}) => name.slice(0, index + 1))];
}
