import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {makeRepository, openCheckout, outline, requestDiff, startSessionIn} from '../support/git.js';
import {eventually} from '../support/poll.js';

const numbered = (count, word = 'line') => Array.from({length: count}, (_, index) => `${word} ${index + 1}\n`).join('');

test('the three scopes, for a session in a subfolder that commits during its turn', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {'src/a': 'a\n', b: 'b\n', gone: 'gone\n', '.gitignore': '*.log\n'});
  const base = shop.git('rev-parse', '--short=7', 'HEAD');
  shop.commit({'only-on-main': 'x\n'});
  shop.git('checkout', '-qb', 'feature', base);
  shop.commit({earlier: 'earlier\n'});
  shop.write({'src/a': 'a\nmine\n', draft: 'draft\n', staged: 'staged\n'});
  shop.git('add', 'staged');
  const agent = await startSessionIn(desk, path.join(shop.top, 'src'));
  t.like(await agent.diff('turn'), {
    files: [],
    problem: 'No turn of this agent is kept. The next one will be.',
  });
  t.deepEqual(outline(await agent.beginTurn()), []);

  shop.write({'src/a': 'a\nmine\nits\n', gone: null, committed: 'committed\n', 'debug.log': 'ignored\n'});
  shop.git('add', 'src/a', 'gone', 'committed');
  shop.git('commit', '-qm', 'work', 'src/a', 'gone', 'committed');
  shop.write({b: 'B\n', 'new/file': 'new\n'});

  const turn = await agent.diff('turn');
  t.like(turn, {scope: 'turn', against: 'the start of turn 1', folder: shop.top, problem: ''});
  t.deepEqual(outline(turn), [
    'modified b -b +B',
    'added committed +committed',
    'deleted gone -gone',
    'added new/file +new',
    'modified src/a +its',
  ]);
  t.deepEqual(turn.files.at(-1), {
    path: 'src/a',
    oldPath: '',
    status: 'modified',
    added: 1,
    removed: 0,
    note: '',
    hunks: [{oldStart: 1, newStart: 1, heading: '', lines: [' a', ' mine', '+its']}],
  });
  t.deepEqual(outline(await agent.diff('uncommitted')), [
    'modified b -b +B',
    'added draft +draft',
    'added new/file +new',
    'added staged +staged',
  ]);
  const branch = await agent.diff('branch');
  t.is(branch.against, `the merge base with main (${base})`);
  t.deepEqual(
    branch.files.map(file => file.path),
    ['b', 'committed', 'draft', 'earlier', 'gone', 'new/file', 'src/a', 'staged'],
  );
});

test('odd names and kinds of file read the same in each scope', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'sh:op é', {
    'old name': numbered(20),
    'run.sh': 'run\n',
    crlf: 'a\r\nb\r\n',
    endings: 'a\r\n',
    unended: 'a',
    image: 'a\0b',
    'to-link': 'text\n',
    touched: 'same\n',
    grown: 'small\n',
  });
  const agent = await startSessionIn(desk, shop.top);
  await agent.beginTurn();
  const large = 'x\n'.repeat(1.5 * 1024 * 1024);
  shop.write({
    '--output=x': 'dash\n',
    ':(glob)*': 'magic\n',
    'two\nlines\t"é"': '-- a\n',
    'old name': null,
    'new name': numbered(21),
    crlf: 'a\r\nc\r\n',
    endings: 'a\n',
    unended: 'b',
    image: 'a\0c',
    'to-link': null,
    touched: 'same\n',
    empty: '',
    grown: large,
    huge: large,
    minified: `${'m'.repeat(5000)}\n`,
  });
  fs.chmodSync(path.join(shop.top, 'run.sh'), 0o755);
  fs.symlinkSync('/etc/passwd', path.join(shop.top, 'to-link'));
  makeRepository(desk, 'sh:op é/nested');
  // macOS refuses such a name.
  const hasRawName = process.platform === 'linux';
  if (hasRawName) fs.writeFileSync(Buffer.from([...Buffer.from(`${shop.top}/z`), 0xff]), Buffer.from([0xe9, 10]));
  for (const scope of ['turn', 'uncommitted', 'branch']) {
    t.deepEqual(outline(await agent.diff(scope)), [
      'added --output=x +dash',
      'added :(glob)* +magic',
      'modified crlf -b +c',
      'added empty (Empty)',
      'modified endings -a +a (Line endings changed from CRLF to LF)',
      'modified grown (Too large to show (3.0 MiB))',
      'added huge (Too large to show (3.0 MiB))',
      'modified image (Binary, or too large to show)',
      `added minified +${'m'.repeat(3999)}… (Lines are cut at 4,000 characters)`,
      'added nested/ (Another repository)',
      'renamed old name -> new name +line 21',
      'modified run.sh (Made executable)',
      'modified to-link -text +/etc/passwd (Was a file, and is now a symbolic link)',
      'added two\nlines\t"é" +-- a',
      'modified unended -a +b (No newline at the end)',
      ...(hasRawName ? ['added z\ufffd +\ufffd'] : []),
    ]);
  }
  t.deepEqual(outline(await agent.beginTurn()), []);
  shop.write({huge: `${large}more\n`, grown: null, crlf: null, 'crlf/inner': 'inner\n'});
  t.deepEqual(outline(await agent.diff('turn')), [
    'deleted crlf -a -c',
    'added crlf/inner +inner',
    'deleted grown (No copy is kept)',
    'modified huge (Too large to show (3.0 MiB))',
  ]);
  t.like(await agent.beginTurn(), {problem: '', files: {length: 0}});

  shop.commit({huge: null, nested: null, 'other/inner': 'other\n'});
  await agent.beginTurn();
  shop.write({crlf: null});
  fs.symlinkSync('other', path.join(shop.top, 'crlf'));
  t.deepEqual(outline(await agent.diff('turn')), ['added crlf +other (A symbolic link)', 'deleted crlf/inner -inner']);
  t.like(await agent.beginTurn(), {problem: '', files: {length: 0}});
});

