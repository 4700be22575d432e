// Stores a tree of files in a shadow, which git would take two runs to do.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {deflateSync} from 'node:zlib';
import type {Name} from './names';
import {hashOf} from './repository';
import type {Shadow} from './shadow';

export type TreeFile = {name: Name; mode: string; id: string};

function storeObject(shadow: Shadow, body: Buffer): string {
  const object = Buffer.concat([Buffer.from(`tree ${body.length}\0`), body]);
  const id = createHash(hashOf(shadow.repository)).update(object).digest('hex');
  const folder = path.join(shadow.folder, 'objects', id.slice(0, 2));
  fs.mkdirSync(folder, {recursive: true});
  fs.writeFileSync(path.join(folder, id.slice(2)), deflateSync(object, {memLevel: 1}));
  return id;
}

/** Returns the tree's id. The files' objects need not exist. */
export function storeTree(shadow: Shadow, files: TreeFile[]): string {
  // A folder's name keeps its slash here, since that is how git sorts it.
  const children = new Map<Name, TreeFile[]>();
  for (const file of files) {
    const child = file.name.slice(0, file.name.indexOf('/') + 1) || file.name;
    const inside = {...file, name: file.name.slice(child.length)};
    if (!children.get(child)?.push(inside)) children.set(child, [inside]);
  }
  const entries = [...children]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([child, inside]) => {
      const file = !child.endsWith('/') && inside.at(-1);
      const {mode, id} = file || {mode: '40000', id: storeTree(shadow, inside)};
      return [Buffer.from(`${mode} ${file ? child : child.slice(0, -1)}\0`, 'latin1'), Buffer.from(id, 'hex')];
    });
  return storeObject(shadow, Buffer.concat(entries));
}
