import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';

/** Runs the project's import check on a lib/ that holds only these files. */
const check = async (t, files) => {
  const desk = await startDesk(t);
  for (const name of ['.dependency-cruiser.cjs', 'tsconfig.json'])
    desk.write(name, fs.readFileSync(path.join(repo, name), 'utf8'));
  for (const [name, text] of Object.entries(files)) desk.write(`lib/${name}`, text);
  return desk.run(path.join(repo, 'node_modules/.bin/depcruise'), ['lib']);
};

const usesType = (own, other, from) => `import type {${other}} from '${from}';\nexport type ${own} = ${other}[];\n`;
const plainType = 'export type B = string;\n';

test('an import of a lower folder passes', async t => {
  t.is((await check(t, {'mail/a.ts': usesType('A', 'B', '../core/b'), 'core/b.ts': plainType})).code, 0);
});

test('an import of a higher folder fails, though it is only of a type', async t => {
  const {code, stdout} = await check(t, {'mail/a.ts': usesType('A', 'B', '../daemon/b'), 'daemon/b.ts': plainType});
  t.not(code, 0);
  t.regex(stdout, /mail-imports/);
});

test('a circle fails, though it is only of types', async t => {
  const {code, stdout} = await check(t, {
    'mail/a.ts': usesType('A', 'B', './b'),
    'mail/b.ts': usesType('B', 'A', './a'),
  });
  t.not(code, 0);
  t.regex(stdout, /no-circles/);
});
