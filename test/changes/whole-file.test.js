import fs from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import {startDesk} from '../support/desk.js';
import {makeRepository, outline} from '../support/git.js';
import {addTurnTaker, startWithTurns} from '../support/history.js';
import {numbered} from '../support/landing.js';

const scopes = ['turn', 'uncommitted', 'branch', 'unreviewed'];
const linesOf = text => (text === '' ? [] : text.replace(/\n$/, '').split('\n')).map(line => line.replace(/\r$/, ''));
const sideOf = ({lines}, other) => lines.filter(line => line[0] !== other).map(line => line.slice(1));

/** The file is as the plain diff has it, but for one hunk that holds both of its versions. */
const checkWhole = (t, plain, whole, path, before, after) => {
  const file = plain.files.find(each => each.path === path);
  t.deepEqual({...whole, files: outline(whole)}, {...plain, problem: '', files: outline({files: [file]})});
  const [{hunks, ...rest}] = whole.files;
  t.like(file, rest);
  t.like(
    hunks,
    [{oldStart: before === '' ? 0 : 1, newStart: after === '' ? 0 : 1}, undefined],
    `${plain.scope}: ${outline(whole)}`,
  );
  t.deepEqual([sideOf(hunks[0], '+'), sideOf(hunks[0], '-')], [linesOf(before), linesOf(after)]);
};

test('a file is shown whole in each scope, whatever its name, and in an earlier turn', async t => {
  const desk = await startDesk(t);
  const edited = numbered({6: 'six', 20: 'twenty\nand more'});
  const crlf = text => text.replaceAll('\n', '\r\n').trimEnd();
  const moved = changes => numbered(changes).replaceAll('line', 'moved');
  const versions = {
    'a.js': [numbered(), edited],
    '*.js': [numbered(), numbered({1: 'first'})],
    ':(top)--é "x': [numbered(), numbered({30: 'last'})],
    crlf: [crlf(numbered()), crlf(edited)],
    emptied: ['a\nb\n', ''],
    filled: ['', 'a\n'],
  };
  const side = index => Object.fromEntries(Object.entries(versions).map(([name, both]) => [name, both[index]]));
  const shop = makeRepository(desk, 'shop', {...side(0), old: moved(), gone: 'gone\n'});
  // macOS allows no name that is not UTF-8.
  const accented = Buffer.from('/café', process.platform === 'linux' ? 'latin1' : 'utf8');
  const odd = Buffer.concat([Buffer.from(shop.top), accented]);
  fs.writeFileSync(odd, numbered());
  shop.commit();
  const agent = await addTurnTaker(desk, shop);
  await agent.turn('edit', () => {
    shop.write({...side(1), old: null, new: moved({15: 'changed'}), gone: null, fresh: 'fresh\n'});
    fs.writeFileSync(odd, edited);
  });
  const expected = {
    ...versions,
    new: [moved(), moved({15: 'changed'})],
    gone: ['gone\n', ''],
    fresh: ['', 'fresh\n'],
  };
  for (const scope of scopes) {
    const plain = await agent.diff(scope);
    t.like(
      plain.files.find(({path}) => path === 'new'),
      {status: 'renamed', oldPath: 'old'},
    );
    for (const [path, both] of Object.entries(expected))
      checkWhole(t, plain, await agent.diff(scope, {path}), path, ...both);
  }
  const ask = path => agent.diff('branch', {path});
  const shown = accented.toString().slice(1);
  checkWhole(t, await ask(''), await ask(shown), shown, numbered(), edited);

  await agent.turn('again', {'a.js': 'all new\n'});
  const first = await agent.diff('turn', {turn: 1});
  checkWhole(t, first, await agent.diff('turn', {turn: 1, path: 'a.js'}), 'a.js', numbered(), edited);
});

test('any edit gives both versions whole', async t => {
  const {shop, agent} = await startWithTurns(t);
  const line = fc.constantFrom('a', 'b', 'c', '', ' d', '-e', '@@ f');
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.array(line, {maxLength: 3}));
  const pair = fc.tuple(fc.array(line, {minLength: 20, maxLength: 80}), fc.array(edit, {maxLength: 4}));
  const versions = fc.sample(pair, {seed: 3, numRuns: 15}).map(([lines, edits]) => {
    const after = [...lines];
    for (const [at, count, added] of [...edits, [edits.length * 7, 0, ['new']]])
      after.splice(at % after.length, count, ...added);
    return [lines, after].map(each => `${each.join('\n')}\n`);
  });
  const side = index => Object.fromEntries(versions.map((both, name) => [name, both[index]]));
  shop.commit(side(0));
  shop.write(side(1));
  const plain = await agent.diff('uncommitted');
  for (const [name, both] of versions.entries())
    checkWhole(t, plain, await agent.diff('uncommitted', {path: `${name}`}), `${name}`, ...both);
});

test('a path shows nothing that the plain diff does not list, or lists without lines', async t => {
  const {shop, agent} = await startWithTurns(t);
  const large = 'a line\n'.repeat(400_000);
  shop.commit({'.env': numbered(), binary: 'a\0b', large, 'src/a': 'a\n', 'kept.pem': 'a key\n'});
  await agent.turn('edit', {'.env': numbered({3: 'KEY=1'}), binary: 'a\0c', large: `${large}b\n`, 'src/a': 'b\n'});
  shop.write({'debug.log': 'ignored\n'});
  shop.git('mv', 'kept.pem', 'moved.pem');
  for (const scope of scopes) {
    const plain = await agent.diff(scope);
    const isCopied = scope === 'turn' || scope === 'unreviewed';
    for (const path of ['binary', 'large', isCopied ? '.env' : 'moved.pem']) {
      const file = plain.files.find(each => each.path === path);
      t.deepEqual(file.hunks, []);
      t.like(await agent.diff(scope, {path}), {files: [file, undefined], problem: ''});
    }
    for (const path of ['cart.js', 'debug.log', 'src', 'src/*', '../shop/src/a']) {
      const {files, problem} = await agent.diff(scope, {path});
      t.deepEqual([files, problem], [[], `This diff does not list ${path}.`]);
    }
  }
});

test('a file that is too long says so, and a long unchanged line is cut', async t => {
  const {shop, agent} = await startWithTurns(t);
  const long = 'a\n'.repeat(60_000);
  const wide = 'w'.repeat(5000);
  shop.commit({long, wide: numbered({1: wide}), z: 'z\n'});
  shop.write({long: `${long}b\n`, wide: numbered({1: wide, 30: 'last'}), x: long, z: 'Z\n'});
  const ask = path => agent.diff('uncommitted', {path});
  const tooLong = await ask('long');
  t.deepEqual([tooLong.problem, outline(tooLong)], ['The file is too long to show whole.', ['modified long +b']]);
  const cut = await ask('wide');
  t.like(cut, {problem: '', files: [{note: 'Lines are cut at 4,000 characters'}]});
  t.is(cut.files[0].hunks[0].lines[0], ` ${wide.slice(0, 3999)}…`);
  for (const path of ['x', 'z']) t.regex((await ask(path)).problem, /too long to show all of this file's changes/);
});