test('repositories of every layout', async t => {
  const desk = await startDesk(t);
  const origin = makeRepository(desk, 'origin', {'in/a': 'a\n', 'out/b': 'b\n'});
  const clone = (name, ...flags) => {
    origin.git('clone', '-q', ...flags, `file://${origin.top}`, `../${name}`);
    return openCheckout(desk, path.join(desk.home, name));
  };
  origin.git('worktree', 'add', '-q', '../linked');
  const split = clone('split');
  split.git('update-index', '--split-index');
  const sparse = clone('sparse');
  sparse.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'in');
  const crlf = clone('crlf', '-c', 'core.autocrlf=true');
  const sha256 = makeRepository(desk, 'sha256', {'in/a': 'a\n'}, '--object-format=sha256');
  const linked = openCheckout(desk, path.join(desk.home, 'linked'));
  for (const checkout of [linked, split, sparse, crlf, sha256, clone('shallow', '--depth=1')]) {
    const agent = await startSessionIn(desk, checkout.top);
    checkout.write({'in/before': 'before\n'});
    await agent.beginTurn();
    checkout.write({'in/a': checkout === crlf ? 'a\r\nb\r\n' : 'a\nb\n', 'in/new': 'new\n'});
    t.deepEqual(outline(await agent.diff('turn')), ['modified in/a +b', 'added in/new +new'], checkout.top);
    t.deepEqual(
      outline(await agent.diff('branch')),
      ['modified in/a +b', 'added in/before +before', 'added in/new +new'],
      checkout.top,
    );
  }

  const fresh = makeRepository(desk, 'fresh');
  const agent = await startSessionIn(desk, fresh.top);
  await agent.beginTurn();
  fresh.write({first: 'first\n'});
  for (const scope of ['turn', 'uncommitted', 'branch'])
    t.deepEqual(outline(await agent.diff(scope)), ['added first +first']);

  await agent.fire('Stop', {cwd: linked.top});
  await agent.settle();
  t.like(await agent.diff('uncommitted'), {folder: linked.top, files: {length: 3}});
  t.like(await agent.diff('turn'), {
    folder: fresh.top,
    problem: 'The agent has since moved to ~/linked, which the other scopes show.',
  });
});

test("the default branch is the remote's, and a merge with conflicts can be read", async t => {
  const desk = await startDesk(t);
  const origin = makeRepository(desk, 'origin', {a: 'a\n'});
  origin.git('checkout', '-qb', 'release/next');
  origin.commit({released: 'released\n'});
  origin.git('clone', '-q', '.', '../shop');
  const shop = openCheckout(desk, path.join(desk.home, 'shop'));
  const agent = await startSessionIn(desk, shop.top);
  shop.commit({a: 'unpushed\n'});
  const unpushed = await agent.diff('branch');
  t.regex(unpushed.against, /^the merge base with origin\/release\/next /);
  t.deepEqual(outline(unpushed), ['modified a -a +unpushed']);

  shop.git('checkout', '-qb', 'feature', 'HEAD~');
  shop.commit({a: 'ours\n'});
  t.throws(() => shop.git('merge', 'release/next'));
  t.deepEqual(outline(await agent.diff('uncommitted')), [
    'modified a +<<<<<<< HEAD +======= +unpushed +>>>>>>> release/next',
  ]);
  await agent.beginTurn();
  shop.write({a: 'ours\n'});
  t.deepEqual(outline(await agent.diff('turn')), ['modified a -<<<<<<< HEAD -======= -unpushed ->>>>>>> release/next']);

  shop.commit();
  shop.git('checkout', '-q', '--orphan', 'unrelated');
  shop.commit();
  t.regex((await agent.diff('branch')).problem, /^This branch shares no commit with release\/next/);
  shop.git('remote', 'remove', 'origin');
  t.regex((await agent.diff('branch')).problem, /^There is no default branch/);
});

