// No byte that existed before a revert is beyond reach after it, whatever the edits, and wherever it is killed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {repo, startDesk} from '../support/desk.js';
import {size} from '../support/faults.js';
import {makeRepository} from '../support/git.js';
import {addTurnTaker, describeFiles} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {request} from '../support/socket.js';

const name = fc.constantFrom(
  'a.js',
  'b.js',
  'image',
  'lib',
  'lib/c.js',
  'lib/deep/d.js',
  'new',
  'new/inside',
  'out.log',
);
const act = fc.record({
  kind: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'write',
    'binary',
    'delete',
    'rename',
    'mode',
    'link',
    'stage',
    'commit',
  ),
  name,
  other: name,
  line: fc.constantFrom(1, 2, 14, 27),
  word: fc.constantFrom('x', 'y', 'z'),
});
const acts = minLength => fc.array(act, {minLength, maxLength: 5});
const killStep = fc.integer({min: 1, max: 24});

/** The kill leaves a half-written file in a folder that the undo must turn back into a file. */
const killedInNewFolder = [
  [],
  [
    {kind: 'binary', name: 'lib', other: 'lib', word: 'z'},
    {kind: 'edit', name: 'a.js', other: 'a.js', line: 27, word: 'x'},
  ],
  [],
  22,
  6,
];

const play = (checkout, {kind, name: relative, other, line, word}) => {
  const file = path.join(checkout.top, relative);
  const isInLink = each =>
    each.includes('/') &&
    fs.lstatSync(path.join(checkout.top, each.split('/')[0]), {throwIfNoEntry: false})?.isSymbolicLink();
  const replace = write => [
    fs.rmSync(file, {recursive: true, force: true}),
    fs.mkdirSync(path.dirname(file), {recursive: true}),
    write(),
  ];
  try {
    if (isInLink(relative) || isInLink(other)) return;
    if (kind === 'stage') checkout.git('add', '-A');
    else if (kind === 'commit') checkout.commit();
    else if (kind === 'delete') fs.rmSync(file, {recursive: true});
    else if (kind === 'rename') fs.renameSync(file, path.join(checkout.top, other));
    else if (kind === 'link') replace(() => fs.symlinkSync(other, file));
    else if (kind === 'write') replace(() => fs.writeFileSync(file, numbered({[line]: word})));
    else if (kind === 'binary') replace(() => fs.writeFileSync(file, Buffer.from(`\0\xff${word}\r\n`, 'latin1')));
    else if (!fs.lstatSync(file).isFile()) return;
    else if (kind === 'mode') fs.chmodSync(file, fs.statSync(file).mode ^ 0o111);
    else
      fs.writeFileSync(file, fs.readFileSync(file, 'latin1').split('\n').toSpliced(line, 1, word).join('\n'), 'latin1');
  } catch {
    // An earlier act has taken its file away, or put another in its way.
  }
};

const partOf = (files, isIgnored) => Object.entries(files).filter(([each]) => /\.log($|\/)/.test(each) === isIgnored);

test('a revert loses no byte, and its undoing gives back every one', async t => {
  const desk = await startDesk(t);
  const records = path.join(desk.ainbHome, 'changes/history/turns');
  const seen = new Set();
  let runs = 0;
  const holds = async (earlier, during, later, revertKill, undoKill) => {
    const id = `run${runs++}`;
    const files = {
      'a.js': numbered(),
      'b.js': numbered({1: 'b'}),
      'lib/c.js': numbered({1: 'c'}),
      image: '\0png',
      '.gitignore': '*.log\n',
    };
    const shop = makeRepository(desk, id, files);
    const agent = await addTurnTaker(desk, shop, {id});
    const playAll = list => list.map(each => play(shop, each));
    playAll(earlier);
    const atStart = describeFiles(shop.top);
    const known = fs.existsSync(records) ? fs.readdirSync(records) : [];
    await agent.turn('work', () => playAll(during));
    const record = path.join(
      records,
      fs.readdirSync(records).find(each => !known.includes(each)),
      '1.json',
    );
    playAll(later);
    const describeGit = () => [shop.git('rev-parse', 'HEAD'), fs.readFileSync(path.join(shop.top, '.git/index'))];
    const [before, git] = [describeFiles(shop.top), describeGit()];

    const revert = async isUndo => {
      const order = {key: agent.key, turn: 1, isUndo, who: {}};
      await request(desk, 'revert', {...order, digest: (await request(desk, 'plan-revert', order)).digest});
    };
    const undoAll = async () => {
      await revert(true).catch(error => assert.match(error.message, /no revert to undo/));
      assert.deepEqual([describeFiles(shop.top), describeGit()], [before, git]);
    };
    const isKilled = async (step, direction) => {
      const {code, stderr} = await desk.run('node', [
        `${repo}/test/support/killed-revert.cjs`,
        `${step}`,
        record,
        direction,
      ]);
      assert.equal(stderr, '');
      return code !== 0;
    };

    const plan = await request(desk, 'plan-revert', {key: agent.key, turn: 1});
    if (plan.obstacles.length > 0) {
      seen.add('refused');
      await assert.rejects(revert(false), /Nothing was changed/);
    } else if (plan.files.length > 0) {
      await revert(false);
      const after = describeFiles(shop.top);
      seen.add(later.length > 0 ? 'reverted past edits' : 'reverted');
      assert.deepEqual(describeGit(), git);
      assert.deepEqual(partOf(after, true), partOf(before, true));
      if (later.length === 0) assert.deepEqual(partOf(after, false), partOf(atStart, false));
      if (await isKilled(undoKill, 'undo')) seen.add('undo killed');
      await undoAll();
      if (await isKilled(revertKill, 'revert')) seen.add('revert killed');
      if (![before, after].some(each => JSON.stringify(each) === JSON.stringify(describeFiles(shop.top))))
        seen.add('half done');
    }
    await undoAll();
    await agent.end();
  };
  const later = fc.oneof(fc.constant([]), acts(1));
  await fc.assert(fc.asyncProperty(acts(0), acts(2), later, killStep, fc.integer({min: 1, max: 6}), holds), {
    seed: 31,
    numRuns: size(25, 600),
    examples: [killedInNewFolder],
    endOnFailure: true,
  });
  t.deepEqual([...seen].sort(), [
    'half done',
    'refused',
    'revert killed',
    'reverted',
    'reverted past edits',
    'undo killed',
  ]);
});