test('a long diff comes whole, a far longer one is cut, and a crowd of untracked files hides no other', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {'src/a': numbered(5000)});
  const agent = await startSessionIn(desk, shop.top);
  shop.write({'src/a': numbered(5000, 'other')});
  const whole = await agent.diff('uncommitted');
  t.deepEqual([whole.problem, whole.files[0].hunks[0].lines.length], ['', 10_000]);

  shop.write({'src/b': numbered(100_000), 'src/c': 'c\n'});
  const cut = await agent.diff('uncommitted');
  t.regex(cut.problem, /too long to show whole/);
  t.deepEqual(
    cut.files.map(({added, note}) => [added, note]),
    [
      [5000, ''],
      [100_000, 'The rest is left out'],
      [1, 'Left out, as the diff is too long'],
    ],
  );

  shop.commit();
  // The names alone are more than is read of git's list.
  const deep = `modules/${'x'.repeat(250)}/${'y'.repeat(250)}/${'z'.repeat(250)}`;
  shop.write(Object.fromEntries(Array.from({length: 3000}, (_, index) => [`${deep}/${index}`, ''])));
  await agent.beginTurn();
  shop.write({'src/new/file': 'new\n'});
  t.deepEqual(outline(await agent.diff('uncommitted')), [
    'added modules/ (Too many untracked files to show)',
    'added src/new/file +new',
  ]);
  const turn = await agent.diff('turn');
  t.deepEqual(outline(turn), ['added src/new/file +new']);
  t.is(turn.problem, 'Untracked files in modules/ are left out: there are too many.');
});

test('where there can be no diff, the answer says why', async t => {
  const desk = await startDesk(t);
  const agent = await startSessionIn(desk, desk.folder('plain'));
  const problem = async () => (await agent.diff('uncommitted')).problem;
  t.is(await problem(), '~/plain is not in a git repository.');
  makeRepository(desk, '.');
  desk.folder('plain/.git');
  t.regex(await problem(), /^git failed: not a git repository/);
  fs.rmSync(agent.cwd, {recursive: true});
  t.is(await problem(), 'The folder ~/plain no longer exists.');
  t.regex((await requestDiff(desk, 'claude', 'unknown', 'turn')).problem, /only for a connected agent/);
});

test('a turn lists an edit outside a sparse cone or inside a submodule, and an ignored file that was added by force', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {'in/a': 'a\n', 'out/b': 'b\n', '.gitignore': '*.log\n'});
  shop.git('submodule', '-q', 'add', makeRepository(desk, 'library', {code: 'one\n', old: ''}).top, 'in/library');
  shop.commit();
  shop.git('sparse-checkout', 'set', '--cone', 'in');
  shop.write({'in/library/old': 'before the turn'});
  const agent = await startSessionIn(desk, shop.top);
  await agent.beginTurn();
  shop.write({'out/b': 'edited\n', 'in/library/code': 'edited\n', 'in/debug.log': 'kept\n'});
  shop.git('add', '-f', 'in/debug.log');
  t.deepEqual(outline(await agent.diff('turn')), [
    'added in/debug.log +kept',
    'modified in/library (A submodule. 1 file changed inside: code)',
    'modified out/b -b +edited',
  ]);
});

test('where only a filter can tell whether a file has changed, the diff and the row say so', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop');
  shop.git('config', 'filter.upper.clean', 'tr a-z A-Z');
  shop.commit({'.gitattributes': '*.txt filter=upper\n', 'same-size.txt': 'one\n', 'longer.txt': 'one\n'});
  const agent = await startSessionIn(desk, shop.top);
  shop.write({'same-size.txt': 'two\n', 'longer.txt': 'three\n'});
  const {files, problem} = await agent.diff('uncommitted');
  t.deepEqual(
    files.map(file => file.path),
    ['longer.txt'],
  );
  t.is(
    problem,
    'Only the filter upper, which is not run here, can tell whether these changed: same-size.txt. `git status` runs it.',
  );
  await eventually(t, async () => (await desk.json('sessions'))[0].changes, {
    files: 1,
    added: 1,
    removed: 1,
    unsure: 1,
  });
});

test('in a worktree that the user made, Branch compares with what it was cut from', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: 'a\n'});
  shop.git('checkout', '-qb', 'feature');
  shop.commit({feature: ''});
  for (const [name, base, against] of [
    ['named', ['feature'], /^the merge base with feature /],
    ['plain', [], /^the merge base with feature /],
    ['detached', [shop.git('rev-parse', 'HEAD')], /^the commit that it was cut from /],
  ]) {
    shop.git('worktree', 'add', '-q', '-b', name, `../${name}`, ...base);
    const work = openCheckout(desk, path.join(desk.home, name));
    work.commit({own: 'own\n'});
    const diff = await (await startSessionIn(desk, work.top)).diff('branch');
    t.deepEqual(outline(diff), ['added own +own']);
    t.regex(diff.against, against);
  }
});
